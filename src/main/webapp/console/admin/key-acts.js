import { html, nothing } from "lit-html";
import { post } from "../app/api.js";
import { me } from "../app/session.js";
import { confirmAct } from "../ui/confirm.js";
import { formDialog } from "../ui/dialog.js";
import { input, select } from "../ui/fields.js";
import { words } from "../ui/format.js";
import { facts, notice } from "../ui/layout.js";
import { userText } from "../ui/text.js";
import { workareaPicker } from "../ui/workareas.js";
import { accessFields, accessLines, accessOf } from "./access.js";
import { DAY, durationOptions, HOUR } from "./durations.js";
import { showOnce } from "./parts.js";

/** @param {Api.Key} key as its issuance or rotation gave it */
function showToken({ token = "", principal, held_by: holder }) {
  const use = holder === "human" ? "signs in to the console with it" : html`sends it in the header <code>Authorization: Bearer</code>`;
  showOnce("The key's token", token, "token", html`<strong>${userText(principal)}</strong> ${use}.`);
}

export async function issueKey() {
  const key = await formDialog({
    title: "Issue a key",
    submit: "Issue",
    wide: true,
    fields: () => html`
      <div class="grid">
        ${input({ label: "Principal", name: "principal", required: true, hint: "Keys with one name are one author, who cannot review their own work." })}
        ${select({ label: "Held by", name: "holder", options: [["agent", "An agent"], ["human", "A person"], ["service", "A service"]] })}
      </div>
      ${accessFields()}
    `,
    run: (values) => post("/v2/keys", { principal: values.text("principal"), held_by: /** @type {Api.HeldBy} */ (values.text("holder")), ...accessOf(values) }),
  });
  if (key) showToken(key);
  return key;
}

/** @param {string} id */
function ownKeyWarning(id) {
  return id === me().key_id ? notice("warn", "You are signed in with this key. Your session ends when its token does.") : nothing;
}

/** @param {Api.Key} key */
export async function rotateKey({ key_id }) {
  const graces = durationOptions([HOUR, DAY, 7 * DAY, 30 * DAY]);
  // A session that ended at once would cover the new token with the sign-in form.
  if (key_id !== me().key_id) graces.unshift(["0", "No time at all"]);
  const key = await formDialog({
    title: "Rotate the key",
    submit: "Rotate",
    fields: () => html`
      <p>The key gets a new token. Its grants and denials stay.</p>
      ${ownKeyWarning(key_id)}
      ${select({ label: "The old token works for", name: "grace", value: HOUR, options: graces })}
      ${input({ label: "New expiry", name: "expires", type: "datetime-local", hint: "Leave it empty to keep the present one." })}
    `,
    run: (values) => post("/v2/keys/{key_id}/rotate", { grace_seconds: values.number("grace"), expires_at: values.instant("expires") }, { key_id }),
  });
  if (key) showToken(key);
  return key;
}

/** @param {Api.Key} key */
export function revokeKey({ key_id }) {
  return confirmAct({
    title: "Revoke the key",
    submit: "Revoke",
    danger: true,
    fields: () => ownKeyWarning(key_id),
    run: (removal) => post("/v2/keys/{key_id}/revoke", removal, { key_id }),
    preview: (key) => html`<p>This key of <strong>${userText(key.principal)}</strong> stops working at its next request, for good. What it wrote stays.</p>`,
  });
}

/** @param {Api.Key} key */
export function addGrant({ key_id, roles }) {
  return formDialog({
    title: "Add a grant",
    submit: "Grant",
    fields: () => html`
      ${select({ label: "Role", name: "role", options: roles.map((role) => [role, words(role)]), hint: "A key's roles never change. For another, issue a new key." })}
      ${workareaPicker({ label: "Workarea", name: "workarea", required: true, hint: "With everything beneath it." })}
      ${workareaPicker({ label: "Except", name: "deny", none: "No exception" })}
    `,
    run: (values) =>
      post(
        "/v2/keys/{key_id}/grants",
        { role: /** @type {Api.Role} */ (values.text("role")), workarea_id: values.text("workarea"), deny: values.list("deny") },
        { key_id },
      ),
  });
}

/** @param {Api.Key} key */
function remaining(key) {
  return facts({ "Its access afterwards": accessLines(key) });
}

/** @param {Api.Key} key @param {Api.Grant} grant */
export function liftGrant({ key_id }, { role, workarea_id }) {
  return confirmAct({
    title: "Lift the grant",
    submit: "Lift",
    run: (removal) => post("/v2/keys/{key_id}/grants/lift", { role, workarea_id, ...removal }, { key_id }),
    preview: remaining,
  });
}

/** @param {Api.Key} key */
export function addDenial({ key_id }) {
  return confirmAct({
    title: "Deny a workarea",
    submit: "Deny",
    fields: () => workareaPicker({ label: "Workarea", name: "workarea", required: true, hint: "It and everything beneath it are closed, whatever the grants." }),
    run: (removal, values) => post("/v2/keys/{key_id}/denials", { workarea_id: values.text("workarea"), ...removal }, { key_id }),
    preview: remaining,
  });
}

/** @param {Api.Key} key @param {string} workarea_id */
export function liftDenial({ key_id }, workarea_id) {
  return confirmAct({
    title: "Lift the denial",
    submit: "Lift",
    run: (removal) => post("/v2/keys/{key_id}/denials/lift", { workarea_id, ...removal }, { key_id }),
    preview: remaining,
  });
}
