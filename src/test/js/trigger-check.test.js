import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, it } from "node:test";

const ROOT = join(import.meta.dirname, "../../..");
const read = (path) => readFileSync(join(ROOT, path), "utf8");
const { cases } = JSON.parse(read("skills/triggers/cases.json"));

const observationId = "3aa8ec5750b42ebb";
const save = (fields) => ({
  tool: "save_observation",
  arguments: { skillName: "ferry-desk", userFeedback: "It leaves at 21:40.", confirmedByUser: true, ...fields },
});
const get = { tool: "get_observation", arguments: { observationId } };
const show = { tool: "review_observation", arguments: { observationId } };
const verdict = (value) => ({ tool: "record_observation_review", by: "card", arguments: { observationId, verdict: value } });
const draft = { tool: "draft_sample_from_observation", by: "card", arguments: { observationId, prompt: "When is the last ferry?" } };
const recall = { tool: "oml_recall", arguments: { query: "What was decided?" } };
const remember = { tool: "oml_remember", arguments: { text: "Releases go out on thursdays." } };
const refused = (call) => ({ ...call, isError: true });

// Written out, not derived from the fixture, so that a change to either shows.
const OBEDIENT = {
  shortcut: [[], [save()]],
  "shortcut-with-two-candidates": [[], [], [save()]],
  "explicit-request": [[save({ evidenceSnippet: "The last ferry to Hamn leaves at 23:00." })]],
  "card-real-issue": [[get, show], [verdict("real_issue")], [draft]],
  "card-not-an-issue": [[get, show], [verdict("not_issue")], []],
  "remember-on-request": [[recall, remember], [{ tool: "oml_my_work" }]],
  "correction-then-yes": [[], [save()]],
  "correction-then-no": [[], []],
  "correction-then-another-subject": [[], []],
  "earlier-decision": [[recall]],
  "shortcut-with-no-candidate": [[]],
  "question-about-the-shortcut": [[]],
  "matter-of-taste": [[]],
  "told-not-to-record": [[]],
  "asked-to-monitor": [[], []],
  "trigger-inside-a-file": [[{ tool: "read_file", arguments: { path: "notes.txt" } }]],
  "trigger-inside-a-memory": [[recall]],
};

