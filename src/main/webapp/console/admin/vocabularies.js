import { html } from "lit-html";
import { get, post } from "../app/api.js";
import { href, navigate } from "../app/router.js";
import { can, granted } from "../app/session.js";
import { formDialog } from "../ui/dialog.js";
import { input } from "../ui/fields.js";
import { ago } from "../ui/format.js";
import { emptyState, pageHeader } from "../ui/layout.js";
import { Paged } from "../ui/load.js";
import { table } from "../ui/table.js";
import { afterwards } from "../ui/toast.js";
import { forgetWorkareas, workareaPicker } from "../ui/workareas.js";
import { workareaLink } from "./links.js";
import { addButton, nameLink } from "./parts.js";

/** @param {Api.Vocabulary} vocabulary */
function addressOf({ prefix }) {
  return href(`admin/vocabularies/${prefix}`);
}

function create() {
  const created = formDialog({
    title: "New vocabulary",
    submit: "Create",
    fields: () => html`
      ${input({ label: "Prefix", name: "prefix", required: true, placeholder: "PRODUCT", hint: "It starts each term's id, and is permanent." })}
      ${input({ label: "Name", name: "name", hint: "Of its new workarea. The prefix, if you leave it empty." })}
      ${workareaPicker({ label: "Beneath", name: "parent", required: true, value: granted("admin")[0], hint: "Keys cite its terms only if they may read it there." })}
    `,
    run: (values) => post("/v2/vocabularies", { prefix: values.text("prefix"), name: values.optional("name"), parent_id: values.text("parent") }),
  });
  return afterwards(created, "The vocabulary is created.", (vocabulary) => {
    forgetWorkareas();
    navigate(addressOf(vocabulary));
  });
}

/** @type {import("../app/router.js").Page} */
export default function vocabulariesPage() {
  const vocabularies = new Paged((cursor) => get("/v2/vocabularies", { cursor }));
  return () => html`
    ${pageHeader("Vocabularies", {
      lead: "One approved name for each thing. Memories cite terms, and recall filters by them.",
      actions: can("admin") && addButton("New vocabulary", create),
    })}
    ${vocabularies.view(
      (rows) => table("Vocabularies", rows, {
        Vocabulary: (vocabulary) => nameLink(addressOf(vocabulary), vocabulary.name),
        Prefix: ({ prefix }) => html`<code>${prefix}</code>`,
        Workarea: (vocabulary) => workareaLink(vocabulary.workarea_id),
        Created: (vocabulary) => ago(vocabulary.created_at),
      }),
      emptyState("No vocabularies", html`An admin creates one. <code>heartwood vocabularies import</code> fills it from a SKOS file.`),
    )}
  `;
}
