import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { it } from "node:test";
import { setTimeout } from "node:timers/promises";
import { answer, fill, panel, press, row, search, sees } from "./admin.js";
import { check, company, MARKUP, open } from "./harness.js";

async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name, exact: true }).click()]);
  return text(await file.createReadStream());
}

it("lists the journal newest first, filters it, and says what was verified", async (test) => {
  const { admin, agent, served } = await company();
  await served("The ferry is blue.");
  await admin.post(`/v2/keys/${agent.keyId}/revoke`, { reason: MARKUP });
  const page = await open(test, admin, "admin/journal");

  await sees(page.getByRole("row").nth(1), "Key revoked");
  await sees(page.getByRole("row").nth(1), "agent");
  const { seq } = JSON.parse(await download(page, "Checkpoint"));
  await press(page, "Check again");
  await sees(panel(page, "Verification"), new RegExp(`All ${seq} events match.*the latest at event ${seq}`, "s"));
  await check(page, "journal");
  await press(row(page, "Key revoked"), "Details");
  await sees(page.getByRole("dialog"), MARKUP);
  await check(page, "event");
  await press(page, "Close");

  await fill(page, { Kind: "Memory" });
  await search(page, "Who", "reviewer");
  await row(page, "Memory held").waitFor({ state: "detached" });
  await page.getByRole("row").nth(2).waitFor({ state: "detached" });
  await sees(page.getByRole("row").nth(1), "Memory promoted");
});

it("does not call a long journal whole before it has checked all of it", async (test) => {
  const { admin } = await company();
  const page = await open(test, admin, "admin/keys");
  // The server's side of long and damaged chains is in LookingBackIT.
  const stretches = {
    newest: { from_seq: 7001, through_seq: 12_000, checkpoints: 2, signed_seq: 11_990, next_cursor: "middle" },
    middle: { from_seq: 2001, through_seq: 7000, checkpoints: 3, signed_seq: 6000, next_cursor: "oldest" },
    oldest: { from_seq: 1, through_seq: 2000, checkpoints: 1, signed_seq: 9 },
  };
  await page.route("**/v2/journal/verification*", (route) =>
    route.fulfill({ json: stretches[new URL(route.request().url()).searchParams.get("cursor") ?? "newest"] }),
  );
  await page.getByRole("link", { name: "Journal" }).click();

  await sees(page, /Events 7,001 to 12,000 match.*the last 10 events.*Not checked: the 7,000 events before/s);
  await press(page, "Check all events");
  await sees(page, /All 12,000 events match.*6 signed checkpoints checked, the latest at event 11,990/s);

  stretches.middle = { from_seq: 2001, through_seq: 7000, checkpoints: 3, fault: { seq: 4242, detail: "The event is missing." } };
  await press(page, "Check again");
  await press(page, "Check all events");
  await sees(page.getByRole("alert"), "broken at event 4,242");
});

it("starts an export, follows it and downloads it", async (test) => {
  const { admin, served } = await company();
  await served("The ferry is blue.");
  const page = await open(test, admin, "admin/exports");

  await press(page, "Start an export");
  await answer(page, "Start", { Kind: "Memories", "Memories of": "main" }, { checked: "start-export" });

  assert.match(await download(page, "Download"), /The ferry is blue/);
  await sees(row(page, "main"), "1 memory");
  await check(page, "exports");
});

it("validates settings before it applies them, and rotates the tenant's key", async (test) => {
  const { admin } = await company();
  const page = await open(test, admin, "admin/settings");

  await press(page, "Change");
  await fill(page, { Webhook: "ftp://127.0.0.1/" });
  await sees(page.getByRole("alert"), "webhook_url");
  await fill(page, { Webhook: "", "Overdue after": "4 hours" });
  await sees(page, "This changes when review is overdue");
  assert.equal((await admin.get("/v2/settings")).review_overdue_seconds, 86_400);
  await answer(page, "Apply", {}, { checked: "change-settings" });
  await sees(panel(page, "Review notices"), "4 hours");
  await check(page, "settings");

  await press(page, "Rotate");
  await answer(page, "Rotate");
  assert.notDeepEqual((await admin.get("/v2/journal?type=tenant_key")).items, []);
  while ((await admin.get("/v2/tenant-key")).rotating) await setTimeout(200);
  await sees(page, "No rotation is under way");
});
