import { html, nothing, svg } from "lit-html";
import { guard } from "lit-html/directives/guard.js";
import { useStyles } from "../app/view.js";
import { memoryHref, stateBadge } from "../ui/memory.js";
import { userText, visible } from "../ui/text.js";
import { gist } from "./gist.js";
import { layers } from "./layers.js";

await useStyles(import.meta.resolve("./lineage.css"));

const NODE = { width: 196, height: 96 };
const STEP = { x: NODE.width + 16, y: NODE.height + 60 };

/** @typedef {{memory: Api.Memory, x: number, y: number}} Placed */

/** A drawing, and the same as a list for those who cannot see it. @param {Api.Graph} graph @param {string} subject */
export function lineage(graph, subject) {
  if (graph.links.length === 0) return html`<p class="muted">It draws on no memory that you can read, and none draws on it.</p>`;
  return guard([graph], () => {
    const rows = layers(graph);
    const columns = Math.max(...rows.map((row) => row.length));
    const nodes = rows.flatMap((row, y) => row.map((memory, x) => ({ memory, x: (x + (columns - row.length) / 2) * STEP.x, y: y * STEP.y })));
    const byId = new Map(nodes.map((placed) => [placed.memory.artifact_id, placed]));
    const edges = graph.links.flatMap((link) => {
      const [from, to] = [byId.get(link.from_artifact_id), byId.get(link.to_artifact_id)];
      return from && to ? [{ from, to, label: link.proposal_id ? link.label : link.label.replace("_", " ") }] : [];
    });
    queueMicrotask(() => centre(byId.get(subject)));
    /** @param {Placed} placed */
    const named = ({ memory }) =>
      memory.artifact_id === subject
        ? html`<span class="strong">This memory</span>`
        : html`<a href=${memoryHref(memory.artifact_id)}>${caption(memory)}</a> (${memory.state})`;
    return html`
      <div class="lineage" tabindex="0" role="group" aria-label="The lineage as a graph. A list of the same links follows.">
        <svg aria-hidden="true" width=${(columns - 1) * STEP.x + NODE.width} height=${(rows.length - 1) * STEP.y + NODE.height}>
          <marker id="lineage-arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0 8 4 0 8z"/></marker>
          ${edges.map(edge)} ${nodes.map((placed) => node(placed, subject))}
        </svg>
      </div>
      ${graph.truncated ? html`<p class="small muted">Only the nearest memories are shown.</p>` : nothing}
      <details>
        <summary class="muted">As a list</summary>
        <ul>${edges.map(({ from, to, label }) => html`<li>${named(from)} ${userText(label)} ${named(to)}</li>`)}</ul>
      </details>
    `;
  });
}

/** A graph may be larger than its frame. @param {Placed | undefined} placed */
function centre(placed) {
  const frame = document.querySelector(".lineage");
  if (placed) frame?.scrollTo(placed.x + (STEP.x - frame.clientWidth) / 2, placed.y + (STEP.y - frame.clientHeight) / 2);
}

/** @param {Api.Memory} memory */
function caption({ retire, text }) {
  return userText(retire ? "A retirement" : gist(text, 100));
}

/** @param {Placed} placed @param {string} subject */
function node({ memory, x, y }, subject) {
  return svg`<foreignObject x=${x} y=${y} width=${NODE.width} height=${NODE.height}>
    ${html`<a class="lineage-node ${memory.artifact_id === subject ? "subject" : ""}" href=${memoryHref(memory.artifact_id)} tabindex="-1">
      <span>${caption(memory)}</span>${stateBadge(memory.state)}
    </a>`}
  </foreignObject>`;
}

/** From a memory's top up to its source's bottom. @param {{from: Placed, to: Placed, label: string}} link */
function edge({ from, to, label }) {
  const [x1, y1, x2, y2] = [from.x + NODE.width / 2, from.y, to.x + NODE.width / 2, to.y + NODE.height];
  const middle = (y1 + y2) / 2;
  return svg`<path class="lineage-edge" d="M${x1} ${y1} C${x1} ${middle} ${x2} ${middle + 8} ${x2} ${y2}" marker-end="url(#lineage-arrow)"/>
    <text x=${(x1 + x2) / 2} y=${middle + 6}>${gist(visible(label), 24)}</text>`;
}
