import { html, nothing } from "lit-html";
import { count } from "../ui/format.js";
import { keyButton, showHelp } from "./keys.js";
import { canUndo } from "./outbox.js";

/** The verdicts and their keys, always in reach. @param {import("./sitting.js").Sitting} sitting */
export function bar(sitting) {
  const { listing, list, queue, chosen, approvable } = sitting;
  /** @param {string} verb @param {unknown[]} items */
  const label = (verb, items) => (listing ? `${verb} ${items.length}` : verb);
  return html`<div class="review-bar" role="group" aria-label="Verdict">
    ${keyButton(label("Approve", approvable), "A", sitting.approve, { style: "primary", disabled: approvable.length === 0 })}
    ${keyButton(label("Reject", chosen), "R", sitting.reject, { disabled: chosen.length === 0 })}
    ${listing
      ? html`${keyButton(`Select the ${list.seen.length} seen`, "S", list.selectSeen, { style: "quiet", disabled: list.seen.length === 0 })}
        <button type="button" class="button quiet" ?disabled=${list.rows.length === 0} @click=${sitting.skip}>Skip these</button>`
      : html`${keyButton("Skip", "J", sitting.skip, { style: "quiet", disabled: chosen.length === 0 })}
        ${keyButton("Back", "K", sitting.back, { style: "quiet", disabled: queue.skipped.length === 0 })}`}
    <p class="review-latest small muted" role="status">${latest(sitting.latest)}</p>
    ${canUndo() ? keyButton("Undo", "U", sitting.undo) : nothing}
    ${keyButton("Keys", "?", showHelp, { style: "quiet review-help" })}
  </div>`;
}

/** @param {import("./item.js").Item[]} items */
function latest(items) {
  const given = items.filter((item) => item.verdict);
  if (!given[0]) return nothing;
  const { state, verdict, outcome, opening } = given[0];
  const [doing, done] = verdict?.verdict === "approve" ? ["Approving", "Approved"] : ["Rejecting", "Rejected"];
  const missing = given.length === 1 && outcome?.approvals_missing ? ` (${count(outcome.approvals_missing, "more approval")} needed)` : "";
  const what = given.length > 1 ? count(given.length, "item") : opening;
  return html`<span class="strong">${state === "done" ? done : doing}${missing}</span> <bdi>${what}</bdi>`;
}
