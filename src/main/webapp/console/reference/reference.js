import { html, nothing } from "lit-html";
import { repeat } from "lit-html/directives/repeat.js";
import { request, urlOf } from "../app/api.js";
import { setQuery } from "../app/router.js";
import { useStyles } from "../app/view.js";
import { copyable } from "../ui/copy.js";
import { input, select } from "../ui/fields.js";
import { count } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { badge, emptyState, pageHeader } from "../ui/layout.js";
import { Loaded } from "../ui/load.js";
import { curl } from "./curl.js";
import { bodyOf, operationsOf, resolve } from "./document.js";
import { field, fields, prose, typeName } from "./schema.js";

await useStyles(import.meta.resolve("./reference.css"));

/** @typedef {import("./document.js").Operation} Operation */
/** @typedef {import("./document.js").Schemas} Schemas */

/** @type {import("../app/router.js").Page} */
export default function referencePage({ query }) {
  const api = new Loaded(async () => {
    const served = /** @type {import("./document.js").Document} */ (await request(urlOf("/openapi")));
    const operations = operationsOf(served);
    return { operations, tags: tagsOf(operations), schemas: served.components.schemas };
  });
  /** Only these are drawn in full: all of them together have thousands of fields. */
  const opened = new Set([query("operation")]);
  let sought = query("q") ?? "";
  const start = sought;

  /** @param {Operation} operation */
  function wanted({ method, path, summary, operationId, tags }) {
    const text = `${method} ${path} ${summary} ${operationId} ${tags}`.toLowerCase();
    return sought.toLowerCase().split(/\s+/).every((word) => text.includes(word));
  }

  /** @param {Operation} operation @param {Schemas} schemas */
  function entry(operation, schemas) {
    const { operationId: id, method, path, summary } = operation;
    const open = opened.has(id);
    return html`<li class="reference-operation">
      <h3>
        <button aria-expanded=${open} @click=${() => opened.delete(id) || opened.add(id)}>
          ${badge(method, method === "GET" ? "info" : "good")} <code>${path.split(/(?=\/)/).map((segment) => html`<wbr>${segment}`)}</code> <span class="muted">${prose(summary)}</span> ${icon("next")}
        </button>
      </h3>
      ${open ? described(operation, schemas) : nothing}
    </li>`;
  }

  /** @param {NonNullable<typeof api.value>} loaded */
  function listing({ operations, tags, schemas }) {
    const shown = operations.filter((operation) => wanted(operation) && operation.tags.some((tag) => tag === (query("group") ?? tag)));
    /** @param {string} tag */
    const group = (tag) => html`<section class="stack tight">
      <h2>${tag}</h2>
      <ul class="card plain reference-group">
        ${repeat(shown.filter((operation) => operation.tags.includes(tag)), (operation) => operation.operationId, (operation) => entry(operation, schemas))}
      </ul>
    </section>`;
    return html`
      <div class="filters">
        <div class="contents" @input=${(/** @type {Event & {target: HTMLInputElement}} */ event) => (sought = event.target.value)}>
          ${input({ label: "Find an operation", type: "search", value: start, placeholder: "A path or a few words", onChange: (q) => setQuery({ q }) })}
        </div>
        ${select({
          label: "Group",
          value: query("group"),
          options: [["", "All"], ...tags.map((tag) => /** @type {const} */ ([tag, tag]))],
          onChange: (tag) => setQuery({ group: tag }),
        })}
      </div>
      <p class="small muted" role="status">${count(shown.length, "operation")}</p>
      ${shown.length > 0 ? repeat(tagsOf(shown), (tag) => tag, group) : emptyState("No operation matches", "Try fewer words, or another group.")}
    `;
  }

  return () => html`
    ${pageHeader("API reference", {
      lead: "Agents use the provider ring, /v1. This console and the command line use the lab ring, /v2.",
      actions: html`<a class="button" href=${urlOf("/openapi")} download="heartwood-openapi.json">${icon("download")} OpenAPI document</a>`,
    })}
    ${api.view(listing)}
  `;
}

/** By ring, so that what an agent needs comes first and the unversioned routes last. @param {Operation[]} operations */
function tagsOf(operations) {
  /** @param {Operation} operation */
  const rank = ({ path, tags }) => `${/^\/v(\d)/.exec(path)?.[1] ?? "z"} ${tags}`;
  return [...new Set([...operations].sort((a, b) => rank(a).localeCompare(rank(b))).flatMap(({ tags }) => tags))];
}

/** @param {Operation} operation @param {Schemas} schemas */
function described(operation, schemas) {
  const { description, parameters = [], requestBody, responses } = operation;

  /** @param {string} heading @param {import("./document.js").Message} message @param {boolean} [folded] */
  function part(heading, message, folded) {
    const body = bodyOf(message);
    const said = body && resolve(body.schema, schemas).description;
    const title = html`${heading} <span class="small muted">${body ? `${typeName(body.schema, schemas)}, ${body.mediaType}` : nothing}</span>`;
    const content = html`${said ? html`<p class="muted">${prose(said)}</p>` : nothing} ${body ? fields(body.schema, schemas) : nothing}`;
    return folded ? html`<details><summary class="strong">${title}</summary>${content}</details>` : html`<div><h4>${title}</h4>${content}</div>`;
  }

  return html`<div class="stack reference-body">
    ${description ? html`<p>${prose(description)}</p>` : nothing} ${copyable(curl(operation, schemas), "the example")}
    <div class="grid">
      <div class="stack">
        ${parameters.length > 0
          ? html`<div><h4>Parameters</h4><ul class="reference-fields plain">${parameters.map((parameter) => field(parameter, schemas))}</ul></div>`
          : nothing}
        ${requestBody ? part("Body", requestBody) : nothing}
        ${parameters.length > 0 || requestBody ? nothing : html`<p class="muted">It takes no parameters and no body.</p>`}
      </div>
      <div class="stack reference-answers">
        ${Object.entries(responses).map(([status, answer]) =>
          status === "default" ? part(answer.description ?? "Otherwise", answer, true) : part(`Answer ${status}`, answer),
        )}
      </div>
    </div>
  </div>`;
}
