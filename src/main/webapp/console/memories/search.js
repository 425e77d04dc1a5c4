import { html, nothing } from "lit-html";
import { get, post } from "../app/api.js";
import { setQuery } from "../app/router.js";
import { can, me } from "../app/session.js";
import { input, select } from "../ui/fields.js";
import { count } from "../ui/format.js";
import { badge, emptyState, pageHeader } from "../ui/layout.js";
import { Loaded } from "../ui/load.js";
import { memoryCard } from "../ui/memory.js";
import { userText, visible } from "../ui/text.js";
import { workareaPicker } from "../ui/workareas.js";

const SHORTEST_STEM = 4;

/** @type {import("../app/router.js").Page} */
export default function searchPage({ query }) {
  const keys = can("admin") ? new Loaded(() => someKeys(query("key"))) : undefined;
  const target = () => query("workarea") ?? homeOf(me());
  const answer = new Loaded(async () => {
    const question = query("q");
    if (!question) return null;
    const [k, tag] = [query("k"), query("tag")];
    const request = { query: question, k: k ? Number(k) : undefined, tags: tag ? [tag] : undefined };
    return post("/v2/workareas/{workarea_id}/recall", request, { workarea_id: target(), as_key: query("key") });
  });

  /** @param {import("../app/router.js").Query} changes */
  function search(changes) {
    setQuery(changes);
    answer.reload();
  }

  /** @param {Event} event */
  function onSubmit(event) {
    event.preventDefault();
    answer.reload();
  }

  /** A field that the address keeps. @param {string} label @param {string} name */
  const kept = (label, name) => ({ label, value: query(name), onChange: (/** @type {string} */ value) => setQuery({ [name]: value.trim() }) });

  /** @param {Api.Key[]} items */
  function keyPicker(items) {
    const usable = items.filter((key) => key.key_id === query("key") || (!key.revoked_at && key.key_id !== me().key_id));
    /** @param {Api.Key} key */
    const name = (key) => {
      const namesakes = usable.filter(({ principal }) => principal === key.principal).length > 1;
      return `${visible(key.principal)} (${key.held_by}${namesakes ? `, ${key.key_id.slice(0, 8)}` : ""})`;
    };
    return select({
      label: "Search as",
      value: query("key"),
      options: [["", "Myself"], ...usable.map((key) => /** @type {const} */ ([key.key_id, name(key)]))],
      onChange: (id) => search({ key: id, workarea: homeOf(usable.find((key) => key.key_id === id) ?? me()) }),
    });
  }

  return () => html`
    ${pageHeader("Search", { lead: "Ask what an agent would ask. This is the ranking that it gets, with why each memory matched." })}
    <form class="card stack" role="search" @submit=${onSubmit}>
      <div class="filters">
        ${input({ ...kept("Question", "q"), type: "search", required: true, placeholder: "Can I get my money back?" })}
        <button class="button primary" aria-busy=${answer.loading}>Search</button>
      </div>
      <div class="filters">
        ${keys?.view(keyPicker)}
        ${workareaPicker({ label: "Workarea", value: target(), onChange: (workarea) => search({ workarea }) })}
        ${input({ ...kept("Tag", "tag"), placeholder: "Any" })}
        ${input({ ...kept("Most hits", "k"), type: "number", min: 1, max: 100, placeholder: "8" })}
      </div>
    </form>
    ${answer.view((found) => (found ? results(found) : nothing))}
  `;
}

/** The first page of keys, and the one that the address names wherever it is. @param {string | undefined} named */
async function someKeys(named) {
  const { items } = await get("/v2/keys", { limit: 200 });
  return !named || items.some((key) => key.key_id === named) ? items : [await get("/v2/keys/{key_id}", { key_id: named }), ...items];
}

/** Where a key recalls when it names no workarea. @param {Api.Identity | Api.Key} holder */
function homeOf(holder) {
  return holder.default_workarea_id ?? holder.grants[0]?.workarea_id ?? "";
}

/** @param {Api.Explained} found */
function results({ steering, hits }) {
  return html`
    ${steering.length > 0
      ? html`<section class="stack tight"><h2>Steering, sent with every answer</h2>${steering.map((memory) => memoryCard(memory))}</section>`
      : nothing}
    <section class="stack tight">
      <h2 aria-live="polite">${count(hits.length, "hit")}</h2>
      ${hits.length > 0
        ? html`<ol class="stack tight plain">${hits.map(hitCard)}</ol>`
        : emptyState("Recall returns nothing", "No memory that is served here is near this question.")}
    </section>
  `;
}

/** @param {Api.ExplainedHit} hit @param {number} index */
function hitCard({ memory, score, why }, index) {
  const footer = html`<div class="row tight small" role="group" aria-label="Why it matched">
    ${badge(`#${index + 1}, score ${score.toFixed(2)}`, "accent")}
    ${why.similarity === undefined ? nothing : badge(`Meaning ${why.similarity.toFixed(2)}`)}
    ${why.words.length > 0 ? badge(html`Words: ${userText(why.words.join(", "))}${why.word_score ? ` (${why.word_score.toFixed(2)})` : ""}`) : nothing}
    ${why.by_thread ? badge("Next to a match in its thread") : nothing}
    ${why.boost > 0 ? badge(`Speaker or time +${why.boost.toFixed(2)}`) : nothing}
  </div>`;
  return html`<li>${memoryCard(memory, { marks: matches(memory.text, why.words), footer })}</li>`;
}

/**
 * The server names the question's words but not where they stand, so their forms are found by a common start.
 * @param {string} text
 * @param {string[]} matched
 * @returns {import("../ui/text.js").Mark[]}
 */
function matches(text, matched) {
  /** @param {string} a @param {string} b */
  const alike = (a, b) => a === b || (Math.min(a.length, b.length) >= SHORTEST_STEM && (a.startsWith(b) || b.startsWith(a)));
  return [...text.slice(0, 5000).matchAll(/[\p{L}\p{N}]+/gu)]
    .filter(([word]) => matched.some((asked) => alike(word.toLowerCase(), asked.toLowerCase())))
    .map(({ 0: word, index }) => ({ kind: "match", start: index, end: index + word.length }));
}
