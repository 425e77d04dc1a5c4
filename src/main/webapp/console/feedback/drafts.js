import { html, nothing } from "lit-html";
import { get } from "../app/api.js";
import { href } from "../app/router.js";
import { ago } from "../ui/format.js";
import { emptyState, pageHeader } from "../ui/layout.js";
import { Paged } from "../ui/load.js";
import { longText, userText } from "../ui/text.js";
import { workareaName } from "../ui/workareas.js";
import { acceptButton, draftBadge } from "./draft.js";
import { reportHref } from "./report.js";
import { workareaFilter } from "./workarea-filter.js";

/** @type {import("../app/router.js").Page} */
export default function draftsPage({ query }) {
  const drafts = new Paged((cursor) => get("/v2/drafts", { cursor, workarea_id: query("workarea") }));

  /** @param {Api.SampleDraft} draft */
  const card = (draft) => html`<li class="memory">
    <div class="strong">${longText(draft.prompt)}</div>
    ${draft.rubric ? html`<div class="muted">${longText(draft.rubric)}</div>` : nothing}
    <div class="row small muted">
      ${draftBadge(draft)}
      <span>${userText(draft.author)}${draft.workarea_id ? html` in ${workareaName(draft.workarea_id)}` : ", not shared"}, ${ago(draft.created_at)}</span>
      <span class="row push"><a href=${reportHref(draft.report_id)}>Its report</a> ${acceptButton(draft, drafts.reload)}</span>
    </div>
  </li>`;

  return () => html`
    ${pageHeader("Drafts", { lead: "Samples proposed from reports. A draft counts for nothing until a reviewer accepts it." })}
    ${workareaFilter(query("workarea"), drafts.reload)}
    ${drafts.view(
      (items) => html`<ul class="stack tight plain">${items.map(card)}</ul>`,
      emptyState("No drafts", "Draft a sample from a report that is a real issue.", html`<a class="button" href=${href("feedback")}>Go to the inbox</a>`),
    )}
  `;
}
