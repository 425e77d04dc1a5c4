import { html, nothing } from "lit-html";
import { post } from "../app/api.js";
import { can } from "../app/session.js";
import { formDialog } from "../ui/dialog.js";
import { input } from "../ui/fields.js";
import { badge } from "../ui/layout.js";
import { longText } from "../ui/text.js";
import { toast } from "../ui/toast.js";
import { promptFields, sampleDialog } from "./sample-dialog.js";

/** @type {Record<Api.DraftState, [label: string, tone: import("../ui/layout.js").Tone]>} */
const STATES = {
  acceptable: ["Ready to accept", "warn"],
  unreviewed: ["Awaits a verdict", "neutral"],
  reversed: ["Verdict reversed", "neutral"],
  accepted: ["Accepted", "good"],
};

/** @param {Api.SampleDraft} draft */
export function draftBadge({ state }) {
  return badge(...STATES[state]);
}

/** @param {Api.SampleDraft} draft @param {() => unknown} changed */
export function acceptButton(draft, changed) {
  return mayAccept(draft) ? html`<button class="button small" @click=${() => accept(draft, changed)}>Accept</button>` : nothing;
}

/** @param {Api.SampleDraft} draft */
function mayAccept({ state }) {
  return state === "acceptable" && can("reviewer");
}

/** A reviewer goes straight on to accepting it. @param {Api.Report} report @param {() => unknown} changed */
export async function writeDraft({ id, evidence }, changed) {
  const excerpt = evidence.findLast((capture) => capture.evidence_snippet)?.evidence_snippet;
  const draft = await formDialog({
    title: "Draft a sample",
    submit: "Save the draft",
    wide: true,
    fields: () => html`
      ${excerpt ? html`<blockquote class="feedback-excerpt">${longText(excerpt)}</blockquote>` : nothing} ${promptFields({})}
      ${input({ label: "Name", name: "name", placeholder: "refund-window", hint: "Optional. Check results show it." })}
    `,
    run: (values) =>
      post("/v2/drafts", { observation_id: id, prompt: values.text("prompt"), rubric: values.optional("rubric"), sample_id: values.optional("name") }),
  });
  if (!draft) return;
  changed();
  if (mayAccept(draft)) await accept(draft, changed);
}

/** @param {Api.SampleDraft} draft @param {() => unknown} changed */
async function accept(draft, changed) {
  const sample = await sampleDialog({
    title: "Accept the draft",
    submit: "Accept as a sample",
    start: draft,
    run: (acceptance) => post("/v2/drafts/{draft_id}/accept", acceptance, { draft_id: draft.id }),
  });
  if (!sample) return;
  toast("The draft is a sample now.");
  changed();
}
