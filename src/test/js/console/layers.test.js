import assert from "node:assert/strict";
import { it } from "node:test";
import { layers } from "../../../main/webapp/console/memories/layers.js";

/** "ab" says that a draws on b. Gives each row's names. */
function rows(...pairs) {
  const memories = [...new Set(pairs.join(""))].map((id) => ({ artifact_id: id }));
  const links = pairs.map(([from, to]) => ({ from_artifact_id: from, to_artifact_id: to }));
  return layers({ memories, links }).map((row) => row.map((memory) => memory.artifact_id).join(""));
}

it("sets each memory below all of its sources", () => assert.deepEqual(rows("ca", "ba", "cb"), ["a", "b", "c"]));

it("sets a source just above what draws on it", () => assert.deepEqual(rows("ba", "cb", "cx"), ["a", "bx", "c"]));

it("orders a row so that its lines do not cross", () => assert.deepEqual(rows("zq", "za", "yb", "xa", "xq"), ["qab", "zxy"]));

it("draws every memory of a cycle once", () => assert.deepEqual(rows("ab", "bc", "ca").sort(), ["a", "b", "c"]));
