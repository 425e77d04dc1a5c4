import { html, nothing } from "lit-html";
import { post } from "../app/api.js";
import { confirmAct } from "../ui/confirm.js";
import { select } from "../ui/fields.js";
import { count } from "../ui/format.js";
import { badge, notice } from "../ui/layout.js";
import { table } from "../ui/table.js";
import { workarea } from "../ui/workareas.js";
import { DAY, durationOptions } from "./durations.js";
import { workareaLink } from "./links.js";
import { muted } from "./parts.js";

/** @typedef {keyof Api.Policy} Field */

/** @type {[string, string][]} */
const SWITCH = [["true", "On"], ["false", "Off"]];

/** @type {Record<Field, {label: string, hint: string, options: (policy: Api.Policy) => [string, string][]}>} */
const FIELDS = {
  approvals: {
    label: "Approvals needed",
    hint: "From different principals.",
    options: () => Array.from({ length: 10 }, (_, index) => [String(index + 1), String(index + 1)]),
  },
  non_human_reviewers: { label: "Agents may review", hint: "Never steering, or a version with findings.", options: () => SWITCH },
  held_expiry_seconds: {
    label: "Held versions expire",
    hint: "An expired version can be reopened.",
    options: (policy) => [["0", "Never"], ...durationOptions([DAY, 7 * DAY, 30 * DAY, 90 * DAY], policy.held_expiry_seconds)],
  },
  vocabulary_mode: {
    label: "Citing terms",
    hint: "Whether memories cite vocabularies.",
    options: () => [["off", "Not allowed"], ["annotate", "Optional"], ["require", "Required"]],
  },
  private: { label: "Private", hint: "Recalled, listed and queued only as the exact target.", options: () => SWITCH },
  shared_down: { label: "Shared down", hint: "Its memories join every recall beneath it.", options: () => SWITCH },
};

const NAMES = /** @type {Field[]} */ (Object.keys(FIELDS));

/** @param {Api.Policy} policy @param {Field} field */
function shown(policy, field) {
  return FIELDS[field].options(policy).find(([value]) => value === String(policy[field]))?.[1];
}

/** @param {Api.Workarea} area @param {Field} field */
function source(area, field) {
  if (field in area.own_policy) return badge("Set here", "accent");
  for (let above = area; field !== "shared_down" && above.parent_id; ) {
    const parent = workarea(above.parent_id);
    if (!parent) return muted("Inherited");
    if (field in parent.own_policy) return html`Inherited from ${workareaLink(parent.workarea_id)}`;
    above = parent;
  }
  return muted("Default");
}

/** @param {Api.Workarea} area */
export function policyTable(area) {
  return table("Policy", NAMES, {
    Setting: (field) => html`${FIELDS[field].label}<div class="small muted">${FIELDS[field].hint}</div>`,
    "In force": (field) => html`<span class="strong">${shown(area.policy, field)}</span>`,
    Source: (field) => source(area, field),
  });
}

/** What a move or a change of policy would do. @param {Api.Workarea} before @param {Api.Reshaped} reshaped */
export function reshapingPreview(before, { workarea: after, workareas, policies_changed: changed, served_memories: served }) {
  const differing = NAMES.filter((field) => before.policy[field] !== after.policy[field]);
  const changes = table("Changes", differing, {
    Setting: (field) => FIELDS[field].label,
    Now: (field) => shown(before.policy, field),
    Afterwards: (field) => html`<span class="strong">${shown(after.policy, field)}</span>`,
  });
  const extent = `The policy in force changes in ${changed} of ${count(workareas, "workarea")}. The subtree serves ${count(served, "memory", "memories")}.`;
  return html`${notice(changed > 0 ? "warn" : "info", extent)} ${differing.length > 0 ? changes : nothing}`;
}

/** @param {Api.Workarea} area @param {Field} field */
function policyField(area, field) {
  const { label, hint, options } = FIELDS[field];
  const parent = area.parent_id ? workarea(area.parent_id) : undefined;
  const inherit = parent ? `Inherit (${shown(parent.policy, field)})` : "Inherit";
  const unset = area.parent_id && field !== "shared_down" ? inherit : "Default";
  return select({ label, hint, name: field, value: String(area.own_policy[field] ?? ""), options: [["", unset], ...options(area.policy)] });
}

/** Only what the person changed, so that another admin's change meanwhile stands. @param {Api.Workarea} area @param {import("../ui/form.js").Values} values */
function changeOf(area, values) {
  const changed = NAMES.filter((field) => values.text(field) !== String(area.own_policy[field] ?? ""));
  /** @param {Field} field @returns {unknown} */
  const chosen = (field) => (field === "vocabulary_mode" ? values.text(field) : JSON.parse(values.text(field)));
  return {
    ...Object.fromEntries(changed.filter((field) => values.text(field)).map((field) => [field, chosen(field)])),
    inherit: changed.filter((field) => !values.text(field)),
  };
}

/** @param {Api.Workarea} area */
export function changePolicy(area) {
  return confirmAct({
    title: "Change the policy",
    submit: "Apply",
    wide: true,
    fields: () => html`<div class="grid">${NAMES.map((field) => policyField(area, field))}</div>`,
    run: (removal, values) => post("/v2/workareas/{workarea_id}/policy", { ...changeOf(area, values), ...removal }, { workarea_id: area.workarea_id }),
    preview: (reshaped) => reshapingPreview(area, reshaped),
  });
}
