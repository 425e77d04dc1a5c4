// Fields keep their own values, which a form reads when it is sent. `value` is only where they start.
import { html, nothing } from "lit-html";
import { repeat } from "lit-html/directives/repeat.js";

/**
 * @typedef {object} Field
 * @property {string} label
 * @property {string} [name] in a form
 * @property {string | number} [value]
 * @property {unknown} [hint]
 * @property {boolean} [required]
 * @property {(value: string) => unknown} [onChange] for a filter, or a field that others depend on
 */

/** @param {Field} field @param {unknown} control */
function labelled({ label, hint }, control) {
  return html`<label class="field"><span>${label}</span>${control}${hint ? html`<small aria-hidden="true">${hint}</small>` : nothing}</label>`;
}

/** The hint describes the control and is no part of its name. @param {Field} field */
function description({ hint }) {
  return typeof hint === "string" ? hint : nothing;
}

/** @param {Field} field */
function changes({ onChange }) {
  return (/** @type {Event & {target: HTMLInputElement}} */ event) => onChange?.(event.target.value);
}

/** @param {Field & {type?: "text" | "search" | "number" | "password" | "url" | "date" | "datetime-local", placeholder?: string, min?: number, max?: number}} field */
export function input(field) {
  const { name, value, required, type = "text", placeholder, min, max } = field;
  return labelled(
    field,
    html`<input type=${type} name=${name ?? nothing} .value=${String(value ?? "")} ?required=${required} autocomplete="off"
      aria-label=${field.label} aria-description=${description(field)} placeholder=${placeholder ?? nothing}
      min=${min ?? nothing} max=${max ?? nothing} @change=${changes(field)}>`,
  );
}

/** @param {Field & {rows?: number, placeholder?: string}} field */
export function textarea(field) {
  const { name, value, required, rows = 3, placeholder } = field;
  return labelled(
    field,
    html`<textarea name=${name ?? nothing} .value=${String(value ?? "")} ?required=${required} rows=${rows} dir="auto"
      aria-label=${field.label} aria-description=${description(field)} placeholder=${placeholder ?? nothing}
      @change=${changes(field)}></textarea>`,
  );
}

/** @param {Field & {options: (readonly [value: string, label: string])[]}} field */
export function select(field) {
  const { name, value, required, options } = field;
  const start = String(value ?? "");
  return labelled(
    field,
    html`<select name=${name ?? nothing} ?required=${required} aria-label=${field.label} aria-description=${description(field)}
      @change=${changes(field)}>
      ${repeat(
        options,
        ([option]) => option,
        ([option, label]) => html`<option value=${option} ?selected=${option === start} .selected=${option === start}>${label}</option>`,
      )}
    </select>`,
  );
}

/** @param {{label: unknown, name?: string, value?: string, checked?: boolean, hint?: string, onChange?: (checked: boolean) => unknown}} box */
export function checkbox({ label, name, value = "on", checked = false, hint, onChange }) {
  return html`<label class="checkbox">
    <input type="checkbox" name=${name ?? nothing} value=${value} .checked=${checked}
      @change=${(/** @type {Event & {target: HTMLInputElement}} */ event) => onChange?.(event.target.checked)}>
    <span>${label}${hint ? html`<small>${hint}</small>` : nothing}</span>
  </label>`;
}
