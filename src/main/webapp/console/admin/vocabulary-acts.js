import { html } from "lit-html";
import { post } from "../app/api.js";
import { formDialog } from "../ui/dialog.js";
import { checkbox, input, select, textarea } from "../ui/fields.js";
import { words } from "../ui/format.js";
import { facts } from "../ui/layout.js";
import { userText } from "../ui/text.js";
import { moreOptions } from "./parts.js";

/** @type {Api.Mapping["predicate"][]} */
const PREDICATES = ["exact_match", "close_match", "broad_match", "narrow_match", "related_match"];

/** @param {string} vocabulary @param {Api.Term} [term] the one to replace */
export function defineTerm(vocabulary, term) {
  return formDialog({
    title: term ? "Revise the term" : "Add a term",
    submit: "Submit for review",
    wide: true,
    fields: () => html`
      <div class="grid">
        ${term ? facts({ Term: userText(term.term_id) }) : input({ label: "Name", name: "name", required: true, hint: `Its id will be ${vocabulary}:name.` })}
        ${input({ label: "Label", name: "label", required: true, value: term?.label })}
      </div>
      ${textarea({ label: "Definition", name: "definition", value: term?.definition })}
      <div class="grid">
        ${textarea({ label: "Synonyms", name: "synonyms", value: term?.synonyms.join("\n"), hint: "One a line." })}
        ${input({ label: "Broader terms", name: "broader", value: term?.is_a.join(", "), hint: "Their names, with commas between." })}
      </div>
      ${moreOptions(html`
        ${checkbox({ label: "Deprecated", name: "deprecated", checked: term?.deprecated, hint: "It cannot be cited anew." })}
        <div class="grid">
          ${input({ label: "Replaced by", name: "successor", value: term?.replaced_by })} ${input({ label: "IRI", name: "iri", value: term?.iri })}
        </div>
      `)}
    `,
    run: (values) =>
      post(
        "/v2/vocabularies/{vocabulary}/terms",
        {
          name: term?.term_id ?? values.text("name"),
          label: values.text("label"),
          definition: values.optional("definition"),
          synonyms: values.text("synonyms").split(/\s*\n\s*/).filter(Boolean),
          is_a: values.list("broader"),
          deprecated: values.checked("deprecated"),
          replaced_by: values.optional("successor"),
          iri: values.optional("iri"),
        },
        { vocabulary },
      ),
  });
}

/** @param {string} vocabulary */
export function addMapping(vocabulary) {
  return formDialog({
    title: "Add a mapping",
    submit: "Submit for review",
    fields: () => html`
      ${input({ label: "Term", name: "subject", required: true, hint: "The name of a term of this vocabulary." })}
      ${select({ label: "Relation", name: "predicate", options: PREDICATES.map((predicate) => [predicate, words(predicate)]) })}
      ${input({ label: "Maps to", name: "object", required: true, hint: "Another vocabulary's term, as PREFIX:name, or an IRI." })}
    `,
    run(values) {
      const predicate = /** @type {Api.Mapping["predicate"]} */ (values.text("predicate"));
      return post("/v2/vocabularies/{vocabulary}/mappings", { subject: values.text("subject"), predicate, object: values.text("object") }, { vocabulary });
    },
  });
}

/** @param {string} vocabulary */
export function makeRelease(vocabulary) {
  return formDialog({
    title: "Make a release",
    submit: "Submit for review",
    fields: () => input({ label: "Label", name: "label", required: true, placeholder: "2027.1", hint: "A release pins the terms and mappings that are served now." }),
    run: (values) => post("/v2/vocabularies/{vocabulary}/releases", { label: values.text("label") }, { vocabulary }),
  });
}
