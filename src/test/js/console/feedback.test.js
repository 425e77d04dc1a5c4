import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { it } from "node:test";
import { assistant } from "./assistant.js";
import { BASE, check, company, MARKUP, open, visit } from "./harness.js";

const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
const confirm = (page, name) => press(page.getByRole("dialog"), name);

/** Reports over MCP as a new principal, and gives the client with the report's id. */
async function report(test, { key, main }, principal, fields) {
  const reporter = await key({ principal, held_by: "human", roles: ["writer"], default_workarea_id: main });
  const call = await assistant(test, reporter);
  const { observationId } = await call("save_observation", { skillName: "support", confirmedByUser: true, shareWithReviewers: true, ...fields });
  const { items } = await reporter.get("/v2/observations");
  return { reporter, call, observationId, id: items[0].id };
}

it("groups similar reports in the inbox, and filters them", async (test) => {
  const ferry = await company();
  const page = await open(test, ferry.reviewer, "feedback");
  await page.getByText("No report is open").waitFor();

  await report(test, ferry, "dana", { userFeedback: "Refunds are accepted for 30 days, not 7." });
  await report(test, ferry, "marco", { userFeedback: "Refunds are accepted for 30 days and not for 7." });
  await report(test, ferry, MARKUP, { skillName: MARKUP, userFeedback: `Dogs are welcome on deck. ${MARKUP}` });
  await page.reload();
  const group = page.getByRole("listitem").filter({ hasText: "1 similar report" });
  assert.match(await group.innerText(), /marco.*dana/s);
  await check(page, "inbox");

  await page.goto(`${BASE}/observe/inbox?skill=support`);
  await group.waitFor();
  assert.equal(await page.getByText("Dogs are welcome").count(), 0);
  await press(page, "Real issue");
  await page.getByText("No report matches").waitFor();
});

it("warns a triager whose edit would leave no reviewer, and submits it only when told to", async (test) => {
  const ferry = await company();
  const wrong = await ferry.served(`Refunds within 7 days. ${MARKUP}`);
  const fields = { userFeedback: `It is 30! ${MARKUP}`, evidenceSnippet: MARKUP, artifactVersion: MARKUP, memoryIds: [wrong.artifact_id] };
  const { id } = await report(test, ferry, MARKUP, fields);
  const page = await open(test, ferry.reviewer, `feedback/${id}`);
  const dialog = page.getByRole("dialog");

  await page.getByText("Used in the answer").waitFor();
  assert.equal(await page.getByRole("button", { name: "Correct this" }).count(), 0);
  await press(page, "Real issue");
  await page.getByLabel("Note").fill(MARKUP);
  await confirm(page, "Record the verdict");
  await page.locator(":focus", { hasText: "Write a correction" }).waitFor();
  await press(page, "Correct this");
  await dialog.getByText("you may approve it").waitFor();
  await press(dialog, "Edit them");
  await page.getByLabel("Corrected text").fill(`Refunds within 30 days. ${MARKUP}`);
  await dialog.getByText("no eligible reviewer would remain").waitFor();
  assert.deepEqual([await dialog.locator("del").innerText(), await dialog.locator("ins").innerText()], ["7", "30"]);
  await check(page, "correction");

  assert.ok(await dialog.getByRole("button", { name: "Submit for review" }).isDisabled());
  await page.getByLabel("Submit it anyway").check();
  await confirm(page, "Submit for review");
  await page.getByRole("button", { name: "Correct again" }).waitFor();
  await check(page, "triage-markup");
  const { corrections } = await ferry.reviewer.get(`/v2/observations/${id}`);
  assert.deepEqual(corrections.map(({ text, supersedes }) => [text, supersedes]), [[`Refunds within 30 days. ${MARKUP}`, wrong.artifact_id]]);

  const second = await open(test, await ferry.person("second", "reviewer"), "review");
  await second.locator(".review-item").getByText("edited by reviewer").waitFor();
});

it("retires a wrong memory, and adds one that was missing", async (test) => {
  const ferry = await company();
  const wrong = await ferry.served("The night ferry leaves at ten.");
  await ferry.person("second", "reviewer");
  const { id } = await report(test, ferry, "dana", { userFeedback: "The last ferry leaves at six.", memoryIds: [wrong.artifact_id] });
  await ferry.reviewer.post(`/v2/observations/${id}/review`, { verdict: "real_issue" });
  const page = await open(test, ferry.reviewer, `feedback/${id}`);

  await press(page, "Write a correction");
  await press(page, "Retire the memory");
  await page.getByText("another reviewer must approve it").waitFor();
  await confirm(page, "Submit for review");
  await press(page, "Correct again");
  await page.getByLabel("What is wrong").selectOption("");
  await confirm(page, "Submit for review");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  const { corrections } = await ferry.reviewer.get(`/v2/observations/${id}`);
  assert.deepEqual(
    corrections.map(({ text, retire, supersedes }) => [text, retire, supersedes]),
    [["The last ferry leaves at six.", false, undefined], ["", true, wrong.artifact_id]],
  );
});

