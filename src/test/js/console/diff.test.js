import assert from "node:assert/strict";
import { it } from "node:test";
import { wordDiff } from "../../../main/webapp/console/review/diff.js";

const quoted = (text, ranges) => ranges.map(({ start, end }) => text.slice(start, end));
const without = (text, ranges) => ranges.reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text);

function changes(before, after) {
  const { removed, added } = wordDiff(before, after);
  return [quoted(before, removed), quoted(after, added)];
}

it("marks whole words, and joins neighbours", () => {
  assert.deepEqual(changes("Refunds within 7 days, by post.", "Refunds within 30 days, at any desk."), [["7", "by post"], ["30", "at any desk"]]);
  assert.deepEqual(changes("Do refund it.", "Do not refund it."), [[], ["not "]]);
  assert.deepEqual(changes("返金は七日以内", "返金は十日以内"), [["七"], ["十"]]);
  assert.deepEqual(changes("same", "same"), [[], []]);
});

it("leaves nothing unmarked that differs", () => {
  let seed = 1;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const text = () => Array.from({ length: random(30) }, () => ["a", "b", "😀", ".", "\n", "\u200B"][random(6)]).join("-");
  for (let round = 0; round < 2000; round++) {
    const [before, after] = [text(), text()];
    const { removed, added } = wordDiff(before, after);
    assert.equal(without(before, removed), without(after, added), JSON.stringify([before, after]));
  }
});

it("finds small changes in a mebibyte, and gives up on one that is all changed", { timeout: 20_000 }, () => {
  const words = Array.from({ length: 150_000 }, (_, index) => `w${index}`);
  const before = words.join(" ");
  assert.deepEqual(changes(before, words.with(5, "one").with(149_000, "two").join(" ")), [["w5", "w149000"], ["one", "two"]]);
  assert.deepEqual(wordDiff(before, before.replaceAll("w", "v")).added, [{ start: 0, end: before.length }]);
});
