import { html } from "lit-html";

/**
 * At phone width each row becomes a card. A column named "Actions" is set to the right, under a hidden heading.
 * @template T
 * @param {string} caption for screen readers
 * @param {T[]} rows
 * @param {Record<string, (row: T) => unknown>} columns by heading
 */
export function table(caption, rows, columns) {
  const entries = Object.entries(columns);
  return html`<div class="table">
    <table>
      <caption class="visually-hidden">${caption}</caption>
      <thead>
        <tr>${entries.map(([name]) => html`<th scope="col"><span class=${name === "Actions" ? "visually-hidden" : ""}>${name}</span></th>`)}</tr>
      </thead>
      <tbody>
        ${rows.map((row) => html`<tr>${entries.map(([name, cell]) => html`<td data-label=${name}><div>${cell(row)}</div></td>`)}</tr>`)}
      </tbody>
    </table>
  </div>`;
}
