import { html, nothing } from "lit-html";
import { repeat } from "lit-html/directives/repeat.js";
import { post } from "../app/api.js";
import { href } from "../app/router.js";
import { can } from "../app/session.js";
import { readable } from "../memories/lookup.js";
import { copyable } from "../ui/copy.js";
import { count } from "../ui/format.js";
import { badge, emptyState, notice, pageHeader, panel } from "../ui/layout.js";
import { Loaded } from "../ui/load.js";
import { memoryCard } from "../ui/memory.js";
import { longText, userText } from "../ui/text.js";
import { workareaName } from "../ui/workareas.js";
import { expectationList } from "./expectations.js";
import { workareaFilter } from "./workarea-filter.js";

/** @type {import("../app/router.js").Page} */
export default function checksPage({ query }) {
  const run = new Loaded(() => post("/v2/checks/run", { workarea_id: query("workarea") }));
  /** Fetched only for the results that are opened. @type {WeakMap<Api.CheckResult, Loaded<Api.Memory[]>>} */
  const returned = new WeakMap();

  /** @param {Api.CheckResult} result */
  function card(result) {
    const { passed, missing, unwanted } = result;
    const held = missing.find(({ memory }) => memory?.state === "held");
    /** @param {Api.Memory[]} memories */
    const listing = (memories) => html`<ol class="stack tight plain">${memories.map((memory) => html`<li>${memoryCard(memory, { limit: 200 })}</li>`)}</ol>`;
    return html`<li class="memory">
      <div class="row small muted">
        ${passed ? badge("Passed", "good") : badge("Failed", "bad")} <code>${userText(result.sample_id)}</code>
        <span>in ${workareaName(result.workarea_id)}</span>
        <a class="push" href=${href("memories/search", { q: result.prompt, workarea: result.workarea_id })}>See why in search</a>
      </div>
      <div class="strong">${longText(result.prompt)}</div>
      ${expectationList([["Missing", "bad", missing], ["Unwanted", "bad", unwanted]])}
      ${held && can("reviewer")
        ? html`<p class="muted">What is missing awaits approval. <a href=${href("review", { workarea: result.workarea_id, item: held.artifact_id })}>Go to review</a></p>`
        : nothing}
      ${result.returned.length === 0
        ? html`<p class="small muted">Recall returned nothing.</p>`
        : html`<details>
            <summary class="small muted" @click=${() => returned.has(result) || returned.set(result, new Loaded(() => readable(result.returned)))}>
              Recall returned ${count(result.returned.length, "memory", "memories")}
            </summary>
            ${returned.get(result)?.view(listing)}
          </details>`}
    </li>`;
  }

  /** @param {Api.CheckRun} outcome */
  function results({ passed, failed, items }) {
    if (items.length === 0) {
      const advice = "A sample that says what recall must, or must not, return is a check.";
      return emptyState("No checks yet", advice, html`<a class="button" href=${href("feedback/samples")}>Go to the samples</a>`);
    }
    const failuresFirst = [...items].sort((a, b) => Number(a.passed) - Number(b.passed));
    return html`
      <div role="status">${notice(failed > 0 ? "bad" : "good", `${count(passed, "check")} passed, ${failed} failed.`)}</div>
      <ul class="stack tight plain">${repeat(failuresFirst, (result) => result, card)}</ul>
    `;
  }

  return () => html`
    ${pageHeader("Checks", {
      lead: "Whether recall, as it is now, returns what each check expects.",
      actions: html`<button class="button primary" aria-busy=${run.loading} @click=${() => run.loading || run.reload()}>Run again</button>`,
    })}
    ${workareaFilter(query("workarea"), run.reload)} ${run.view(results)}
    ${panel("In your build", html`<p class="muted">It needs a reader's key, and exits with 1 if a check fails.</p>
      ${copyable("heartwood checks run --junit checks.xml", "the command")}`)}
  `;
}
