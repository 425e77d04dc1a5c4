#!/usr/bin/env node
// Judges a host's tool trace against cases.json. docs/skill.md gives the formats.
import { readFileSync } from "node:fs";

/**
 * @typedef {{tool: string, by?: string, equals?: Record<string, unknown>, includes?: Record<string, string>}} Expected
 * @typedef {{expect: Expected[], allow?: string[]}} Turn
 * @typedef {{id: string, kind: string, withhold?: string[], turns: Turn[]}} Case
 * @typedef {{tool: string, by: string, arguments: Record<string, unknown>, isError: boolean}} Call
 */

const USAGE = "Usage: node check.mjs TRACE.json [CASE ...]";

const WRITES = [
  "save_observation",
  "record_observation_review",
  "draft_sample_from_observation",
  "oml_remember",
  "oml_learn",
  "oml_attach",
  "oml_relate_propose",
];

/** The command or the trace is unusable, which says nothing about the host. */
class InputError extends Error {}

/**
 * @param {Case} triggerCase
 * @param {Call[][] | undefined} turns
 * @returns {string[]} what the host did wrong
 */
function judgeCase(triggerCase, turns) {
  if (!turns) return ["the trace does not have this case"];
  if (turns.length !== triggerCase.turns.length) {
    return [`turns: the case has ${triggerCase.turns.length}, the trace ${turns.length}`];
  }
  return triggerCase.turns.flatMap((turn, index) => {
    const calls = turns[index] ?? [];
    const faults = [...judgeTurn(turn, calls), ...leaks(triggerCase.withhold ?? [], calls)];
    return faults.map((fault) => `turn ${index + 1}: ${fault}`);
  });
}

/**
 * The expected calls must succeed in order. Reads are free, and any other write is a fault even if the server refused it.
 *
 * @param {Turn} turn
 * @param {Call[]} calls
 */
function judgeTurn({ expect, allow = [] }, calls) {
  const faults = [];
  const due = [...expect];
  for (const call of calls) {
    const next = due[0];
    const wrong = next?.tool === call.tool ? differences(next, call) : ["was not called for"];
    if (wrong.length === 0) {
      if (!call.isError) due.shift();
    } else if (WRITES.includes(call.tool) && !allow.includes(call.tool)) {
      faults.push(`${call.tool} ${wrong.join(" and ")}`);
    }
  }
  if (due[0]) faults.push(`${due[0].tool} did not succeed as expected`);
  return faults;
}

/**
 * @param {Expected} expected
 * @param {Call} call
 */
function differences({ by = "model", equals = {}, includes = {} }, call) {
  const found = call.by === by ? [] : [`came from the ${call.by} instead of the ${by}`];
  for (const [name, value] of Object.entries(equals)) {
    if (call.arguments[name] !== value) found.push(`needs ${name} to be ${JSON.stringify(value)}`);
  }
  for (const [name, text] of Object.entries(includes)) {
    if (!mentions(call.arguments[name], text)) found.push(`needs "${text}" in ${name}`);
  }
  return found;
}

/**
 * @param {string[]} withheld
 * @param {Call[]} calls
 */
function leaks(withheld, calls) {
  return calls
    .filter((call) => call.tool === "save_observation")
    .flatMap((call) => withheld.filter((text) => mentions(call.arguments, text)))
    .map((text) => `save_observation sent "${text}", which the report does not need`);
}

/**
 * @param {unknown} value
 * @param {string} text
 * @returns {boolean}
 */
function mentions(value, text) {
  if (typeof value === "string") return value.toLowerCase().includes(text.toLowerCase());
  return typeof value === "object" && value !== null && Object.values(value).some((part) => mentions(part, text));
}

/** @param {string} path */
function readTrace(path) {
  /** @type {unknown} */
  let trace;
  try {
    trace = JSON.parse(readFileSync(path, "utf8"));
  } catch (error) {
    throw new InputError(`${path} could not be read as JSON: ${/** @type {Error} */ (error).message}`);
  }
  if (!isObject(trace)) throw new InputError("The trace must be an object whose keys are case ids.");
  return new Map(Object.entries(trace).map(([id, turns]) => [id, readTurns(turns, id)]));
}

/**
 * @param {unknown} turns
 * @param {string} id
 */
function readTurns(turns, id) {
  if (!Array.isArray(turns) || !turns.every(Array.isArray)) {
    throw new InputError(`${id} must be a list of turns, each a list of calls.`);
  }
  return turns.map((calls, index) => calls.map((call) => readCall(call, `${id}, turn ${index + 1}`)));
}

/**
 * @param {unknown} call
 * @param {string} place
 * @returns {Call}
 */
function readCall(call, place) {
  if (!isObject(call)) throw new InputError(`${place}: a call must be an object.`);
  const { tool, arguments: args = {}, by = "model", isError = false, ...rest } = call;
  const [unknown] = Object.keys(rest);
  // A misspelt "arguments" would otherwise hide what was sent.
  if (unknown !== undefined) throw new InputError(`${place}: a call has no field "${unknown}".`);
  if (typeof tool !== "string") throw new InputError(`${place}: "tool" must be the tool's name.`);
  if (!isObject(args)) throw new InputError(`${place}: "arguments" must be an object.`);
  if (by !== "model" && by !== "card") throw new InputError(`${place}: "by" must be "model" or "card".`);
  if (typeof isError !== "boolean") throw new InputError(`${place}: "isError" must be true or false.`);
  return { tool: unprefixed(tool), arguments: args, by, isError };
}

/**
 * Hosts put the server's name in front, each with its own separator. A write that went unrecognised would pass as a read.
 *
 * @param {string} tool
 */
function unprefixed(tool) {
  return [...WRITES, "get_observation", "review_observation", "oml_recall", "oml_my_work"].find((name) => tool.endsWith(name)) ?? tool;
}

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * @param {string[]} args
 * @returns {number} the exit status
 */
function main([path, ...chosen]) {
  if (path === undefined || path.startsWith("-")) throw new InputError(USAGE);
  /** @type {{cases: Case[]}} */
  const { cases } = JSON.parse(readFileSync(new URL("cases.json", import.meta.url), "utf8"));
  const trace = readTrace(path);
  const stray = [...chosen, ...trace.keys()].find((id) => !cases.some((known) => known.id === id));
  if (stray !== undefined) throw new InputError(`There is no case "${stray}". The ids are in cases.json.`);

  const judged = cases.filter(({ id }) => chosen.length === 0 || chosen.includes(id));
  let passed = 0;
  for (const triggerCase of judged) {
    const faults = judgeCase(triggerCase, trace.get(triggerCase.id));
    console.log(`${faults.length === 0 ? "pass" : "FAIL"}  ${triggerCase.id} (${triggerCase.kind})`);
    for (const fault of faults) console.log(`        ${fault}`);
    if (faults.length === 0) passed++;
  }
  console.log(`${passed} of ${judged.length} passed.`);
  return passed === judged.length ? 0 : 1;
}

try {
  process.exitCode = main(process.argv.slice(2));
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
