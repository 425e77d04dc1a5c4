import { html, nothing } from "lit-html";
import { Refusal } from "../app/api.js";
import { icon } from "./icons.js";

/** @typedef {"neutral" | "good" | "warn" | "bad" | "info" | "accent"} Tone */

/**
 * @param {unknown} title
 * @param {{lead?: unknown, actions?: unknown, back?: {href: string, label: string}}} [parts]
 */
export function pageHeader(title, { lead, actions, back } = {}) {
  return html`<div class="page-header">
    <div>
      ${back ? html`<a class="back" href=${back.href}>${icon("back")}${back.label}</a>` : nothing}
      <h1>${title}</h1>
      ${lead ? html`<p class="muted">${lead}</p>` : nothing}
    </div>
    ${actions ? html`<div class="row">${actions}</div>` : nothing}
  </div>`;
}

/** A card with a heading. @param {string} title @param {unknown} body @param {unknown} [actions] */
export function panel(title, body, actions) {
  return html`<section class="card stack" aria-label=${title}>
    <div class="row spread"><h2>${title}</h2>${actions ? html`<div class="row">${actions}</div>` : nothing}</div>
    ${body}
  </section>`;
}

/** @param {string} title @param {unknown} [advice] @param {unknown} [action] */
export function emptyState(title, advice, action) {
  return html`<div class="empty">
    ${icon("inbox")}
    <p class="strong">${title}</p>
    ${advice ? html`<p class="muted">${advice}</p>` : nothing} ${action}
  </div>`;
}

export function spinner() {
  return html`<div class="loading" role="status"><span class="visually-hidden">Loading</span></div>`;
}

/** @param {Tone} tone @param {unknown} body */
export function notice(tone, body) {
  const symbol = tone === "good" ? "check" : tone === "warn" || tone === "bad" ? "warning" : "info";
  return html`<div class="notice ${tone}">${icon(symbol)}<div>${body}</div></div>`;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {unknown} error @param {() => unknown} [retry] */
export function problem(error, retry) {
  const fault = error instanceof Refusal && error.problem.status >= 500 ? error.problem.request_id : undefined;
  const body = html`<div class="row spread">
    <span>${messageOf(error)} ${fault ? html`<code>${fault}</code>` : nothing}</span>
    ${retry ? html`<button type="button" class="button small" @click=${() => retry()}>Try again</button>` : nothing}
  </div>`;
  return html`<div role="alert">${notice("bad", body)}</div>`;
}

/** Labelled values. Those that are undefined, false or "" are left out. @param {Record<string, unknown>} values */
export function facts(values) {
  return html`<dl class="facts">
    ${Object.entries(values)
      .filter(([, value]) => (value ?? "") !== "" && value !== false)
      .map(([label, value]) => html`<dt>${label}</dt><dd>${value}</dd>`)}
  </dl>`;
}

/** @param {unknown} text @param {Tone} [tone] */
export function badge(text, tone = "neutral") {
  return html`<span class="badge ${tone}">${text}</span>`;
}

/**
 * Switches between a few views or filters.
 * @template {string} V
 * @param {string} label
 * @param {[value: V, label: string][]} choices
 * @param {V} chosen
 * @param {(value: V) => unknown} choose
 */
export function segmented(label, choices, chosen, choose) {
  return html`<div class="segmented" role="group" aria-label=${label}>
    ${choices.map(([value, text]) => html`<button type="button" aria-pressed=${value === chosen} @click=${() => choose(value)}>${text}</button>`)}
  </div>`;
}
