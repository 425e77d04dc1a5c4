import { html, nothing } from "lit-html";
import { repeat } from "lit-html/directives/repeat.js";
import { input, select } from "../ui/fields.js";
import { icon } from "../ui/icons.js";
import { badge } from "../ui/layout.js";
import { memoryHref } from "../ui/memory.js";
import { userText } from "../ui/text.js";

/** @typedef {{must_return: Api.Expected[], must_not_return: Api.Expected[]}} Lists */

/** In words. @param {Api.Expected} expected */
export function expectation({ memory, claim_key: claim, contains }) {
  const parts = [
    memory && html`<a href=${memoryHref(memory.artifact_id)}>${userText(memory.text)}</a>`,
    claim && html`the claim <code>${userText(claim)}</code>`,
    contains && html`${memory || claim ? "" : "a memory "}with the words “${userText(contains)}”`,
  ].filter(Boolean);
  return parts.length > 0 ? parts.map((part) => html`${part} `) : "a memory that you cannot read";
}

/** @param {[label: string, tone: import("../ui/layout.js").Tone, items: Api.Expected[]][]} groups */
export function expectationList(groups) {
  const lines = groups.flatMap(([label, tone, items]) => items.map((item) => html`<li>${badge(label, tone)} ${expectation(item)}</li>`));
  return lines.length > 0 ? html`<ul class="stack tight plain">${lines}</ul>` : nothing;
}

/** @param {Lists} lists */
export function expectations({ must_return: wanted, must_not_return: barred }) {
  return expectationList([["Must return", "neutral", wanted], ["Must not return", "neutral", barred]]);
}

/** Fields for a form. Make it once, outside the view. @param {Lists} start */
export function expectationEditor(start) {
  /** @typedef {Api.Expected & {list: string}} Row */
  /** @type {Set<Row>} */
  const rows = new Set(Object.entries(start).flatMap(([list, items]) => items.map((item) => ({ ...item, list }))));

  /** @param {Row} row @param {number} index */
  const line = (row, index) => html`<div class="memory" role="group" aria-label="Expectation ${index + 1}">
    ${row.memory ? html`<p>${userText(row.memory.text)}</p>` : nothing}
    <div class="filters">
      ${select({
        label: "Recall",
        value: row.list,
        options: [["must_return", row.memory ? "must return this" : "must return"], ["must_not_return", row.memory ? "must not return this" : "must not return"]],
        onChange: (list) => (row.list = list),
      })}
      ${row.artifact_id ? nothing : input({ label: "The claim with the key", placeholder: "Any", onChange: (key) => (row.claim_key = key.trim() || undefined) })}
      ${input({ label: "With the words", placeholder: "Any", onChange: (text) => (row.contains = text.trim() || undefined) })}
      <button type="button" class="button quiet push" aria-label="Remove expectation ${index + 1}" @click=${() => rows.delete(row)}>${icon("close")}</button>
    </div>
  </div>`;

  /** @param {string} name @returns {Api.Expectation[]} */
  const listed = (name) => [...rows].filter(({ list }) => list === name).map(({ artifact_id, claim_key, contains }) => ({ artifact_id, claim_key, contains }));

  return {
    view: () => html`<fieldset class="stack tight">
      <legend>The check</legend>
      ${rows.size > 0 ? repeat(rows, (row) => row, line) : html`<p class="muted">Without expectations, the sample is exported but never run.</p>`}
      <div><button type="button" class="button small" @click=${() => rows.add({ list: "must_return" })}>${icon("plus")} Add an expectation</button></div>
    </fieldset>`,
    lists: () => ({ must_return: listed("must_return"), must_not_return: listed("must_not_return") }),
  };
}
