import { html, nothing } from "lit-html";
import { get, urlOf } from "../app/api.js";
import { href } from "../app/router.js";
import { redraw } from "../app/view.js";
import { count } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { notice, panel } from "../ui/layout.js";
import { Loaded } from "../ui/load.js";
import { button, progress } from "./parts.js";

/** @param {Api.Verification} later @param {Api.Verification} earlier @returns {Api.Verification} */
function joined(later, earlier) {
  return {
    ...earlier,
    through_seq: later.through_seq,
    checkpoints: later.checkpoints + earlier.checkpoints,
    signed_seq: later.signed_seq ?? earlier.signed_seq,
  };
}

/** @param {number} seq */
const numbered = (seq) => seq.toLocaleString("en");

/** Says no more than was checked. @param {Api.Verification} checked */
function finding({ from_seq: from, through_seq: through, checkpoints, signed_seq: signed, fault }) {
  if (fault) return html`<div role="alert">${notice("bad", html`<strong>The journal is broken at event ${numbered(fault.seq)}.</strong> ${fault.detail}`)}</div>`;
  const extent = from === 1 ? `All ${count(through, "event")} match their hashes.` : `Events ${numbered(from)} to ${numbered(through)} match their hashes.`;
  const signatures = signed ? `${count(checkpoints, "signed checkpoint")} checked, the latest at event ${numbered(signed)}.` : "No checkpoint signs them yet.";
  return notice(from === 1 && signed ? "good" : "info", html`<strong>${extent}</strong> ${signatures}
    ${signed && signed < through ? `Not yet signed: the last ${count(through - signed, "event")}.` : nothing}
    ${from > 1 ? `Not checked: the ${count(from - 1, "event")} before.` : nothing}`);
}

/** Checks the newest stretch of the chain at once, and the rest when asked. @param {AbortSignal} signal */
export function verification(signal) {
  const checked = new Loaded(() => get("/v2/journal/verification"));
  let walking = false;

  async function walkBack() {
    walking = true;
    while (checked.value?.next_cursor && !signal.aborted) {
      const later = checked.value;
      await checked.update(async () => joined(later, await get("/v2/journal/verification", { cursor: later.next_cursor })));
    }
    walking = false;
    redraw();
  }

  return () => panel(
    "Verification",
    html`
      <div aria-live="polite" aria-busy=${walking}>${checked.view(finding)}</div>
      ${walking && checked.value ? progress("Checking", checked.value.through_seq - checked.value.from_seq, checked.value.through_seq) : nothing}
      <p class="small muted">
        The server checks its own database. That finds damage and edits, but not a history that was rewritten whole. For that, keep a checkpoint
        elsewhere, and later verify <a href=${href("admin/exports")}>an export</a> against it.
      </p>
    `,
    html`
      <a class="button small" href=${urlOf("/v2/checkpoint")} download="checkpoint.json">${icon("download")} Checkpoint</a>
      ${button(checked.value?.next_cursor ? "Check all events" : "Check again", () => walking || (checked.value?.next_cursor ? walkBack() : checked.reload()), "small")}
    `,
  );
}
