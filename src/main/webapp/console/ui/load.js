import { html, nothing } from "lit-html";
import { redraw } from "../app/view.js";
import { problem, spinner } from "./layout.js";

/**
 * Something asked of the server, with its loading and error states. It is asked for at once.
 * @template T
 */
export class Loaded {
  /** @type {T | undefined} */
  value;
  /** @type {unknown} */
  error;
  loading = false;
  #ask;
  #turn = 0;

  /** @param {() => Promise<T>} ask */
  constructor(ask) {
    this.#ask = ask;
    this.reload();
  }

  /** What is shown stays until the answer comes. */
  reload = () => this.update(this.#ask);

  /** Of two that overlap, the later one counts. @param {() => Promise<T>} ask */
  async update(ask) {
    const turn = ++this.#turn;
    this.loading = true;
    this.error = undefined;
    const [outcome] = await Promise.allSettled([ask()]);
    if (turn !== this.#turn) return;
    this.loading = false;
    this.value = outcome.status === "fulfilled" ? outcome.value : undefined;
    this.error = outcome.status === "rejected" ? outcome.reason : undefined;
    redraw();
  }

  /** @param {(value: T) => unknown} show */
  view(show) {
    if (this.error) return problem(this.error, this.reload);
    if (this.value === undefined) return this.loading ? spinner() : nothing;
    return show(this.value);
  }
}

/**
 * A list that the server gives a page at a time.
 * @template T
 */
export class Paged {
  #ask;
  #loaded;

  /** @param {(cursor: string | undefined) => Promise<{items: T[], next_cursor?: string | null}>} ask */
  constructor(ask) {
    this.#ask = ask;
    this.#loaded = new Loaded(() => ask(undefined));
  }

  get items() {
    return this.#loaded.value?.items ?? [];
  }

  get complete() {
    return this.#loaded.value !== undefined && !this.#loaded.value.next_cursor;
  }

  /** Starts again from the first page. */
  reload = () => this.#loaded.reload();

  /** @param {(items: T[]) => unknown} show @param {unknown} empty */
  view(show, empty) {
    return this.#loaded.view(({ items, next_cursor: cursor }) => {
      if (items.length === 0 && !cursor) return empty;
      return html`${show(items)} ${cursor ? this.#moreButton(items, cursor) : nothing}`;
    });
  }

  /** @param {T[]} shown @param {string} cursor */
  #moreButton(shown, cursor) {
    const extended = async () => {
      const page = await this.#ask(cursor);
      return { ...page, items: [...shown, ...page.items] };
    };
    const { loading } = this.#loaded;
    return html`<button type="button" class="button more" aria-disabled=${loading}
      @click=${() => loading || this.#loaded.update(extended)}>Show more</button>`;
  }
}
