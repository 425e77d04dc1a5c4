import { html } from "lit-html";
import { get } from "../app/api.js";
import { href, setQuery } from "../app/router.js";
import { can } from "../app/session.js";
import { checkbox, input, select } from "../ui/fields.js";
import { words } from "../ui/format.js";
import { emptyState, pageHeader } from "../ui/layout.js";
import { Paged } from "../ui/load.js";
import { memoryCard } from "../ui/memory.js";
import { userText } from "../ui/text.js";
import { workareaPicker } from "../ui/workareas.js";

/** @type {Api.State[]} */
const STATES = ["promoted", "held", "superseded", "demoted", "rejected", "expired", "withdrawn"];
/** @type {Api.Kind[]} */
const KINDS = ["memory", "derived_fact", "steering", "term", "mapping", "release", "dataset"];
const FILTERS = ["workarea", "state", "kind", "tag", "claim", "since", "until", "own"];

/** @type {import("../app/router.js").Page} */
export default function browsePage({ query }) {
  /** @param {string} name @param {string} time */
  const dayAt = (name, time) => query(name) && (new Date(`${query(name)}T${time}`).toJSON() ?? query(name));
  const memories = new Paged((cursor) => {
    const tag = query("tag");
    return get("/v2/memories", {
      cursor,
      workarea_id: query("workarea"),
      state: STATES.find((state) => state === query("state")),
      kind: KINDS.find((kind) => kind === query("kind")),
      tag: tag ? [tag] : undefined,
      claim_key: query("claim"),
      since: dayAt("since", "00:00"),
      until: dayAt("until", "23:59:59.999"),
      own: query("own") ? true : undefined,
    });
  });
  const startsOpen = ["claim", "since", "until", "own"].some(query);

  /** @param {string} name @param {string} value */
  function choose(name, value) {
    setQuery({ [name]: value.trim() });
    memories.reload();
  }

  /** @param {string} label @param {string} name */
  const filter = (label, name) => ({ label, value: query(name), onChange: (/** @type {string} */ value) => choose(name, value) });

  /** @param {string} none @param {string[]} names @returns {[string, string][]} */
  const options = (none, names) => [["", none], ...names.map((name) => /** @type {[string, string]} */ ([name, words(name)]))];

  const empty = () =>
    FILTERS.some(query)
      ? emptyState("No memory matches", "You see only what your roles allow.", html`<a class="button" href=${href("memories")}>Clear the filters</a>`)
      : emptyState("Nothing is served yet", "A memory appears here once someone other than its author has approved it.");

  /** @param {Api.Memory} memory */
  const card = (memory) => memoryCard(memory, { limit: 300, aside: memory.tags.slice(0, 4).map((tag) => html`<span>#${userText(tag)}</span>`) });

  return () => html`
    ${pageHeader("Memories", {
      lead: "What agents are served, newest first.",
      actions: html`<a class="button" href=${href("memories/search", { workarea: query("workarea") })}>Search as an agent would</a>`,
    })}
    <div class="filters">
      ${workareaPicker({ ...filter("Workarea", "workarea"), none: "All" })}
      ${select({ ...filter("State", "state"), options: options(query("own") ? "Any" : "Served now", STATES) })}
      ${select({ ...filter("Kind", "kind"), options: options("Any", KINDS) })}
      ${input({ ...filter("Tag", "tag"), placeholder: "Any" })}
    </div>
    <details ?open=${startsOpen}>
      <summary class="muted">More filters</summary>
      <div class="filters">
        ${input(filter("Claim key", "claim"))}
        ${input({ ...filter("From", "since"), type: "date" })}
        ${input({ ...filter("To", "until"), type: "date" })}
        ${can("writer", "reviewer") ? checkbox({ label: "Only mine", checked: Boolean(query("own")), onChange: (own) => choose("own", own ? "1" : "") }) : ""}
      </div>
    </details>
    ${memories.view((items) => html`<div class="stack tight">${items.map(card)}</div>`, empty())}
  `;
}
