import { html, nothing } from "lit-html";
import { resolve } from "./document.js";

/** @typedef {import("./document.js").Schema} Schema */
/** @typedef {import("./document.js").Schemas} Schemas */

/** The document's descriptions use no Markdown but backticks. @param {string} [text] */
export function prose(text = "") {
  return text.split("`").map((part, index) => (index % 2 === 1 ? html`<code>${part}</code>` : part));
}

/** @param {Schema} given @param {Schemas} schemas @returns {string} */
export function typeName(given, schemas) {
  const { name, type, format, items, properties, oneOf, nullable } = resolve(given, schemas);
  if (type === "array") return `list of ${typeName(items ?? {}, schemas)}`;
  const plain = type === "string" ? (format ?? type) : (type ?? "any");
  return ((properties || oneOf) && name ? name : plain) + (nullable ? " or null" : "");
}

/** @param {Schema} schema */
function limits({ minimum, maximum, maxItems, maxLength }) {
  return [
    minimum === undefined ? "" : `from ${minimum}`,
    maximum === undefined ? "" : `up to ${maximum}`,
    maxItems === undefined ? "" : `up to ${maxItems} items`,
    maxLength === undefined ? "" : `up to ${maxLength} characters`,
  ].filter(Boolean);
}

/**
 * One parameter or property.
 * @param {{name: string, in?: string, required?: boolean, description?: string, schema: Schema}} spec
 * @param {Schemas} schemas
 * @param {string[]} [within] the schemas that it lies in, so that one which contains itself ends
 * @returns {unknown}
 */
export function field({ name, in: place, required, description, schema: given }, schemas, within = []) {
  const schema = resolve(given, schemas);
  const element = schema.items ? resolve(schema.items, schemas) : schema;
  const said = description ?? schema.description;
  const nested = (element.properties || element.oneOf) && !within.includes(element.name ?? "");
  return html`<li>
    <div class="row">
      <code class="strong">${name}</code>
      <span class="small muted">${[typeName(given, schemas), ...limits(schema), ...(place ? [`in the ${place}`] : [])].join(", ")}</span>
      ${required ? html`<span class="small reference-required">required</span>` : nothing}
    </div>
    ${said ? html`<p class="muted">${prose(said)}</p>` : nothing}
    ${element.enum ? html`<p class="small muted">One of ${prose(element.enum.map((value) => `\`${value}\``).join(", "))}</p>` : nothing}
    ${nested ? html`<details><summary class="small">Fields of ${element.name ?? name}</summary>${fields(element, schemas, within)}</details>` : nothing}
  </li>`;
}

/** @param {Schema} given @param {Schemas} schemas @param {string[]} [within] @returns {unknown} */
export function fields(given, schemas, within = []) {
  const { name, properties, required = [], oneOf } = resolve(given, schemas);
  const inside = name ? [...within, name] : within;
  if (oneOf) {
    return oneOf.map((choice, index) => html`<p class="strong">${index === 0 ? "Either" : "Or"} ${typeName(choice, schemas)}</p>${fields(choice, schemas, inside)}`);
  }
  if (!properties) return nothing;
  return html`<ul class="reference-fields plain">
    ${Object.entries(properties).map(([key, schema]) => field({ name: key, schema, required: required.includes(key) }, schemas, inside))}
  </ul>`;
}
