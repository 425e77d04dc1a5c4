import { html, nothing } from "lit-html";
import { get } from "../app/api.js";
import { href } from "../app/router.js";
import { drawNow } from "../app/view.js";
import { ago, count, dateTime } from "../ui/format.js";
import { badge, facts, pageHeader, panel } from "../ui/layout.js";
import { Loaded } from "../ui/load.js";
import { memoryCard, memoryHref } from "../ui/memory.js";
import { longText, userText } from "../ui/text.js";
import { workareaName } from "../ui/workareas.js";
import { correct, correctable } from "./correction.js";
import { reportBadge, reportLine } from "./report.js";
import { reportActions } from "./sharing.js";
import { steps } from "./steps.js";

/** @typedef {Api.Triaged & {drafts: Api.SampleDraft[]}} Case */

/** @type {import("../app/router.js").Page} */
export default function triagePage({ param }) {
  const id = { observation_id: param("id") };
  const loaded = new Loaded(async () => {
    const [triaged, drafts] = await Promise.all([get("/v2/observations/{observation_id}", id), get("/v2/drafts", id)]);
    return { ...triaged, drafts: drafts.items };
  });

  /** The button that had the focus may be gone. An open dialog keeps the focus, since the page behind it is inert. */
  async function advance() {
    await loaded.reload();
    drawNow();
    const next = document.querySelector('[aria-current="step"] .button');
    if (next instanceof HTMLElement) next.focus();
  }

  /** @param {Case} triaged */
  const body = (triaged) => html`
    <div class="feedback-case">
      ${panel("What was reported", said(triaged.report), reportBadge(triaged.report))}
      ${panel("Likely culprits", culprits(triaged, advance))}
      <div class="stack">
        ${panel(triaged.may_triage ? "Triage" : "What became of it", steps(triaged, advance))}
        ${triaged.similar.length > 0 ? panel("Similar reports", triaged.similar.map(({ report }) => reportLine(report))) : nothing}
      </div>
    </div>
  `;

  return () => html`
    ${pageHeader("Report", { back: { href: href("feedback"), label: "Inbox" }, actions: loaded.value && reportActions(loaded.value) })}
    ${loaded.view(body)}
  `;
}

/** @param {Api.Report} report */
function said(report) {
  const excerpts = report.evidence.flatMap(({ evidence_snippet: text, captured_at: at }) => (text ? [{ text, at }] : []));
  return html`
    <div class="feedback-words">${longText(report.user_feedback, { limit: 1000 })}</div>
    ${excerpts.map(
      ({ text, at }) => html`<figure class="stack tight">
        <figcaption class="small muted">From the conversation, ${ago(at)}</figcaption>
        <blockquote class="feedback-excerpt">${longText(text)}</blockquote>
      </figure>`,
    )}
    ${facts({
      Reporter: userText(report.reporter),
      "Shared with": report.workarea_id ? workareaName(report.workarea_id) : "Nobody. Only you can see it.",
      Skill: html`${userText(report.skill_name)}${report.artifact_version === "unknown" ? nothing : html`, version ${userText(report.artifact_version)}`}`,
      Reported: report.occurrences > 1 ? `${count(report.occurrences, "time")} since ${dateTime(report.first_seen)}` : dateTime(report.first_seen),
    })}
    <details class="small muted">
      <summary>Evidence hashes</summary>
      ${report.evidence.map(({ payload_hash: hash }) => html`<p><code>${hash}</code></p>`)}
    </details>
  `;
}

/** @param {Case} triaged @param {() => unknown} changed */
function culprits(triaged, changed) {
  if (triaged.suspects.length === 0) {
    return html`<p class="muted">The report names no memory, and recall finds none for its words. The answer may have lacked a memory.</p>`;
  }
  const open = triaged.may_triage && triaged.report.state === "real_issue" ? correctable(triaged) : [];
  /** @param {Api.Suspect} suspect */
  const card = ({ memory, cited, score }) => {
    const footer = html`<div class="row tight">
      ${cited ? badge("Used in the answer", "accent") : nothing} ${score === undefined ? nothing : badge(`Recall score ${score.toFixed(2)}`)}
      <span class="row push">
        <a class="small" href=${memoryHref(memory.artifact_id)}>Details</a>
        ${open.includes(memory) ? html`<button class="button small" @click=${() => correct(triaged, memory, changed)}>Correct this</button>` : nothing}
      </span>
    </div>`;
    return html`<li>${memoryCard(memory, { limit: 300, footer, link: false })}</li>`;
  };
  return html`<ol class="stack tight plain">${triaged.suspects.map(card)}</ol>`;
}
