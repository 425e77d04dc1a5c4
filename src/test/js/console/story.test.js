// From a wrong answer to a served correction, through MCP, the console and the command line.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { it } from "node:test";
import { ROOT } from "../host.js";
import { assistant } from "./assistant.js";
import { check, company, open } from "./harness.js";

const WRONG = "We accept refunds within 7 days of delivery.";
const RIGHT = "We accept refunds within 30 days of delivery.";
const QUESTION = "How long do I have to ask for a refund?";

function heartwood({ url, token }, ...args) {
  const env = { ...process.env, HEARTWOOD_URL: url, HEARTWOOD_KEY: token };
  return new Promise((resolve) => {
    execFile(join(ROOT, "heartwood"), args, { env }, (error, out, err) => resolve({ status: error?.code ?? 0, said: out + err }));
  });
}

it("turns a user's report into a correction and a check, with evidence of each step", async (test) => {
  const { admin, agent, key, main, reviewer, served } = await company();
  const wrong = await served({ text: WRONG, claim_key: "refund-window" });
  await served("Standard shipping takes three days.");
  await agent.submit("Gift cards never expire.");
  const build = await key({ principal: "build", held_by: "service", roles: ["reader"] });
  const dana = await assistant(test, await key({ principal: "dana", held_by: "agent", roles: ["writer"], default_workarea_id: main }));
  const bot = await assistant(test, agent);
  const answer = async () => (await bot("oml_recall", { query: QUESTION })).hits.map(({ memory }) => memory.text).filter((text) => text.includes("refunds"));

  const page = await open(test, reviewer);
  const press = (name) => page.getByRole("button", { name, exact: true }).first().click();
  const follow = (name, scope = "main") => page.getByRole(scope).getByRole("link", { name }).first().click();

  await test.test("an agent recalls the wrong answer, and its user reports that", async () => {
    assert.deepEqual(await answer(), [WRONG]);
    await dana("save_observation", {
      skillName: "support-answers",
      userFeedback: RIGHT,
      evidenceSnippet: `User: ${QUESTION}\nAssistant: ${WRONG}`,
      memoryIds: [wrong.artifact_id],
      confirmedByUser: true,
      shareWithReviewers: true,
    });
  });

  await test.test("a reviewer triages it, corrects the memory and accepts a sample", async () => {
    await follow("Feedback", "navigation");
    await follow(RIGHT);
    const culprit = page.getByRole("region", { name: "Likely culprits" }).getByRole("listitem").first();
    assert.match(await culprit.innerText(), /within 7 days.*Used in the answer/s);
    await press("Real issue");
    await press("Record the verdict");
    await press("Write a correction");
    await page.getByText("you may approve it").waitFor();
    await press("Submit for review");
    await page.getByRole("button", { name: "Correct again" }).waitFor();
    await press("Draft a sample");
    await page.getByLabel("Prompt").fill(QUESTION);
    await page.getByLabel("Name").fill("refund-window");
    await press("Save the draft");
    await page.getByRole("group", { name: "Expectation 1" }).getByLabel("With the words").fill("30 days");
    await check(page, "accept");
    await press("Accept as a sample");
    await page.getByText("Accepted", { exact: true }).waitFor();
    await check(page, "triage");
  });

  await test.test("the check fails while the correction is held", async () => {
    await follow("Run the checks");
    await page.getByText("0 checks passed, 1 failed").waitFor();
    assert.match(await page.getByRole("main").innerText(), /Missing We accept refunds within 30 days.*Unwanted We accept refunds within 7 days/s);
    const run = await heartwood(build, "checks", "run");
    assert.equal(run.status, 1, run.said);
    assert.match(run.said, /refund-window/);
    assert.deepEqual(await answer(), [WRONG]);
  });

  await test.test("review says that approval fixes it, and approval does", async () => {
    await follow("Go to review");
    await page.getByText("Approval fixes 1 check").first().waitFor();
    await page.getByRole("button", { name: "Approve" }).click();
    // The link led past what had waited longer, which comes next.
    await page.getByText("Gift cards never expire.").first().waitFor();
    await page.goBack();
    await page.getByText("1 check passed, 0 failed").waitFor();
    assert.deepEqual(await answer(), [RIGHT]);
    const run = await heartwood(build, "checks", "run");
    assert.equal(run.status, 0, run.said);
  });

  await test.test("the evidence verifies, and shows who did what, in order", async () => {
    const folder = await mkdtemp(join(tmpdir(), "heartwood-story"));
    test.after(() => rm(folder, { recursive: true }));
    const [bundle, publicKey] = [join(folder, "evidence.jsonl"), join(folder, "public.pem")];
    await writeFile(publicKey, (await admin.get("/v2/signing-key")).public_key);
    for (const args of [["exports", "create", "evidence", "--out", bundle], ["audit", "verify", bundle, "--key", publicKey]]) {
      const { status, said } = await heartwood(admin, ...args);
      assert.equal(status, 0, said);
    }

    const lines = (await readFile(bundle, "utf8")).trim().split("\n").map((line) => JSON.parse(line));
    const correction = lines.find(({ type, text }) => type === "memory" && text === RIGHT);
    assert.equal(correction.supersedes, wrong.artifact_id);
    const acts = [...lines.filter(({ type }) => type === "feedback").map(({ act }) => act), correction.written_by, correction.served_to[0], ...correction.approved_by];
    assert.deepEqual(
      acts.sort((a, b) => a.seq - b.seq).map(({ principal, type, facts }) => `${principal} ${type} ${facts.verdict ?? facts.failed ?? ""}`.trim()),
      [
        "dana observation.captured",
        "reviewer observation.reviewed real_issue",
        "dana memory.held",
        "reviewer observation.corrected",
        "reviewer observation.drafted",
        "reviewer sample.accepted",
        "reviewer checks.run 1",
        "build checks.run 1",
        "reviewer review.served",
        "reviewer memory.promoted",
        "reviewer checks.run 0",
        "build checks.run 0",
      ],
    );
  });
});
