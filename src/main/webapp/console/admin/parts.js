import { html } from "lit-html";
import { useStyles } from "../app/view.js";
import { copyable } from "../ui/copy.js";
import { openDialog } from "../ui/dialog.js";
import { icon } from "../ui/icons.js";
import { notice } from "../ui/layout.js";
import { Loaded } from "../ui/load.js";
import { userText } from "../ui/text.js";

await useStyles(import.meta.resolve("./admin.css"));

const POLL_MILLIS = 1000;

/** @param {unknown} label @param {() => unknown} onClick @param {string} [classes] */
export function button(label, onClick, classes = "") {
  return html`<button type="button" class="button ${classes}" @click=${() => onClick()}>${label}</button>`;
}

/** The page's main act. @param {string} label @param {() => unknown} onClick */
export function addButton(label, onClick) {
  return button(html`${icon("plus")} ${label}`, onClick, "primary");
}

/** The name by which a row leads to its own page. @param {string} address @param {string} name */
export function nameLink(address, name) {
  return html`<a class="admin-link" href=${address}>${userText(name)}</a>`;
}

/** @param {unknown[]} items */
export function lines(items) {
  return items.map((item) => html`<div>${item}</div>`);
}

/** @param {string} text */
export function muted(text) {
  return html`<span class="muted">${text}</span>`;
}

/** @param {Record<string, number>} numbers by label */
export function figures(numbers) {
  return html`<dl class="admin-figures">
    ${Object.entries(numbers).map(([label, number]) => html`<div><dt>${label}</dt><dd>${number.toLocaleString("en")}</dd></div>`)}
  </dl>`;
}

/** @param {string} label @param {number} done @param {number} total */
export function progress(label, done, total) {
  return html`<progress class="admin-progress" aria-label=${label} value=${done} max=${Math.max(1, total)}></progress>`;
}

/** Fields that most people leave alone. @param {unknown} fields */
export function moreOptions(fields) {
  return html`<details class="admin-more"><summary>More options</summary><div class="stack">${fields}</div></details>`;
}

/** @param {string} title @param {string} secret @param {string} what @param {unknown} advice */
export function showOnce(title, secret, what, advice) {
  /** @type {ReturnType<typeof openDialog>} */
  const dialog = openDialog({
    title,
    body: () => html`<div class="stack">
      ${notice("warn", `Copy the ${what} now. It is not shown again.`)} ${copyable(secret, `the ${what}`)}
      <p>${advice}</p>
      <div class="row form-actions">${button("Done", () => dialog.close(), "primary")}</div>
    </div>`,
  });
}

/**
 * Something that is asked for again for as long as it is unfinished and its page is open.
 * @template T
 * @param {() => Promise<T>} ask
 * @param {(value: T) => boolean} unfinished
 * @param {AbortSignal} signal
 */
export function watched(ask, unfinished, signal) {
  const loaded = new Loaded(ask);
  const timer = setInterval(() => loaded.loading || (loaded.value !== undefined && unfinished(loaded.value) && loaded.reload()), POLL_MILLIS);
  signal.addEventListener("abort", () => clearInterval(timer));
  return loaded;
}
