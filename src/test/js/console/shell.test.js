import assert from "node:assert/strict";
import { it } from "node:test";
import { BASE, check, company, newPage, open, visit } from "./harness.js";

const heading = (page, name) => page.getByRole("heading", { name, exact: true }).waitFor();

async function signIn(page, key) {
  await page.getByLabel("Key").fill(key);
  await page.getByRole("button", { name: "Sign in" }).click();
}

it("serves one page for every path, under a strict policy, and files that can be kept", async () => {
  const page = await fetch(`${BASE}/console/memories/some-id`);
  assert.match(page.headers.get("Content-Security-Policy"), /^default-src 'none';.*frame-ancestors 'none'/);
  assert.doesNotMatch(page.headers.get("Content-Security-Policy"), /unsafe/);
  assert.equal(page.headers.get("Cache-Control"), "no-store");

  const [script] = (await page.text()).match(/assets\/\w+\/app\/main.js/);
  const file = await fetch(`${BASE}/console/${script}`);
  assert.match(file.headers.get("Cache-Control"), /immutable/);
  assert.equal(file.headers.get("X-Content-Type-Options"), "nosniff");
  assert.equal((await fetch(`${BASE}/console/assets/0123456789abcdef/app/main.js`)).status, 404);
});

it("leads from the root and from OMK's inbox to the console, and opens nothing else", async () => {
  for (const path of ["", "/", "/console"]) assert.equal((await fetch(BASE + path)).url, `${BASE}/console/`);
  assert.equal((await fetch(`${BASE}/observe/inbox?skill=a%20b`)).url, `${BASE}/console/feedback?skill=a%20b`);
  for (const path of ["/consoles", "/observe/inbox/more"]) assert.equal((await fetch(BASE + path)).status, 401);
});

it("signs in with a person's key on the page that was asked for, and signs out", async (test) => {
  const { agent, reviewer } = await company();
  const page = await newPage(test);
  await visit(page, "review");
  await signIn(page, agent.token);
  await page.getByRole("alert").waitFor();
  await check(page, "sign-in");

  await signIn(page, reviewer.token);
  await heading(page, "Review");
  await page.getByRole("button", { name: "Sign out" }).click();
  await heading(page, "Sign in");
  assert.equal((await page.request.get(`${BASE}/v2/whoami`)).status(), 401);
});

it("signs in once with a link, which leaves the address", async (test) => {
  const { reviewer } = await company();
  const { url } = await reviewer.post("/auth/links", { key: reviewer.token });
  const page = await newPage(test);
  await page.goto(url);
  await page.getByRole("navigation").waitFor();
  assert.equal(page.url(), `${BASE}/console/`);

  const second = await newPage(test);
  await second.goto(url);
  await second.getByRole("alert").waitFor();
  assert.equal(second.url(), `${BASE}/console/sign-in`);
});

it("asks again over the page once the session's key is revoked", async (test) => {
  const { admin, reviewer } = await company();
  const page = await open(test, reviewer, "memories/search");
  await admin.post(`/v2/keys/${reviewer.keyId}/revoke`);
  await page.getByRole("navigation").getByRole("link", { name: "Review" }).click();
  await heading(page, "Your session has ended");
  assert.equal((await page.request.get(`${BASE}/v2/whoami`)).status(), 401);
});

it("moves the focus and the title with the page, remembers the theme, and hides what a role cannot do", async (test) => {
  const { reviewer, person } = await company();
  const page = await open(test, reviewer, "nowhere/at/all");
  await heading(page, "Not found");
  await page.getByRole("navigation").getByRole("link", { name: "Review" }).click();
  await heading(page, "Review");
  assert.equal(await page.title(), "Review · Heartwood");
  assert.equal(await page.evaluate(() => document.activeElement.id), "main");
  await page.goBack();
  await heading(page, "Not found");

  await page.getByRole("button", { name: "dark theme" }).click();
  await page.reload();
  await heading(page, "Not found");
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).colorScheme), "dark");

  const readers = await open(test, await person("rae", "reader"), "review");
  await readers.getByText("Your roles do not include this page").waitFor();
  assert.equal(await readers.getByRole("link", { name: "Review" }).count(), 0);
});
