import { html } from "lit-html";
import { icon } from "../ui/icons.js";

const STORED = "heartwood.theme";
const THEMES = /** @type {const} */ (["system", "light", "dark"]);
const page = document.documentElement.dataset;

page.theme = localStorage.getItem(STORED) ?? "system";

export function themeSwitch() {
  return html`<div class="segmented" role="group" aria-label="Theme">
    ${THEMES.map(
      (theme) => html`<button type="button" aria-label="${theme} theme" title="Use the ${theme} theme" aria-pressed=${page.theme === theme}
        @click=${() => localStorage.setItem(STORED, (page.theme = theme))}>${icon(theme)}</button>`,
    )}
  </div>`;
}
