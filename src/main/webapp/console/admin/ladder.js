import { html, nothing } from "lit-html";
import { words } from "../ui/format.js";
import { badge } from "../ui/layout.js";

/** In order. @type {Record<Api.Rung, string>} */
export const RUNGS = {
  development: "Anything may change.",
  committed: "The policy can only tighten.",
  validated: "Frozen but for demotion and erasure. All its children must be validated first.",
};

const ORDER = /** @type {Api.Rung[]} */ (Object.keys(RUNGS));

/** @param {Api.Rung} rung */
export function rungAbove(rung) {
  return ORDER[ORDER.indexOf(rung) + 1];
}

/** @param {Api.Rung} status */
export function ladder(status) {
  /** @param {Api.Rung} rung */
  const step = (rung) => html`<li aria-current=${rung === status ? "step" : nothing}>
    <span class="strong">${words(rung)}</span> ${rung === status ? badge("Now", "accent") : nothing}
    <div class="small muted">${RUNGS[rung]}</div>
  </li>`;
  return html`<ol class="admin-ladder plain">${ORDER.map(step)}</ol>`;
}
