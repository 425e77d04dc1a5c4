import { html, svg } from "lit-html";

const HEIGHT = 96;
const AXIS = 20;
const TOP = 16;

/** @typedef {{label: string, values: number[]}} Column */

/**
 * Stacked columns. The same figures are in a table for screen readers.
 * @param {string} title
 * @param {{name: string, tone: import("../ui/layout.js").Tone}[]} series
 * @param {Column[]} columns
 * @param {{endsOnly?: boolean}} [axis] whether only the first and the last column are labelled
 */
export function columnChart(title, series, columns, { endsOnly = false } = {}) {
  const most = Math.max(1, ...columns.map(({ values }) => sum(values)));
  const slot = 100 / columns.length;
  const base = TOP + HEIGHT;
  const peak = columns.findLastIndex(({ values }) => sum(values) === most);

  /** @param {Column} column @param {number} index */
  function drawn({ label, values }, index) {
    const middle = `${(index + 0.5) * slot}%`;
    /** @param {number} parts */
    const topOf = (parts) => base - (sum(values.slice(0, parts)) / most) * HEIGHT;
    return svg`<g>
      <title>${label}: ${series.map(({ name }, part) => `${values[part]} ${name.toLowerCase()}`).join(", ")}</title>
      ${series.map(
        ({ tone }, part) =>
          svg`<rect class=${tone} x="${(index + 0.16) * slot}%" width="${0.68 * slot}%" y=${topOf(part + 1)} height=${topOf(part) - topOf(part + 1)} rx="2"></rect>`,
      )}
      <text x=${middle} y=${topOf(values.length) - 4} text-anchor="middle">${sum(values) > 0 && (!endsOnly || index === peak) ? compact(sum(values)) : ""}</text>
      <text x=${middle} y=${base + AXIS - 4} text-anchor="middle">${endsOnly ? "" : label}</text>
    </g>`;
  }

  return html`<figure class="home-chart">
    <svg width="100%" height=${base + AXIS} aria-hidden="true">
      <line x1="0" x2="100%" y1=${base + 0.5} y2=${base + 0.5}></line>
      ${columns.map(drawn)}
      <text x="50%" y=${TOP + HEIGHT / 2} text-anchor="middle">${peak < 0 ? "None" : ""}</text>
      <text x="0" y=${base + AXIS - 4}>${endsOnly ? columns[0]?.label : ""}</text>
      <text x="100%" y=${base + AXIS - 4} text-anchor="end">${endsOnly ? columns.at(-1)?.label : ""}</text>
    </svg>
    <figcaption class="row small muted" aria-hidden="true">${series.map(({ name, tone }) => html`<span class="home-key ${tone}">${name}</span>`)}</figcaption>
    <div class="visually-hidden">
      <table>
        <caption>${title}</caption>
        <tr><td></td>${series.map(({ name }) => html`<th scope="col">${name}</th>`)}</tr>
        ${columns.map(({ label, values }) => html`<tr><th scope="row">${label}</th>${values.map((value) => html`<td>${value}</td>`)}</tr>`)}
      </table>
    </div>
  </figure>`;
}

/** @param {number[]} values */
function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

/** @param {number} number */
function compact(number) {
  return number.toLocaleString("en", { notation: "compact" });
}
