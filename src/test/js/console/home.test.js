import assert from "node:assert/strict";
import { it } from "node:test";
import { BASE, check, company, NAME_MARKUP, open } from "./harness.js";

it("shows an empty tenant how to connect an agent", async (test) => {
  const page = await open(test, (await company()).admin);
  await page.getByRole("region", { name: "Connect an agent" }).getByText(`${BASE}/mcp`).waitFor();
  await check(page, "home-empty");
});

it("counts what awaits a reviewer, and leads to it", async (test) => {
  const { agent, served, workarea, person } = await company();
  await served("The ferry is blue.");
  const odd = await workarea(NAME_MARKUP);
  await Promise.all([agent.submit("Dogs travel free."), agent.submit("Cats travel free."), agent.submit("The bar is open.", odd)]);

  const page = await open(test, await person("owner", "admin", "reviewer"));
  assert.match(await page.getByRole("link", { name: "Memories to review" }).innerText(), /\n3\n/);
  assert.match(await page.getByRole("table", { name: "Age of the queue" }).getByRole("row").nth(1).textContent(), /^< 1 h3$/);
  assert.match(await page.getByRole("table", { name: "Verdicts a day" }).getByRole("row").last().innerText(), /\t1\t0$/);
  await check(page, "home");
  await page.getByRole("row", { name: NAME_MARKUP }).getByRole("link", { name: "Review" }).click();
  await page.getByText("The bar is open.").waitFor();
});

it("tells an admin what nobody can review", async (test) => {
  const { admin, agent, main } = await company();
  await admin.post(`/v2/workareas/${main}/policy`, { approvals: 2 });
  await agent.submit("Dogs travel free.");
  const page = await open(test, admin);
  await page.getByRole("region", { name: "Needs an admin" }).getByText("main").first().waitFor();
  await check(page, "home-troubles");
});
