import { html, nothing } from "lit-html";
import { get, post, urlOf } from "../app/api.js";
import { can } from "../app/session.js";
import { confirmAct } from "../ui/confirm.js";
import { ago } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { badge, emptyState, pageHeader } from "../ui/layout.js";
import { Paged } from "../ui/load.js";
import { longText, userText } from "../ui/text.js";
import { toast } from "../ui/toast.js";
import { workareaName } from "../ui/workareas.js";
import { expectations } from "./expectations.js";
import { reportHref } from "./report.js";
import { sampleDialog } from "./sample-dialog.js";
import { workareaFilter } from "./workarea-filter.js";

/** @type {import("../app/router.js").Page} */
export default function samplesPage({ query }) {
  const samples = new Paged((cursor) => get("/v2/samples", { cursor, workarea_id: query("workarea") }));

  async function add() {
    const start = { workarea_id: query("workarea") };
    if (!(await sampleDialog({ title: "Add a sample", submit: "Add", start, run: (sample) => post("/v2/samples", sample) }))) return;
    toast("The sample is added.");
    samples.reload();
  }

  /** @param {Api.Sample} sample */
  async function remove({ id }) {
    const removed = await confirmAct({
      title: "Remove the sample",
      submit: "Remove",
      danger: true,
      run: (removal) => post("/v2/samples/{id}/remove", removal, { id }),
      preview: (sample) => html`<p><code>${userText(sample.sample_id)}</code> will no longer be ${isCheck(sample) ? "run or " : ""}exported.</p>`,
    });
    if (!removed) return;
    toast("The sample is removed.");
    samples.reload();
  }

  /** @param {Api.Sample} sample */
  const card = (sample) => html`<li class="memory">
    <div class="strong">${longText(sample.prompt)}</div>
    ${sample.rubric ? html`<div class="muted">${longText(sample.rubric)}</div>` : nothing} ${expectations(sample)}
    <div class="row small muted">
      ${isCheck(sample) ? badge(`Check, top ${sample.k}`, "info") : badge("Not a check")} <code>${userText(sample.sample_id)}</code>
      <span>${userText(sample.accepted_by)} in ${workareaName(sample.workarea_id)}, ${ago(sample.created_at)}</span>
      <span class="row push">
        ${sample.report_id ? html`<a href=${reportHref(sample.report_id)}>Its report</a>` : nothing}
        ${can("reviewer") ? html`<button class="button small" @click=${() => remove(sample)}>Remove</button>` : nothing}
      </span>
    </div>
  </li>`;

  const actions = () => html`
    ${samples.items.length > 0
      ? html`<a class="button" href=${urlOf("/v2/samples/export", { workarea_id: query("workarea") })} download="samples.json">${icon("download")} Export</a>`
      : nothing}
    ${can("reviewer") ? html`<button class="button primary" @click=${add}>Add a sample</button>` : nothing}
  `;

  return () => html`
    ${pageHeader("Samples", { lead: "Questions that agents must answer rightly. One that says what recall must, or must not, return is a check.", actions: actions() })}
    ${workareaFilter(query("workarea"), samples.reload)}
    ${samples.view(
      (items) => html`<ul class="stack tight plain">${items.map(card)}</ul>`,
      emptyState("No samples", "A reviewer adds one here, or accepts a draft from a report."),
    )}
  `;
}

/** @param {Api.Sample} sample */
function isCheck({ must_return: wanted, must_not_return: barred }) {
  return wanted.length + barred.length > 0;
}
