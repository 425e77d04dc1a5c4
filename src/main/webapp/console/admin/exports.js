import { html, nothing } from "lit-html";
import { get, post, urlOf } from "../app/api.js";
import { href } from "../app/router.js";
import { copyable } from "../ui/copy.js";
import { formDialog } from "../ui/dialog.js";
import { select } from "../ui/fields.js";
import { ago, count, words } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { badge, emptyState, notice, pageHeader, panel } from "../ui/layout.js";
import { Loaded } from "../ui/load.js";
import { table } from "../ui/table.js";
import { afterwards } from "../ui/toast.js";
import { workareaName, workareaPicker } from "../ui/workareas.js";
import { addButton, watched } from "./parts.js";

/** @type {Record<Api.ExportKind, string>} */
const KINDS = {
  evidence: "For an auditor: the chain, each change of access, and who wrote, saw and approved each served memory.",
  chain: "Every event, and the signed checkpoints. It holds no text.",
  memories: "The workareas, and every version in any state, held and private ones included.",
};

/** @type {Record<Api.ExportState, import("../ui/layout.js").Tone>} */
const TONES = { running: "info", done: "good", failed: "bad" };

function start() {
  /** @type {Api.ExportKind} */
  let kind = "evidence";
  return formDialog({
    title: "Start an export",
    submit: "Start",
    fields: () => html`
      ${select({
        label: "Kind",
        hint: KINDS[kind],
        options: Object.keys(KINDS).map((name) => [name, words(name)]),
        onChange: (value) => (kind = /** @type {Api.ExportKind} */ (value)),
      })}
      ${kind === "chain" ? nothing : workareaPicker({ label: "Memories of", name: "workarea", none: "The whole tenant" })}
      ${kind === "chain" ? nothing : notice("warn", "The file holds text in the clear. A later erasure does not reach a copy that was downloaded.")}
    `,
    run: (values) => post("/v2/exports", { kind, workarea_id: values.optional("workarea") }),
  });
}

/** The server keeps a week's, and lists them oldest first. */
async function newestFirst() {
  let page = await get("/v2/exports", { limit: 200 });
  const all = [...page.items];
  while (page.next_cursor) {
    page = await get("/v2/exports", { limit: 200, cursor: page.next_cursor });
    all.push(...page.items);
  }
  return all.reverse();
}

/** @param {Api.Export[]} rows */
function exportTable(rows) {
  if (rows.length === 0) return emptyState("No exports in the last seven days", "An export is a signed file that anyone can verify without this server.");
  return table("Exports", rows, {
    Kind: (row) => html`<span class="strong">${words(row.kind)}</span>`,
    Of: (row) => workareaName(row.workarea_id),
    Covers: ({ seq, memories, kind }) => seq && [count(seq, "event"), ...(kind === "chain" ? [] : [count(memories ?? 0, "memory", "memories")])].join(", "),
    Started: (row) => ago(row.created_at),
    Expires: (row) => ago(row.expires_at),
    State: ({ state }) => html`<span role="status">${badge(words(state), TONES[state])}</span>`,
    Actions: ({ state, export_id }) =>
      state === "done" ? html`<a class="button small" download href=${urlOf("/v2/exports/{export_id}/bundle", { export_id })}>${icon("download")} Download</a>` : nothing,
  });
}

/** @type {import("../app/router.js").Page} */
export default function exportsPage({ signal }) {
  const listed = watched(newestFirst, (rows) => rows.some(({ state }) => state === "running"), signal);
  const signingKey = new Loaded(() => get("/v2/signing-key"));
  return () => html`
    ${pageHeader("Exports", {
      lead: "Signed bundles of the journal and the memories, each kept for seven days.",
      actions: addButton("Start an export", () => afterwards(start(), "The export has started.", listed.reload)),
    })}
    ${listed.view(exportTable)}
    ${panel("Verifying a bundle", html`
      <p class="muted">Keep this key as <code>public.pem</code>, where the server's operator cannot change it.</p>
      ${signingKey.view((key) => copyable(key.public_key.trim(), "the public key"))}
      <p class="muted">This needs no server. The checkpoint is one that you saved earlier from <a href=${href("admin/journal")}>the journal</a>.</p>
      ${copyable("heartwood audit verify bundle.jsonl --key public.pem --checkpoint checkpoint.json", "the command")}
    `)}
  `;
}
