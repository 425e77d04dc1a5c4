// The way from a report to a served correction. Each step says what was done, or offers to do it.
import { html, nothing } from "lit-html";
import { post } from "../app/api.js";
import { href } from "../app/router.js";
import { can } from "../app/session.js";
import { formDialog } from "../ui/dialog.js";
import { textarea } from "../ui/fields.js";
import { ago } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { memoryCard } from "../ui/memory.js";
import { longText, userText } from "../ui/text.js";
import { toast } from "../ui/toast.js";
import { correct, correctable } from "./correction.js";
import { acceptButton, draftBadge, writeDraft } from "./draft.js";
import { STATES } from "./report.js";

/** @typedef {import("./triage.js").Case} Case */
/** @typedef {{title: string, done: boolean, body: (next: boolean) => unknown}} Step */

/** @type {Api.Assessment[]} */
const VERDICTS = ["real_issue", "not_issue", "needs_more_context"];

/** @param {Case} triaged @param {() => unknown} changed */
export function steps(triaged, changed) {
  const { report, corrections, drafts, may_triage: mine } = triaged;
  const open = mine && report.state === "real_issue";
  const standing = corrections.filter(({ state }) => !["withdrawn", "rejected", "expired"].includes(state));
  const held = standing.find(({ state }) => state === "held");
  const checked = drafts.some(({ state }) => state === "accepted");

  /** @param {string} label @param {boolean} next @param {() => unknown} act */
  const button = (label, next, act) => html`<button class="button ${next ? "primary" : "small"}" @click=${act}>${label}</button>`;
  /** @param {string} text */
  const hint = (text) => html`<p class="muted">${text}</p>`;

  /** @type {Step} */
  const verdict = {
    title: "Verdict",
    done: report.state === "real_issue" || report.state === "not_issue",
    body: (next) => html`
      ${report.review ? given(report.review) : hint(mine ? "Was the answer really wrong?" : "No reviewer has judged it yet.")}
      <div class="row">
        ${VERDICTS.filter((name) => mine && name !== report.state).map(
          (name) => html`<button class="button ${next ? (name === "real_issue" ? "primary" : "") : "small"}"
            @click=${() => judge(report, name, changed)}>${next ? "" : "Change: "}${STATES[name][0]}</button>`,
        )}
      </div>
    `,
  };
  /** @type {Step} */
  const correction = {
    title: "Correction",
    done: standing.length > 0,
    body: (next) => html`
      ${corrections.filter(({ state }) => state !== "withdrawn").map((memory) => memoryCard(memory, { limit: 300 }))}
      ${standing.length > 0 ? nothing : hint("Replaces the wrong memory, retires it, or adds one that was missing.")}
      ${open ? html`<div>${button(standing.length > 0 ? "Correct again" : "Write a correction", next, () => correct(triaged, correctable(triaged)[0], changed))}</div>` : nothing}
    `,
  };
  /** @type {Step} */
  const check = {
    title: "Check",
    done: checked,
    body: (next) => html`
      ${drafts.map((draft) => html`<div class="memory">${longText(draft.prompt, { limit: 300 })}<div class="row spread">${draftBadge(draft)} ${acceptButton(draft, changed)}</div></div>`)}
      ${drafts.length > 0 ? nothing : hint("A question that recall must answer rightly from now on.")}
      <div class="row">
        ${open ? button(drafts.length > 0 ? "Draft another" : "Draft a sample", next && drafts.length === 0, () => writeDraft(report, changed)) : nothing}
        ${checked ? html`<a class="button small" href=${href("feedback/checks")}>Run the checks</a>` : nothing}
      </div>
    `,
  };
  /** @type {Step} */
  const review = {
    title: "Approval",
    done: standing.length > 0 && !held,
    body: (next) => html`
      ${hint(standing.length > 0 && !held ? "The correction was approved." : "Agents get the correction once someone who did not write it has approved it.")}
      ${held && can("reviewer")
        ? html`<div><a class="button ${next ? "primary" : "small"}" href=${href("review", { workarea: held.workarea_id, item: held.artifact_id })}>Go to review</a></div>`
        : nothing}
    `,
  };

  const all = report.state === "not_issue" && standing.length === 0 && drafts.length === 0 ? [verdict] : [verdict, correction, check, review];
  const next = all.find(({ done }) => !done);
  return html`<ol class="feedback-steps plain">
    ${all.map(
      (step, index) => html`<li aria-current=${step === next ? "step" : nothing}>
        <span class="feedback-number ${step.done ? "good" : step === next ? "accent" : "neutral"}" aria-hidden="true">${step.done ? icon("check") : index + 1}</span>
        <div class="stack tight">
          <h3>${step.title}${step.done ? html`<span class="visually-hidden">, done</span>` : nothing}</h3>
          ${step.body(step === next)}
        </div>
      </li>`,
    )}
  </ol>`;
}

/** @param {Api.HumanVerdict} review */
function given({ verdict, by, reviewed_at: at, note }) {
  return html`<p>${STATES[verdict][0]}, said ${userText(by)} ${ago(at)}.</p>
    ${note ? html`<blockquote class="feedback-excerpt">${longText(note)}</blockquote>` : nothing}`;
}

/** @param {Api.Report} report @param {Api.Assessment} verdict @param {() => unknown} changed */
async function judge({ id }, verdict, changed) {
  const judged = await formDialog({
    title: STATES[verdict][0],
    submit: "Record the verdict",
    fields: () => textarea({ label: "Note", name: "note", hint: "Optional. The reporter sees it." }),
    run: (values) => post("/v2/observations/{observation_id}/review", { verdict, note: values.optional("note") }, { observation_id: id }),
  });
  if (!judged) return;
  toast("The verdict is recorded.");
  changed();
}
