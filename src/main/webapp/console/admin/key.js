import { html, nothing } from "lit-html";
import { get } from "../app/api.js";
import { href } from "../app/router.js";
import { copyable } from "../ui/copy.js";
import { ago, words } from "../ui/format.js";
import { facts, pageHeader, panel } from "../ui/layout.js";
import { Loaded } from "../ui/load.js";
import { table } from "../ui/table.js";
import { userText } from "../ui/text.js";
import { afterwards } from "../ui/toast.js";
import { denialLine, grantLine, standing, works } from "./access.js";
import { effectiveAccess } from "./effective-access.js";
import { addDenial, addGrant, liftDenial, liftGrant, revokeKey, rotateKey } from "./key-acts.js";
import { workareaLink } from "./links.js";
import { button, lines } from "./parts.js";

/** @param {Api.Key} key */
function about(key) {
  const { old_token_expires_at: graceEnd } = key;
  const known = facts({
    State: standing(key),
    "Held by": words(key.held_by),
    Roles: key.roles.map(words).join(", "),
    "Default workarea": key.default_workarea_id && workareaLink(key.default_workarea_id),
    "Own held memories": key.recall_own_held && "Recalled",
    "Feedback scopes": key.scopes.map((scope) => scope.replace("observation:", "")).join(", "),
    "Requests a minute": key.requests_per_minute,
    Issued: ago(key.created_at),
    "Old token ends": graceEnd && works({ ...key, expires_at: graceEnd }) && ago(graceEnd),
    History: lines([
      html`<a href=${href("admin/journal", { subject: key.key_id })}>Changes to the key</a>`,
      html`<a href=${href("admin/journal", { actor: key.principal })}>Its principal's acts</a>`,
    ]),
  });
  return panel("About", html`${known} ${copyable(key.key_id, "the key's id")}`);
}

/** @type {import("../app/router.js").Page} */
export default function keyPage({ param }) {
  const back = { href: href("admin/keys"), label: "Keys" };
  const loaded = new Loaded(() => get("/v2/keys/{key_id}", { key_id: param("id") }));
  const access = effectiveAccess(param("id"));

  function refresh() {
    loaded.reload();
    access.reload();
  }

  /** @param {string} label @param {() => Promise<unknown>} ask @param {string} news */
  const change = (label, ask, news) => button(label, () => afterwards(ask(), news, refresh), "small");

  /** @param {Api.Key} key */
  function grants(key) {
    const rows = [
      ...key.grants.map((grant) => ({ what: grantLine(grant), lift: key.grants.length > 1 && (() => liftGrant(key, grant)) })),
      ...key.denials.map((id) => ({ what: denialLine(id), lift: () => liftDenial(key, id) })),
    ];
    return panel(
      "Grants and denials",
      table("Grants and denials", rows, {
        Access: (row) => row.what,
        Actions: ({ lift }) => (lift && !key.revoked_at ? change("Lift", lift, "It is lifted.") : nothing),
      }),
      !key.revoked_at && [change("Add a grant", () => addGrant(key), "The grant is added."), change("Deny a workarea", () => addDenial(key), "The denial is added.")],
    );
  }

  /** @param {Api.Key} key */
  const details = (key) => html`
    ${pageHeader(html`Key of ${userText(key.principal)}`, {
      back,
      actions: !key.revoked_at && [
        button("Rotate", async () => (await rotateKey(key)) && refresh()),
        button("Revoke", () => afterwards(revokeKey(key), "The key is revoked.", refresh)),
      ],
    })}
    <div class="split"><div class="stack">${grants(key)} ${access.view()}</div>${about(key)}</div>
  `;

  return () => html`${loaded.value ? nothing : pageHeader("Key", { back })} ${loaded.view(details)}`;
}
