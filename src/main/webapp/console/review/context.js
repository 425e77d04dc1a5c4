// What the item would join: the checks, the memories that are like it, and those that it rests on.
import { html, nothing } from "lit-html";
import { count, words } from "../ui/format.js";
import { badge, notice, panel } from "../ui/layout.js";
import { memoryHref, memoryText, stateBadge } from "../ui/memory.js";
import { userText } from "../ui/text.js";
import { workareaName } from "../ui/workareas.js";

const QUOTED = 280;
const NEAR_DUPLICATE = 0.95;
const RECENT = 200;

/** @typedef {import("./item.js").Item} Item */

/**
 * An item is served before the verdicts on those just ahead of it, so the server's list cannot have them.
 * @param {Item} item
 * @param {Item[]} sitting
 */
export function approvedAlike(item, sitting) {
  const listed = new Set([item.memory.supersedes, ...item.served.similar.map((hit) => hit.memory.artifact_id)]);
  return sitting
    .slice(-RECENT)
    .filter((other) => other.verdict?.verdict === "approve" && !listed.has(other.id) && other.resembles(item))
    .slice(-2);
}

/** @param {number} score */
export function likeness(score) {
  return badge(`${Math.round(score * 100)}% alike`, score >= NEAR_DUPLICATE ? "warn" : "neutral");
}

/** @param {Item} item @param {Item[]} sitting */
export function context(item, sitting) {
  return html`<div class="stack review-context">${checks(item)} ${similar(item, sitting)} ${lineage(item)}</div>`;
}

/** @param {Item} item */
export function checkEffects({ served: { checks: effect } }) {
  /** @param {import("../ui/layout.js").Tone} tone @param {string} verb @param {{prompt: string}[]} samples */
  const list = (tone, verb, samples) =>
    samples.length === 0
      ? nothing
      : notice(tone, html`<p class="strong">Approval ${verb} ${count(samples.length, "check")}</p>${samples.map(({ prompt }) => html`<p>${userText(prompt)}</p>`)}`);
  return [list("bad", "breaks", effect.breaks), list("good", "fixes", effect.fixes)];
}

/** @param {Item} item */
function checks(item) {
  const { fixes, breaks, considered, unchecked } = item.served.checks;
  if (considered + unchecked === 0) return nothing;
  return panel(
    "Checks",
    html`
      ${checkEffects(item)}
      ${considered > 0 && fixes.length + breaks.length === 0 ? html`<p class="muted">No change to ${count(considered, "check")}.</p>` : nothing}
      ${unchecked > 0 ? html`<p class="muted">${count(unchecked, "check was", "checks were")} not run for this preview.</p>` : nothing}
    `,
  );
}

/** @param {Item} item @param {Item[]} sitting */
function similar(item, sitting) {
  if (item.memory.retire || !item.isProse) return nothing;
  const cards = [
    ...approvedAlike(item, sitting).map(({ memory }) => neighbour(memory, badge("You just approved this", "warn"))),
    ...item.served.similar.map(({ memory, score }) => neighbour(memory, likeness(score))),
  ];
  return panel("Similar memories", cards.length > 0 ? cards : html`<p class="muted">Nothing like it is served.</p>`);
}

/** @param {Api.Memory} memory @param {unknown} label */
function neighbour(memory, label) {
  return html`<div class="memory">
    ${memoryText(memory, { limit: QUOTED })}
    <div class="row small muted">${label} ${workareaName(memory.workarea_id)} <a class="push" href=${memoryHref(memory.artifact_id)}>Details</a></div>
  </div>`;
}

/** @param {Item} item */
function lineage(item) {
  /** @param {Api.Graph} graph */
  const relatives = ({ memories, links }) =>
    memories
      .filter(({ artifact_id: id }) => id !== item.id && id !== item.memory.supersedes)
      .flatMap((memory) => {
        const link = links.find((each) => each.from_artifact_id === item.id && each.to_artifact_id === memory.artifact_id);
        return link ? [neighbour(memory, [badge(userText(words(link.label))), stateBadge(memory.state)])] : [];
      });
  const declared = item.memory.derives_from;
  const graph = item.lineage.value;
  if (declared.length === 0 && (!graph || relatives(graph).length === 0)) return nothing;
  return panel(
    "Lineage",
    item.lineage.view((loaded) => {
      const hidden = declared.filter((id) => !loaded.memories.some((memory) => memory.artifact_id === id)).length;
      return html`${relatives(loaded)} ${hidden > 0 ? html`<p class="muted">${count(hidden, "source is", "sources are")} not shown.</p>` : nothing}`;
    }),
  );
}
