import { html } from "lit-html";
import { icon } from "./icons.js";
import { act } from "./toast.js";

/** A command, token or id with a button that copies it. @param {string} text @param {string} what names it for screen readers */
export function copyable(text, what) {
  return html`<div class="copyable">
    <pre>${text}</pre>
    <button type="button" class="button quiet small" aria-label="Copy ${what}" title="Copy"
      @click=${act(() => navigator.clipboard.writeText(text), "Copied.")}>${icon("copy")}</button>
  </div>`;
}
