// The console in headless Chromium, against the server at HEARTWOOD_URL. Each test has a tenant of its own.
// CONSOLE_SOURCES=1 serves the working tree's files in place of the WAR's. SCREENSHOTS names a folder for pictures.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import axe from "axe-core";
import { launchChromium, ROOT } from "../host.js";
import { BASE } from "./company.js";

export { BASE, Client, company } from "./company.js";

/** Text that would run or show as an element, were it ever taken for markup. `check` looks for both. */
export const MARKUP = `<img data-injected src=x onerror="window.injected=1"><script>window.injected=1</script>`;

/** The same for a workarea, whose name may have no slash. */
export const NAME_MARKUP = MARKUP.split("<script>")[0];

const DESKTOP = { width: 1360, height: 860 };
const PHONE = { width: 390, height: 844 };

let browser;
after(async () => (await browser)?.close());

/** A page that closes with the test, and fails it if a script threw or broke the content policy. */
export async function newPage(test) {
  browser ??= launchChromium();
  const context = await (await browser).newContext({ viewport: DESKTOP, locale: "en-GB", timezoneId: "UTC", reducedMotion: "reduce" });
  context.setDefaultTimeout(30_000);
  if (process.env.CONSOLE_SOURCES) await context.route("**/console/assets/**", fromSources);
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => {
    const refusal = message.text().startsWith("Failed to load resource") && !message.location().url.includes("/assets/");
    if (message.type() === "error" && !refusal) faults.push(`${message.text()} ${message.location().url}`);
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return page;
}

function fromSources(route) {
  const path = join(ROOT, "src/main/webapp/console", route.request().url().replace(/.*\/assets\/\w+\//, ""));
  return existsSync(path) ? route.fulfill({ path }) : route.fallback();
}

/** Signs in with a person's key, and opens a path below /console/. */
export async function open(test, person, path = "") {
  const page = await newPage(test);
  const answer = await page.request.post(`${person.url}/auth/key`, { data: { key: person.token }, headers: { "X-Requested-With": "test" } });
  assert.ok(answer.ok(), await answer.text());
  await page.goto(`${person.url}/console/${path}`);
  await page.getByRole("heading", { level: 1 }).waitFor();
  return page;
}

/** Loads a path below /console/ afresh. */
export function visit(page, path) {
  return page.goto(`${BASE}/console/${path}`);
}

/** Holds the page as it is now to what every page must meet: in both themes, and at phone width. */
export async function check(page, name) {
  await page.waitForFunction(() => !document.querySelector(".loading"));
  assert.equal(await page.evaluate(() => Boolean(window.injected ?? document.querySelector("[data-injected]"))), false, "Text became markup");
  const broken = await page.evaluate(() => Promise.all([...document.images].map((image) => image.decode().then(() => [], () => [image.src]))));
  assert.deepEqual(broken.flat(), [], "An image cannot be drawn");
  if (await page.evaluate(() => !window.axe)) await page.evaluate(axe.source);
  await page.emulateMedia({ colorScheme: "dark" });
  await audit(page, { runOnly: ["color-contrast"] });
  await photograph(page, `${name}-dark`);
  await page.emulateMedia({ colorScheme: "light" });
  await audit(page, {});
  await photograph(page, name);
  await page.setViewportSize(PHONE);
  await photograph(page, `${name}-phone`);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} is wider than a phone`);
  await page.setViewportSize(DESKTOP);
}

async function audit(page, options) {
  const { violations } = await page.evaluate((given) => window.axe.run({ ...given, resultTypes: ["violations"], preload: false }), options);
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)), []);
}

async function photograph(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
}
