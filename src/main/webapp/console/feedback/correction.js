import { html, nothing } from "lit-html";
import { post } from "../app/api.js";
import { me } from "../app/session.js";
import { comparison } from "../memories/comparison.js";
import { gist } from "../memories/gist.js";
import { formDialog } from "../ui/dialog.js";
import { checkbox, input, select, textarea } from "../ui/fields.js";
import { notice, segmented } from "../ui/layout.js";
import { Loaded } from "../ui/load.js";
import { visible } from "../ui/text.js";
import { toast } from "../ui/toast.js";
import { workareaPicker } from "../ui/workareas.js";

/** The suspects that the server lets a correction replace. @param {Api.Triaged} triaged */
export function correctable({ suspects, report }) {
  return suspects
    .map(({ memory }) => memory)
    .filter(({ state, author, retire, simulation_id: simulation }) => !simulation && !retire && (state === "promoted" || (state === "held" && author === report.reporter)));
}

/**
 * @param {Api.Triaged} triaged
 * @param {Api.Memory | undefined} culprit the memory to start from, or none for a new one
 * @param {() => unknown} changed
 */
export async function correct(triaged, culprit, changed) {
  const { report } = triaged;
  const candidates = correctable(triaged);
  const home = report.workarea_id ?? me().default_workarea_id;
  let wrong = culprit;
  /** @type {"reported" | "edited" | "retired"} */
  let wording = "reported";
  let edit = report.user_feedback;
  let workarea = home;
  /** @type {string[]} */
  let terms = [];
  let anyway = false;

  /** @returns {Api.NewCorrection} */
  const request = () => ({
    ...(wrong ? { supersedes: wrong.artifact_id } : { workarea_id: workarea, terms }),
    ...(wording === "retired" ? { retire: true } : { text: wording === "edited" ? edit : undefined }),
  });
  /** @param {Api.NewCorrection} options */
  const send = (options) => post("/v2/observations/{observation_id}/correct", { ...request(), ...options }, { observation_id: report.id });
  const dryRun = new Loaded(() => send({ dry_run: true }));

  /** @param {Event & {target: HTMLTextAreaElement}} event */
  function onEdit({ target }) {
    const differed = edit.trim() !== report.user_feedback;
    edit = target.value;
    // Who may approve depends only on whether the words are the reporter's.
    if (dryRun.error || differed !== (edit.trim() !== report.user_feedback)) dryRun.reload();
  }

  /** @param {string} id */
  function chooseMemory(id) {
    wrong = candidates.find((memory) => memory.artifact_id === id);
    if (!wrong && wording === "retired") wording = "reported";
    dryRun.reload();
  }

  function fields() {
    /** @type {[typeof wording, string][]} */
    const wordings = [["reported", "The reporter's words"], ["edited", "Edit them"]];
    if (wrong?.state === "promoted") wordings.push(["retired", "Retire the memory"]);
    const text = { reported: report.user_feedback, edited: edit, retired: "" }[wording];
    return html`
      ${select({
        label: "What is wrong",
        value: culprit?.artifact_id,
        options: [...candidates.map((memory) => /** @type {const} */ ([memory.artifact_id, visible(gist(memory.text, 90))])), ["", "A memory is missing"]],
        onChange: chooseMemory,
      })}
      ${wrong
        ? nothing
        : html`<div class="grid">
            ${workareaPicker({ label: "Workarea", value: workarea, required: true, onChange: (id) => ((workarea = id), dryRun.reload()) })}
            ${input({ label: "Terms", value: terms.join(", "), placeholder: "None", onChange: (list) => ((terms = list.match(/[^\s,]+/g) ?? []), dryRun.reload()) })}
          </div>`}
      ${segmented("Wording", wordings, wording, (chosen) => ((wording = chosen), dryRun.reload()))}
      ${wording === "edited" ? html`<div @input=${onEdit}>${textarea({ label: "Corrected text", value: edit, required: true })}</div>` : nothing}
      <div class="stack tight"><h3>What agents will get</h3><div class="memory">${comparison(wrong?.text ?? "", text)}</div></div>
      <div class="stack" aria-live="polite">${dryRun.view(outlook)}</div>
      ${strands(dryRun.value) ? checkbox({ label: "Submit it anyway, to wait for another reviewer", checked: anyway, onChange: (on) => (anyway = on) }) : nothing}
    `;
  }

  const submitted = await formDialog({
    title: "Correct a memory",
    submit: "Submit for review",
    wide: true,
    fields,
    ready: () => anyway || !strands(dryRun.value),
    run: () => send({ accept_no_reviewer: anyway }),
  });
  if (!submitted) return;
  toast("The correction awaits review.");
  changed();
}

/** Whether the triager's edit leaves nobody to approve it. @param {Api.Correction | undefined} correction */
function strands(correction) {
  return correction?.reviewable === false && correction.authors.length > 1;
}

/** @param {Api.Correction} correction */
function outlook(correction) {
  if (strands(correction)) {
    return notice("warn", "This makes you an author, and no eligible reviewer would remain. Use the reporter's words, or ask an admin to add a reviewer.");
  }
  if (!correction.reviewable) return notice("warn", "Too few reviewers could approve this. It will wait until an admin adds one.");
  const mine = correction.authors.includes(me().principal);
  return notice("info", mine ? "You are an author of this, so another reviewer must approve it." : "The reporter is its author, so you may approve it.");
}