it("lets a reporter share their own report, and erase it", async (test) => {
  const ferry = await company();
  const wrong = await ferry.served("Refunds within 7 days.");
  const { reporter } = await report(test, ferry, "dana", { userFeedback: "Refunds last 30 days.", shareWithReviewers: false });
  const shared = async () => (await ferry.reviewer.get("/v2/observations")).items;
  const page = await open(test, reporter, "feedback");

  await page.getByRole("link", { name: "Refunds last 30 days." }).click();
  await press(page, "Share with reviewers");
  assert.deepEqual(await shared(), []);
  await page.getByLabel("Refunds within 7 days.").check();
  await check(page, "share");
  await confirm(page, "Share");
  await page.getByText("No reviewer has judged it yet").waitFor();
  assert.deepEqual((await shared()).map((each) => each.memory_ids), [[wrong.artifact_id]]);
  assert.equal(await page.getByRole("button", { name: "Real issue" }).count(), 0);

  await press(page, "Erase");
  await page.getByText("This destroys the report").waitFor();
  await confirm(page, "Erase for good");
  await page.getByText("No reports yet").waitFor();
  assert.deepEqual(await shared(), []);
});

it("accepts a reporter's draft, and adds, runs, exports and removes samples", async (test) => {
  const ferry = await company();
  await ferry.served({ text: `Dogs travel free. ${MARKUP}`, claim_key: "dogs" });
  const { id, call, observationId } = await report(test, ferry, "dana", { userFeedback: "Cats travel free too." });
  await call("record_observation_review", { observationId, verdict: "real_issue" });
  await call("draft_sample_from_observation", { observationId, prompt: `And cats? ${MARKUP}`, rubric: MARKUP });
  await ferry.reviewer.post(`/v2/observations/${id}/review`, { verdict: "real_issue" });

  const page = await open(test, ferry.reviewer, "feedback/drafts");
  await page.getByText("Ready to accept").waitFor();
  await check(page, "drafts");
  await press(page, "Accept");
  await page.getByLabel("Name").fill("cats");
  await page.getByLabel("Rubric").clear();
  await confirm(page, "Accept as a sample");
  await page.getByText("Accepted", { exact: true }).waitFor();
  assert.equal((await ferry.reviewer.get("/v2/samples")).items[0].rubric, undefined);

  await visit(page, "feedback/samples");
  await press(page, "Add a sample");
  await page.getByLabel("Prompt").fill(`Do dogs travel free? ${MARKUP}`);
  await page.getByLabel("Name").fill("dogs");
  await page.getByLabel("Recall in").selectOption(ferry.main);
  const expectation = (number) => page.getByRole("group", { name: `Expectation ${number}` });
  for (let added = 0; added < 3; added++) await press(page, "Add an expectation");
  await expectation(2).getByLabel("With the words").fill(`${MARKUP} on a lead`);
  await expectation(3).getByLabel("Recall").selectOption("must_not_return");
  await expectation(3).getByLabel("The claim with the key").fill("dogs");
  await press(page, "Remove expectation 1");
  await check(page, "sample-dialog");
  await confirm(page, "Add");
  await page.getByText("Must not return the claim dogs").waitFor();
  await check(page, "samples");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Export" }).click()]);
  assert.equal(JSON.parse(await readFile(await download.path(), "utf8")).samples.length, 2);

  await visit(page, "feedback/checks");
  await page.getByText("0 checks passed, 1 failed").waitFor();
  assert.match(await page.locator("main").innerText(), /Missing a memory with the words .* on a lead.*Unwanted the claim dogs/s);
  await page.getByText("Recall returned 1 memory").click();
  await page.getByRole("article").getByText("Dogs travel free.").waitFor();
  await check(page, "checks");

  await visit(page, "feedback/samples");
  await press(page.getByRole("listitem").filter({ hasText: "Do dogs" }), "Remove");
  await confirm(page, "Remove");
  await page.getByText("Do dogs").waitFor({ state: "detached" });
  assert.equal((await ferry.reviewer.post("/v2/checks/run")).items.length, 0);
});
