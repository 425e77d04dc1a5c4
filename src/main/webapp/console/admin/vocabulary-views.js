import { html, nothing } from "lit-html";
import { get } from "../app/api.js";
import { here, href } from "../app/router.js";
import { input } from "../ui/fields.js";
import { words } from "../ui/format.js";
import { badge, emptyState, notice } from "../ui/layout.js";
import { Paged } from "../ui/load.js";
import { memoryCard, memoryHref } from "../ui/memory.js";
import { table } from "../ui/table.js";
import { longText, userText } from "../ui/text.js";
import { button, lines } from "./parts.js";
import { lazyTree } from "./tree.js";

/**
 * @typedef {object} Shelf
 * @property {string} vocabulary its prefix
 * @property {string} [release] the id of the release to show, in place of what is served
 * @property {(term: Api.Term) => unknown} [revise]
 *
 * @typedef {(shelf: Shelf) => import("../app/view.js").View} Tab
 */

const noTerms = () => emptyState("No approved terms", "A writer adds terms. Each is listed here once a reviewer has approved it.");

/** @param {Api.Term} term */
function termName({ label, term_id: id, deprecated, replaced_by: successor }) {
  return html`<span class="strong">${userText(label)}</span> <code class="muted">${userText(id)}</code>
    ${deprecated ? badge(successor ? html`Replaced by ${userText(successor)}` : "Deprecated", "warn") : nothing}`;
}

/** @type {Tab} */
function terms({ vocabulary, release, revise }) {
  let sought = "";
  const listed = new Paged((cursor) =>
    sought ? get("/v2/vocabularies/suggest", { vocabulary, q: sought, limit: 50 }) : get("/v2/vocabularies/{vocabulary}/terms", { vocabulary, release_id: release, cursor }),
  );

  /** @param {string} text */
  function find(text) {
    sought = text.trim();
    listed.reload();
  }

  return () => html`
    ${release ? nothing : html`<div class="filters">${input({ label: "Find a term", type: "search", placeholder: "By label, synonym or name", onChange: find })}</div>`}
    ${listed.view(
      (rows) => table("Terms", rows, {
        Term: (term) => html`${termName(term)} ${term.definition ? html`<div class="small">${longText(term.definition, { limit: 200 })}</div>` : nothing}`,
        Synonyms: (term) => lines(term.synonyms.map(userText)),
        Broader: (term) => lines(term.is_a.map(userText)),
        Actions: (term) => html`<a class="button quiet small" href=${memoryHref(term.artifact_id)}>History</a>
          ${revise && !release ? button("Revise", () => revise(term), "small") : nothing}`,
      }),
      sought ? emptyState("No term matches") : noTerms(),
    )}
  `;
}

/** @type {Tab} */
function hierarchy({ vocabulary }) {
  let cutShort = false;

  /** @param {string} [term] */
  async function beneath(term) {
    const { children, more_children: more } = await get("/v2/vocabularies/{vocabulary}/hierarchy", { vocabulary, term });
    cutShort ||= more;
    return { items: children };
  }

  const topmost = new Paged(() => beneath());
  const tree = lazyTree({ id: (/** @type {Api.Term} */ term) => term.term_id, name: (term) => term.label, row: termName, children: (term) => beneath(term.term_id) });
  return () => html`
    ${topmost.view((rows) => html`<div class="card">${tree.view(rows)}</div>`, noTerms())}
    ${cutShort ? notice("info", "Each level shows its first 200 terms. Find the others under Terms.") : nothing}
  `;
}

/** @type {Tab} */
function mappings({ vocabulary, release }) {
  const listed = new Paged((cursor) => get("/v2/vocabularies/{vocabulary}/mappings", { vocabulary, release_id: release, cursor }));
  return () =>
    listed.view(
      (rows) => table("Mappings", rows, {
        Term: (mapping) => userText(mapping.subject),
        Relation: (mapping) => badge(words(mapping.predicate)),
        "Maps to": (mapping) => userText(mapping.object),
      }),
      emptyState("No approved mappings", "A mapping relates a term to one in another vocabulary."),
    );
}

/** @type {Tab} */
function releases({ vocabulary }) {
  const listed = new Paged((cursor) => get("/v2/vocabularies/{vocabulary}/releases", { vocabulary, cursor }));
  /** @param {Api.Memory} release */
  const card = (release) => memoryCard(release, { aside: html`<a href=${href(here(), { release: release.artifact_id })}>Its terms</a>` });
  return () => listed.view((rows) => rows.map(card), emptyState("No approved releases", "A release pins the terms under one digest, and is reviewed as a diff."));
}

export const TABS = { terms, hierarchy, mappings, releases };
