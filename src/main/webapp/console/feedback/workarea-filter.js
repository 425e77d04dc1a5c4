import { html } from "lit-html";
import { setQuery } from "../app/router.js";
import { workareaPicker } from "../ui/workareas.js";

/** @param {string | undefined} value @param {() => unknown} reload */
export function workareaFilter(value, reload) {
  /** @param {string} workarea */
  function onChange(workarea) {
    setQuery({ workarea });
    reload();
  }
  return html`<div class="filters">${workareaPicker({ label: "Workarea", value, none: "All", onChange })}</div>`;
}
