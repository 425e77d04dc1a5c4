// A word diff by Myers' algorithm, with a bound on its work.

/** Scripts without spaces are compared by the character. */
const TOKEN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}\p{M}]{1,64}|\s+|./gsu;
const MOST_EDITS = 1000;
const MOST_STEPS = 5_000_000;

/** @typedef {{start: number, end: number}} Range */

/**
 * What was taken from one text and put into the other, in UTF-16 units. All else is the same in both. Texts that differ
 * too much are marked from their first difference to their last.
 * @param {string} before
 * @param {string} after
 */
export function wordDiff(before, after) {
  const [a, b] = [before.match(TOKEN) ?? [], after.match(TOKEN) ?? []];
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  const [oldMiddle, newMiddle] = [a.slice(head, a.length - tail), b.slice(head, b.length - tail)];
  const edits = shortestEdits(oldMiddle, newMiddle);
  const offset = a.slice(0, head).join("").length;
  return { removed: ranges(oldMiddle, offset, edits?.removed), added: ranges(newMiddle, offset, edits?.added) };
}

/** @param {string[]} a @param {string[]} b */
function shortestEdits(a, b) {
  /** For each number of edits, how far into `a` each diagonal reaches. @type {Map<number, number>[]} */
  const rounds = [];
  let steps = 0;
  for (let edits = 0; edits <= MOST_EDITS && steps < MOST_STEPS; edits++) {
    const round = new Map();
    for (let diagonal = -edits; diagonal <= edits; diagonal += 2) {
      const { adds, from } = origin(rounds.at(-1), diagonal);
      let x = adds ? from : from + 1;
      for (; x < a.length && a[x] === b[x - diagonal]; x++) steps++;
      if (x >= a.length && x - diagonal >= b.length) return retrace(rounds, diagonal);
      round.set(diagonal, x);
    }
    rounds.push(round);
  }
  return undefined;
}

/** Which neighbouring diagonal got further in the round before. @param {Map<number, number> | undefined} round @param {number} diagonal */
function origin(round, diagonal) {
  const [byRemoving, byAdding] = [round?.get(diagonal - 1) ?? -1, round?.get(diagonal + 1) ?? -1];
  return { adds: byRemoving < byAdding, from: Math.max(byRemoving, byAdding) };
}

/** @param {Map<number, number>[]} rounds @param {number} last */
function retrace(rounds, last) {
  const edits = { removed: new Set(), added: new Set() };
  let diagonal = last;
  for (const round of rounds.toReversed()) {
    const { adds, from } = origin(round, diagonal);
    diagonal += adds ? 1 : -1;
    if (adds) edits.added.add(from - diagonal);
    else edits.removed.add(from);
  }
  return edits;
}

/**
 * Changed words with only a space between them read better as one change.
 * @param {string[]} tokens
 * @param {number} offset
 * @param {Set<number>} [changed] all of them, if left out
 */
function ranges(tokens, offset, changed) {
  /** @type {Range[]} */
  const found = [];
  let start = offset;
  tokens.forEach((token, index) => {
    const end = start + token.length;
    const last = found.at(-1);
    if (changed?.has(index) ?? true) {
      if (last && start - last.end <= (tokens[index - 1] === " " ? 1 : 0)) last.end = end;
      else found.push({ start, end });
    }
    start = end;
  });
  return found;
}
