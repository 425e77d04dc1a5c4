import assert from "node:assert/strict";
import { it } from "node:test";
import { answer, fill, follow, panel, press, row, search, sees } from "./admin.js";
import { check, Client, company, MARKUP, open } from "./harness.js";

async function takeToken(page) {
  const token = await page.getByText(/^hw_/).innerText();
  await press(page, "Done");
  await page.getByText(token).waitFor({ state: "detached" });
  return new Client(token);
}

it("issues a key, changes its access, rotates it and revokes it", async (test) => {
  const { admin, main, workarea } = await company();
  await workarea("billing", main);
  const harbour = await workarea("harbour");
  const page = await open(test, admin, "admin/keys");

  await press(page, "Issue a key");
  await answer(page, "Issue", { Principal: MARKUP, Writer: true, "Default workarea": "main" }, { checked: "issue-key" });
  await check(page, "token");
  const first = await takeToken(page);
  assert.deepEqual((await first.get("/v2/whoami")).grants, [{ role: "writer", workarea_id: main, deny: [] }]);
  await sees(page, MARKUP);
  await check(page, "keys");
  await search(page, "Find by principal", MARKUP);
  await row(page, "reviewer").waitFor({ state: "detached" });
  await follow(page, MARKUP);

  const [grants, effective] = [panel(page, "Grants and denials"), panel(page, "Effective access")];
  await sees(row(effective, "harbour"), "Not granted here");
  await press(page, "Add a grant");
  await answer(page, "Grant", { Workarea: "harbour" });
  await first.submit("It works here now.", harbour);
  await press(page, "Deny a workarea");
  await answer(page, "Deny", { Workarea: "main / billing" }, { shows: "Its access afterwards" });
  await sees(row(effective, "billing"), "Denied at");
  await check(page, "key");
  for (const lifted of ["Denied", "harbour"]) {
    await press(row(grants, lifted), "Lift");
    await answer(page, "Lift");
    await row(grants, lifted).waitFor({ state: "detached" });
  }
  await assert.rejects(first.submit("No longer.", harbour), /access.not_found/);

  await press(page, "Rotate");
  await answer(page, "Rotate", { "The old token works for": "No time at all" });
  const second = await takeToken(page);
  await assert.rejects(first.get("/v2/whoami"), /auth.invalid/);
  await press(page, "Revoke");
  await sees(page, "stops working at its next request");
  await second.get("/v2/whoami");
  await answer(page, "Revoke");
  await sees(effective, "revoked or expired");
  await assert.rejects(second.get("/v2/whoami"), /auth.invalid/);
});

it("says why the last admin's key cannot be revoked", async (test) => {
  const { admin } = await company();
  const page = await open(test, admin, `admin/keys/${(await admin.get("/v2/whoami")).key_id}`);

  await press(page, "Revoke");

  await sees(page.getByRole("alert"), "last key of a human admin");
  assert.ok(await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).isDisabled());
});

it("binds a person once the tenant has an issuer, and lifts the binding", async (test) => {
  const { id, admin, operator, main } = await company();
  const bindings = async () => (await admin.get("/v2/identity-bindings")).items.filter((binding) => !binding.lifted_at);
  const page = await open(test, admin, "admin/bindings");
  await sees(page, "Single sign-on is not set up");
  const { assignment_id: assignment } = await operator.post(`/v2/tenants/${id}/issuers`, { issuer: "container" });
  test.after(() => operator.post(`/v2/tenants/${id}/issuers/${assignment}/lift`));
  await page.reload();

  await press(page, "Add a binding");
  await answer(page, "Bind", { Bind: "One person", Subject: MARKUP, Principal: "ana", Reviewer: true, "Roles hold in": "main" }, { checked: "bind" });
  await sees(row(page, "ana"), MARKUP);
  assert.deepEqual((await bindings()).map((binding) => binding.grants), [[{ role: "reviewer", workarea_id: main, deny: [] }]]);
  await check(page, "bindings");

  await press(page, "Lift");
  await answer(page, "Lift", {}, { shows: "This ends" });
  assert.deepEqual(await bindings(), []);
});

it("bans a principal, lifts the ban and erases its work", async (test) => {
  const { admin, key, main } = await company();
  const rogue = await key({ principal: MARKUP, held_by: "agent", roles: ["writer"], default_workarea_id: main });
  const page = await open(test, admin, "admin/principals");

  await press(page, "Ban a principal");
  await fill(page.getByRole("dialog"), { Principal: "nobody" });
  await sees(page, "No working key has this name");
  await answer(page, "Ban", { Principal: MARKUP }, { shows: "This stops 1 key" });
  await assert.rejects(rogue.submit("One."), /banned/);
  await sees(panel(page, "Bans"), MARKUP);
  await check(page, "principals");
  await press(page, "Lift");
  await answer(page, "Lift");
  const memory = await rogue.submit("Two.");

  await fill(panel(page, "Erasure"), { Principal: MARKUP });
  await press(page, "Preview the erasure");
  await answer(page, "Erase for good", {}, { shows: /Memories\s*1/ });
  await assert.rejects(rogue.get(`/v1/memories/${memory.artifact_id}`), /lifecycle.erased/);
});

it("starts a simulation, changes its audience and ends it", async (test) => {
  const { admin, agent, reviewer, served } = await company();
  const listed = async () => (await admin.get("/v2/simulations")).items[0];
  const page = await open(test, admin, "admin/simulations");

  await press(page, "Start a simulation");
  await answer(page, "Start", { Label: MARKUP, agent: true }, { checked: "start-simulation" });
  const { simulation_id, audience } = await listed();
  assert.deepEqual(audience, [agent.keyId]);
  await served({ text: "Refunds take a day.", simulation_id });
  await page.getByRole("link", { name: "agent" }).waitFor();
  await check(page, "simulations");

  await press(page, "Audience");
  await page.getByRole("checkbox", { name: /^agent/ }).uncheck();
  await answer(page, "Save", { reviewer: true });
  assert.deepEqual((await listed()).audience, [reviewer.keyId]);

  await press(page, "End");
  await answer(page, "End", {}, { shows: /to be demoted\s*1/ });
  assert.ok((await listed()).ended_at);
});
