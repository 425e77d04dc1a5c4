import { html } from "lit-html";
import { repeat } from "lit-html/directives/repeat.js";
import { redraw } from "../app/view.js";
import { icon } from "./icons.js";
import { messageOf } from "./layout.js";

const GOOD_NEWS_MILLIS = 5000;

/** @typedef {{text: string, tone: "good" | "bad"}} Toast */

/** @type {Set<Toast>} */
const shown = new Set();

/** Bad news stays until it is dismissed. Good news gives way to the next. @param {string} text @param {Toast["tone"]} [tone] */
export function toast(text, tone = "good") {
  const entry = { text, tone };
  for (const earlier of shown) if (earlier.tone === "good" || earlier.text === text) shown.delete(earlier);
  shown.add(entry);
  if (tone === "good") setTimeout(() => dismiss(entry), GOOD_NEWS_MILLIS);
  redraw();
}

/** @param {Toast} entry */
function dismiss(entry) {
  shown.delete(entry);
  redraw();
}

export function toasts() {
  /** @param {Toast} entry */
  const line = (entry) => html`<div class="toast ${entry.tone}">
    ${icon(entry.tone === "good" ? "check" : "warning")}<span>${entry.text}</span>
    <button type="button" class="button quiet small" aria-label="Dismiss" @click=${() => dismiss(entry)}>${icon("close")}</button>
  </div>`;
  return html`<div class="toasts" role="log" aria-label="Messages">${repeat(shown, (entry) => entry, line)}</div>`;
}

/**
 * A button's click handler, which ignores clicks while it runs and shows a failure as a toast.
 * @param {() => Promise<unknown>} work
 * @param {string} [done] the toast for success
 */
export function act(work, done) {
  return async (/** @type {Event} */ { currentTarget: button }) => {
    if (!(button instanceof HTMLElement) || button.ariaBusy) return;
    button.ariaBusy = "true";
    try {
      await work();
      if (done) toast(done);
    } catch (error) {
      toast(messageOf(error), "bad");
    } finally {
      button.ariaBusy = null;
      redraw();
    }
  };
}

/**
 * Follows a dialog, unless the person cancelled it.
 * @template T
 * @param {Promise<T | undefined>} outcome
 * @param {string} news
 * @param {(answer: T) => unknown} next
 */
export async function afterwards(outcome, news, next) {
  const answer = await outcome;
  if (answer === undefined) return;
  toast(news);
  next(answer);
}