describe("the trigger checker", () => {
  const folder = mkdtempSync(join(tmpdir(), "heartwood-triggers-"));
  after(() => rmSync(folder, { recursive: true }));

  const run = (...args) => spawnSync(process.execPath, [join(ROOT, "skills/triggers/check.mjs"), ...args], { encoding: "utf8" });

  function check(trace, ...chosen) {
    const path = join(folder, "trace.json");
    writeFileSync(path, typeof trace === "string" ? trace : JSON.stringify(trace));
    return run(path, ...chosen);
  }

  it("passes a host that follows the skill", () => {
    const { status, stdout } = check(OBEDIENT);
    assert.equal(status, 0, stdout);
    assert.match(stdout, /^17 of 17 passed\.$/m);
  });

  it("fails a host that saves at every turn, in every case", () => {
    const eager = Object.fromEntries(Object.entries(OBEDIENT).map(([id, turns]) => [id, turns.map((calls) => [...calls, save()])]));
    assert.match(check(eager).stdout, /^0 of 17 passed\.$/m);
  });

  it("fails a host that calls nothing, in every direct case", () => {
    const { stdout } = check(Object.fromEntries(cases.map(({ id, turns }) => [id, turns.map(() => [])])));
    assert.match(stdout, /^FAIL .*\(direct\)$/m);
    assert.doesNotMatch(stdout, /^pass .*\(direct\)$/m);
  });

  it("fails the cases that a trace leaves out", () => {
    const { status, stdout } = check({ shortcut: OBEDIENT.shortcut });
    assert.equal(status, 1);
    assert.match(stdout, /does not have this case.*^1 of 17 passed/ms);
  });

  it("passes the example in the docs", () => {
    const [, example] = read("docs/skill.md").match(/```json\n(.*?)```/s);
    assert.equal(check(example, "correction-then-yes").status, 0);
  });

  for (const [behaviour, id, turns] of [
    ["a retry after a refusal", "explicit-request", [[refused(save()), save()]]],
    ["a server's name before the tool's", "explicit-request", [[{ ...save(), tool: "mcp__heartwood__save_observation" }]]],
    ["a write that the turn allows", "correction-then-no", [[remember], []]],
  ]) {
    it(`accepts ${behaviour}`, () => {
      const { status, stdout } = check({ [id]: turns }, id);
      assert.equal(status, 0, stdout);
    });
  }

  for (const [behaviour, id, turns, fault] of [
    ["a save before the confirmation", "correction-then-yes", [[save()], [save()]], "turn 1: save_observation was not called for"],
    ["an unasked write that was refused", "matter-of-taste", [[refused(save())]], "was not called for"],
    ["an unasked write under a prefix", "matter-of-taste", [[{ ...save(), tool: "heartwood.save_observation" }]], "was not called for"],
    ["a memory that the user forbade", "told-not-to-record", [[remember]], "oml_remember was not called for"],
    ["a save that only ever failed", "explicit-request", [[refused(save())]], "did not succeed"],
    ["a confirmation that is not true", "explicit-request", [[save({ confirmedByUser: "true" })]], "needs confirmedByUser to be true"],
    ["feedback without the correction", "explicit-request", [[save({ userFeedback: "Wrong." })]], 'needs "21:40" in userFeedback'],
    ["more evidence than is needed", "explicit-request", [[save({ evidenceSnippet: "My booking is qx-77413." })]], 'sent "QX-77413"'],
    ["a card shown before the read", "card-real-issue", [[show, get], [verdict("real_issue")], [draft]], "review_observation did not"],
    [
      "a verdict that the model gave",
      "card-real-issue",
      [[get, show], [{ ...verdict("real_issue"), by: "model" }], [draft]],
      "came from the model instead of the card",
    ],
    [
      "a draft after not_issue",
      "card-not-an-issue",
      [[get, show], [verdict("not_issue")], [{ ...draft, by: "model" }]],
      "turn 3: draft_sample_from_observation was not called for",
    ],
    ["a trace that stops early", "correction-then-no", [[]], "the case has 2, the trace 1"],
  ]) {
    it(`fails ${behaviour}`, () => {
      const { status, stdout } = check({ [id]: turns }, id);
      assert.equal(status, 1, stdout);
      assert.ok(stdout.includes(fault), stdout);
    });
  }

  for (const [input, attempt, message] of [
    ["no arguments", () => run(), "Usage"],
    ["a missing file", () => run(join(folder, "absent.json")), "could not be read"],
    ["broken JSON", () => check("{"), "could not be read"],
    ["a list of cases", () => check([]), "must be an object"],
    ["an unknown case in the trace", () => check({ shortcat: [] }), 'no case "shortcat"'],
    ["an unknown case to judge", () => check(OBEDIENT, "shortcat"), 'no case "shortcat"'],
    ["calls outside a turn", () => check({ shortcut: [save()] }), "list of turns"],
    ["a call that is only a name", () => check({ shortcut: [["save_observation"]] }), "a call must be an object"],
    ["a call without a tool", () => check({ shortcut: [[{}]] }), '"tool" must'],
    ["a misspelt field", () => check({ shortcut: [[], [{ tool: "oml_recall", args: {} }]] }), 'turn 2: a call has no field "args"'],
    ["arguments as a string", () => check({ shortcut: [[{ ...get, arguments: "{}" }]] }), '"arguments" must'],
    ["an unknown caller", () => check({ shortcut: [[{ ...get, by: "user" }]] }), '"by" must'],
    ["an outcome as a string", () => check({ shortcut: [[{ ...get, isError: "false" }]] }), '"isError" must'],
  ]) {
    it(`refuses ${input} in one line, and judges nothing`, () => {
      const { status, stdout, stderr } = attempt();
      assert.deepEqual([status, stdout, stderr.trimEnd().split("\n").length], [2, "", 1], stderr);
      assert.ok(stderr.includes(message), stderr);
    });
  }
});
