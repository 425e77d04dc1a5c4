import { html } from "lit-html";
import { checkbox, input } from "../ui/fields.js";
import { ago, words } from "../ui/format.js";
import { badge } from "../ui/layout.js";
import { workareaName, workareaPicker } from "../ui/workareas.js";
import { lines, moreOptions, muted } from "./parts.js";

/** @type {Partial<Record<Api.Role, string>>} */
const ROLES = {
  reader: "Recalls and reads approved memories.",
  writer: "Also submits memories, which wait for review.",
  reviewer: "Judges what others wrote.",
  admin: "Administers its subtree. Never for an agent.",
};

/** @type {Api.Scope[]} */
const SCOPES = ["observation:capture", "observation:read", "observation:review", "observation:draft"];

/** What a key and a binding both carry. */
export function accessFields() {
  return html`
    <fieldset>
      <legend class="small">Roles</legend>
      <div class="grid tight">${Object.entries(ROLES).map(([role, hint]) => checkbox({ label: words(role), name: "role", value: role, hint }))}</div>
    </fieldset>
    <div class="grid">
      ${workareaPicker({ label: "Default workarea", name: "default", none: "None", hint: "Where it remembers and recalls unless it names another." })}
      ${workareaPicker({ label: "Roles hold in", name: "granted", none: "The default workarea, or else the root", hint: "With everything beneath it." })}
    </div>
    ${moreOptions(html`
      <div class="grid">
        ${input({ label: "Expires", name: "expires", type: "datetime-local" })}
        ${input({ label: "Requests a minute", name: "rate", type: "number", min: 1, placeholder: "The server's limit" })}
      </div>
      ${checkbox({ label: "Recalls its own held memories", name: "own-held" })}
      <fieldset>
        <legend class="small">Feedback scopes</legend>
        <div class="grid tight">${SCOPES.map((scope) => checkbox({ label: scope, name: "scope", value: scope }))}</div>
        <p class="small muted">With none chosen, a writer holds all four, and other roles none.</p>
      </fieldset>
    `)}
  `;
}

/** @param {import("../ui/form.js").Values} values of `accessFields` */
export function accessOf(values) {
  const roles = /** @type {Api.Role[]} */ (values.all("role"));
  const subtree = values.optional("granted");
  const scopes = SCOPES.filter((scope) => values.all("scope").includes(scope));
  return {
    roles,
    default_workarea_id: values.optional("default"),
    grants: subtree ? roles.map((role) => ({ role, workarea_id: subtree })) : undefined,
    scopes: scopes.length > 0 ? scopes : undefined,
    recall_own_held: values.checked("own-held"),
    expires_at: values.instant("expires"),
    requests_per_minute: values.number("rate"),
  };
}

/** @param {Api.Grant} grant */
export function grantLine({ role, workarea_id: id, deny = [] }) {
  return html`${words(role)} ${muted("in")} ${workareaName(id)}${deny.map((closed) => html`${muted(", less")} ${workareaName(closed)}`)}`;
}

/** @param {string} id */
export function denialLine(id) {
  return html`${badge("Denied", "bad")} ${workareaName(id)}`;
}

/** @param {{grants: Api.Grant[], denials: string[]}} holder */
export function accessLines({ grants, denials }) {
  return lines([...grants.map(grantLine), ...denials.map(denialLine)]);
}

/** @typedef {{expires_at?: string, revoked_at?: string, lifted_at?: string}} Standing */

/** @param {Standing} holder */
export function works({ expires_at: expiry, revoked_at: revoked, lifted_at: lifted }) {
  return !revoked && !lifted && !(expiry && Date.parse(expiry) <= Date.now());
}

/** @param {Standing} holder */
export function standing(holder) {
  if (holder.revoked_at || holder.lifted_at) return badge(holder.revoked_at ? "Revoked" : "Lifted");
  if (!works(holder)) return badge("Expired", "bad");
  return holder.expires_at ? badge(html`Expires ${ago(holder.expires_at)}`, "warn") : badge("Active", "good");
}
