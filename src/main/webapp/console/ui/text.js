// Users' text: always as text, with nothing in it that a reader cannot see.
import { html, nothing } from "lit-html";
import { guard } from "lit-html/directives/guard.js";
import { live } from "lit-html/directives/live.js";

/** What the scan reports, and whatever else a browser draws as nothing. */
const INVISIBLE = /((?:(?![\t\n\r])[\p{Cf}\p{Cc}\p{Default_Ignorable_Code_Point}\u2028\u2029])+)/gu;

/** Emoji, Persian and the Indic scripts need a joiner or a selector after a visible character. */
const JOINED = /(?:[^\p{ASCII}\p{Script=Latin}](?:\uFE0E|\uFE0F)?(?:\u200C|\u200D)?|[0-9#*]\uFE0F)$/u;

const RUN_SHOWN = 4;
const MOST_MARKERS = 2000;

/** @typedef {{start: number, end: number, kind: "finding" | "match" | "ins" | "del", title?: string}} Mark In UTF-16 units. */

/** @param {string} character */
function codePoint(character) {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

/** Tag characters mirror ASCII, and a model may read them as that. @param {string} run */
function describe(run) {
  const characters = [...run];
  const spelled = run.replace(/[^\u{E0020}-\u{E007E}]/gu, "").replace(/./gu, (tag) => String.fromCharCode(tag.charCodeAt(1) & 0x7f));
  if (spelled) return `hidden text: ${spelled}`;
  const more = characters.length > RUN_SHOWN ? ` +${characters.length - RUN_SHOWN}` : "";
  return characters.slice(0, RUN_SHOWN).map(codePoint).join(" ") + more;
}

/** @param {string} before @param {string} run */
function isOrdinary(before, run) {
  const last = [...before.slice(-2)].at(-1) ?? "";
  return last !== "" && JOINED.exec(last + run)?.index === 0;
}

/** For places that take no markup, such as an option or a label. @param {string} text */
export function visible(text) {
  return text.replace(INVISIBLE, (run, _, at) => (isOrdinary(text.slice(Math.max(0, at - 2), at), run) ? run : `⟦${describe(run)}⟧`));
}

/** @param {string} text */
function revealed(text) {
  const parts = text.split(INVISIBLE);
  if (parts.length === 1 || parts.length > MOST_MARKERS) return visible(text);
  return parts.map((part, index) =>
    index % 2 === 0 || isOrdinary(parts[index - 1] ?? "", part) ? part : html`<span class="invisible" title="Invisible characters">${describe(part)}</span>`,
  );
}

/** A name, tag or other short text within a line. @param {string} text */
export function userText(text) {
  return html`<bdi>${revealed(text)}</bdi>`;
}

/** Marks may overlap. @param {string} text @param {Mark[]} marks */
export function marked(text, marks) {
  const cuts = [...new Set([0, text.length, ...marks.flatMap(({ start, end }) => [start, end])])]
    .filter((cut) => cut <= text.length)
    .sort((a, b) => a - b);
  return cuts.slice(1).map((end, index) => {
    const start = cuts[index] ?? 0;
    return marks.filter((mark) => mark.start <= start && end <= mark.end).reduce(wrap, revealed(text.slice(start, end)));
  });
}

/** @param {unknown} content @param {Mark} mark @returns {unknown} */
function wrap(content, { kind, title }) {
  if (kind === "ins") return html`<ins>${content}</ins>`;
  if (kind === "del") return html`<del>${content}</del>`;
  return html`<mark class=${kind} title=${title ?? nothing}>${content}</mark>`;
}

/**
 * A block of text. What is beyond `limit` characters is behind a button.
 * @param {string} text
 * @param {{marks?: Mark[], limit?: number}} [options]
 */
export function longText(text, { marks = [], limit = 600 } = {}) {
  return guard([text, JSON.stringify(marks), limit], () => {
    /** @param {string} shown */
    const block = (shown) => html`<div class="text" dir="auto">${marked(shown, marks)}</div>`;
    if (text.length <= limit) return block(text);
    return html`<div class="clamped">
      ${block(`${text.slice(0, limit).replace(/[\uD800-\uDBFF]$/, "")}…`)}
      <details .open=${live(false)}><summary>All ${text.length.toLocaleString("en")} characters</summary>${block(text)}</details>
    </div>`;
  });
}
