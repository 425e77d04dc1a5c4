import { html } from "lit-html";
import { href } from "../app/router.js";
import { useStyles } from "../app/view.js";
import { gist } from "../memories/gist.js";
import { ago, count } from "../ui/format.js";
import { badge } from "../ui/layout.js";
import { userText, visible } from "../ui/text.js";
import { workareaName } from "../ui/workareas.js";

await useStyles(import.meta.resolve("./feedback.css"));

/** @type {Record<Api.ReportState, [label: string, tone: import("../ui/layout.js").Tone]>} */
export const STATES = {
  open: ["Open", "warn"],
  needs_more_context: ["Needs more context", "info"],
  real_issue: ["Real issue", "bad"],
  not_issue: ["Not an issue", "neutral"],
};

/** @param {string} id */
export function reportHref(id) {
  return href(`feedback/${id}`);
}

/** @param {Api.Report} report */
export function reportBadge({ state }) {
  return badge(...STATES[state]);
}

/** @param {Api.Report} report */
export function reportLine(report) {
  return html`<div class="stack tight">
    <a class="feedback-gist" href=${reportHref(report.id)} dir="auto">${visible(gist(report.user_feedback, 240))}</a>
    <div class="row small muted">
      ${reportBadge(report)} ${badge(userText(report.skill_name))}
      <span>
        ${userText(report.reporter)}${report.workarea_id ? html` in ${workareaName(report.workarea_id)}` : ", not shared"},
        ${ago(report.last_seen)}${report.occurrences > 1 ? `, ${count(report.occurrences, "time")}` : ""}
      </span>
    </div>
  </div>`;
}
