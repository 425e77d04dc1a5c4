import { html, nothing } from "lit-html";
import { redraw } from "../app/view.js";
import { problem } from "./layout.js";

/** What a form's fields hold, by their names. */
export class Values {
  #data;

  /** @param {HTMLFormElement} [element] */
  constructor(element) {
    this.#data = new FormData(element);
  }

  /** Of the checked boxes that share a name. @param {string} name */
  all(name) {
    return this.#data.getAll(name).map(String);
  }

  /** @param {string} name */
  text(name) {
    return this.all(name)[0]?.trim() ?? "";
  }

  /** @param {string} name */
  optional(name) {
    return this.text(name) || undefined;
  }

  /** @param {string} name */
  number(name) {
    return this.text(name) ? Number(this.text(name)) : undefined;
  }

  /** Of a `datetime-local` or `date` field. @param {string} name */
  instant(name) {
    return this.text(name) ? new Date(this.text(name)).toISOString() : undefined;
  }

  /** @param {string} name */
  checked(name) {
    return this.#data.has(name);
  }

  /** Of a field of comma-separated words. @param {string} name */
  list(name) {
    return this.text(name).split(",").map((item) => item.trim()).filter(Boolean);
  }
}

/**
 * @typedef {object} Form
 * @property {import("../app/view.js").View} fields
 * @property {string} submit the button's label
 * @property {(values: Values, form: HTMLFormElement) => Promise<unknown>} run whose failure the form shows
 * @property {boolean} [danger]
 * @property {() => boolean} [ready] whether it may be sent yet
 * @property {() => unknown} [cancel]
 */

/** Make it once, outside the page's view, and call what it returns inside. @param {Form} spec */
export function form({ fields, submit, run, danger, ready = () => true, cancel }) {
  let busy = false;
  /** @type {unknown} */
  let error;

  /** @param {Event & {currentTarget: HTMLFormElement}} event */
  async function onSubmit(event) {
    event.preventDefault();
    if (busy || !ready()) return;
    [busy, error] = [true, undefined];
    try {
      await run(new Values(event.currentTarget), event.currentTarget);
    } catch (failure) {
      error = failure;
    }
    busy = false;
    redraw();
  }

  return () => html`<form class="stack" @submit=${onSubmit}>
    ${fields()} ${error ? problem(error) : nothing}
    <div class="row form-actions">
      ${cancel ? html`<button type="button" class="button" @click=${() => cancel()}>Cancel</button>` : nothing}
      <button class="button ${danger ? "danger" : "primary"}" ?disabled=${!ready()} aria-busy=${busy}>${submit}</button>
    </div>
  </form>`;
}
