import { html } from "lit-html";
import { get, post } from "../app/api.js";
import { me } from "../app/session.js";
import { formDialog } from "../ui/dialog.js";
import { ago, bytes, words } from "../ui/format.js";
import { notice, pageHeader, panel } from "../ui/layout.js";
import { Loaded } from "../ui/load.js";
import { table } from "../ui/table.js";
import { afterwards } from "../ui/toast.js";
import { noticesPanel } from "./notices.js";
import { button, watched } from "./parts.js";

function rotate() {
  return formDialog({
    title: "Rotate the tenant's key",
    submit: "Rotate",
    fields: () => html`<p>Every record is wrapped again with a new key, and the old key is then destroyed. The tenant stays in service meanwhile.</p>`,
    run: () => post("/v2/tenant-key/rotate", undefined),
  });
}

/** @param {Api.TenantKey} key */
function rotation({ rotating_since: since }) {
  return since ? notice("info", html`Records are being wrapped with the new key. This began ${ago(since)}.`) : html`<p>No rotation is under way.</p>`;
}

/** @param {Api.QuotaList} quotas */
function quotaTable({ items }) {
  /** @param {Api.Usage} usage @param {number} amount */
  const shown = ({ quota }, amount) => (quota === "attachment_bytes" ? bytes(amount) : amount.toLocaleString("en"));
  return table("Quotas", items, {
    Quota: ({ quota }) => (quota === "attachment_bytes" ? "Attachments" : words(quota)),
    Used: (usage) => shown(usage, usage.used),
    Limit: (usage) => shown(usage, usage.limit),
  });
}

/** @type {import("../app/router.js").Page} */
export default function settingsPage({ signal }) {
  const notices = noticesPanel();
  const tenantKey = watched(() => get("/v2/tenant-key"), (key) => key.rotating, signal);
  const quotas = new Loaded(() => get("/v2/tenants/{tenant_id}/quotas", { tenant_id: me().tenant_id ?? "" }));
  return () => html`
    ${pageHeader("Settings", { lead: "For the whole tenant. Each change is journalled." })}
    ${notices()}
    ${panel(
      "Encryption key",
      html`
        <p class="muted">Rotating it is the first step in making the remains of erased records in old backups unreadable.</p>
        <div aria-live="polite">${tenantKey.view(rotation)}</div>
      `,
      tenantKey.value?.rotating === false && button("Rotate", () => afterwards(rotate(), "The rotation has started.", tenantKey.reload), "small"),
    )}
    ${panel("Quotas", html`<p class="muted">The server's operator sets these.</p> ${quotas.view(quotaTable)}`)}
  `;
}
