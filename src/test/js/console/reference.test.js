import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { it } from "node:test";
import { promisify } from "node:util";
import { BASE, check, company, open } from "./harness.js";

it("describes every operation of the served document, with an example that runs", async (test) => {
  const { agent, reviewer } = await company();
  const { paths } = await (await fetch(`${BASE}/openapi`)).json();
  const page = await open(test, reviewer, "api");
  const operations = page.locator("main [aria-expanded]");
  await operations.first().waitFor();
  await operations.evaluateAll((buttons) => buttons.forEach((button) => button.click()));
  assert.equal(await page.locator("main pre").count(), Object.values(paths).flatMap(Object.keys).length);

  await page.getByLabel("Find an operation").fill("no such thing");
  await page.getByText("No operation matches").waitFor();
  await page.getByLabel("Find an operation").fill("post /v1 submitMemory");
  assert.equal(await operations.count(), 1);
  assert.match(await page.locator("main").innerText(), /Idempotency-Key.*Body.*text\s+string\s+required.*Answer 202.*artifact_id/s);
  await page.getByText("Fields of Finding").click();
  await page.getByText("prompt_injection").waitFor();
  await check(page, "reference");

  const env = { ...process.env, HEARTWOOD_KEY: agent.token, no_proxy: "*" };
  const { stdout } = await promisify(execFile)("sh", ["-c", await page.locator("main pre").innerText()], { env });
  assert.equal(JSON.parse(stdout).state, "held");
});
