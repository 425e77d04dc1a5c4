import { html } from "lit-html";
import { guard } from "lit-html/directives/guard.js";
import { wordDiff } from "../review/diff.js";
import { facts } from "../ui/layout.js";
import { longText } from "../ui/text.js";

/** Two texts, with the words that differ marked. Either may be empty. @param {string} before @param {string} after */
export function comparison(before, after) {
  return guard([before, after], () => {
    const { removed, added } = wordDiff(before, after);
    /** @param {string} text @param {import("../review/diff.js").Range[]} ranges @param {"ins" | "del"} kind */
    const side = (text, ranges, kind) =>
      text ? longText(text, { marks: ranges.map((range) => ({ ...range, kind })) }) : html`<span class="muted">Nothing</span>`;
    return facts({ Before: side(before, removed, "del"), After: side(after, added, "ins") });
  });
}
