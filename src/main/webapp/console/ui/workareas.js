// A tenant may have 200,000 private workareas. Those are fetched one at a time, when something names them.
import { html, nothing } from "lit-html";
import { get } from "../app/api.js";
import { drawNow } from "../app/view.js";
import { formDialog } from "./dialog.js";
import { input, select } from "./fields.js";
import { Loaded } from "./load.js";
import { userText, visible } from "./text.js";

const FIND = "find";

/** Null is a workarea that is on its way, or that the caller cannot read. @type {Map<string, Api.Workarea | null>} */
const known = new Map();

/** @type {Loaded<Api.PageWorkarea> | undefined} */
let listed;

/** After a workarea is created, moved or erased. */
export function forgetWorkareas() {
  known.clear();
  listed = undefined;
}

/** @param {Api.PageWorkarea} page */
function remember(page) {
  for (const item of page.items) known.set(item.workarea_id, item);
  return page;
}

function firstPage() {
  return (listed ??= new Loaded(() => get("/v2/workareas", { limit: 200 }).then(remember)));
}

/** For use in a view, which is drawn again when the workarea arrives. @param {string} id */
export function workarea(id) {
  if (!firstPage().loading && !known.has(id)) {
    known.set(id, null);
    get("/v2/workareas/{workarea_id}", { workarea_id: id }).then((found) => known.set(id, found), () => undefined);
  }
  return known.get(id) ?? undefined;
}

/** "support / billing", without the root or the ancestors that the caller cannot read. @param {string} id @returns {string} */
export function workareaPath(id) {
  const found = workarea(id);
  if (!found) return firstPage().loading ? "…" : id.slice(0, 8);
  const parent = known.get(found.parent_id ?? "");
  return parent?.parent_id ? `${workareaPath(parent.workarea_id)} / ${found.name}` : found.name;
}

/** @param {string} id */
export function workareaName(id) {
  return html`<span title=${id}>${userText(workareaPath(id))}</span>`;
}

/**
 * Offers the first 200 workareas that are not private, and finds any other by its exact name.
 * @param {import("./fields.js").Field & {none?: string}} field where `none` labels the choice of no workarea
 */
export function workareaPicker(field) {
  if (field.value) workarea(String(field.value));
  const ids = new Set([...[...known].flatMap(([id, found]) => (found ? [id] : [])), ...(field.value ? [String(field.value)] : [])]);
  const options = [...ids]
    .map((id) => /** @type {const} */ ([id, visible(workareaPath(id)) + (known.get(id)?.policy.private ? " (private)" : "")]))
    .sort(([a, first], [b, second]) => Number(isBranch(a)) - Number(isBranch(b)) || first.localeCompare(second));
  const none = field.none ?? (field.value ? undefined : "Choose a workarea");
  firstPage();
  return html`<div class="contents" @input=${intercept} @change=${intercept}>
    ${select({
      ...field,
      options: [...(none ? [/** @type {const} */ (["", none])] : []), ...options, [FIND, "Find by exact name…"]],
    })}
  </div>`;
}

/** @param {string} id */
function isBranch(id) {
  return Boolean(known.get(id)?.parent_id);
}

/** Keeps the choice "Find…" from the picker's listeners, and gives them what was found instead. */
const intercept = {
  capture: true,
  /** @param {Event & {target: HTMLSelectElement}} event */
  async handleEvent(event) {
    const picker = event.target;
    if (picker.value !== FIND) return void (picker.dataset.chosen = picker.value);
    event.stopPropagation();
    if (event.type !== "change") return;
    const found = await findByName();
    drawNow();
    picker.value = found ?? picker.dataset.chosen ?? [...picker.options].find((option) => option.defaultSelected)?.value ?? "";
    if (found) picker.dispatchEvent(new Event("change", { bubbles: true }));
  },
};

function findByName() {
  /** @type {Api.Workarea[]} */
  let namesakes = [];
  const which = () => select({ label: "Which one", name: "id", options: namesakes.map(({ workarea_id: id }) => [id, visible(workareaPath(id))]) });
  return formDialog({
    title: "Find a workarea",
    submit: "Find",
    fields: () => html`
      ${input({ label: "Name", name: "name", required: true, hint: "Private workareas are found only by their exact name." })}
      ${namesakes.length > 1 ? which() : nothing}
    `,
    async run(values) {
      namesakes = remember(await get("/v2/workareas", { name: values.text("name") })).items;
      const chosen = namesakes.find(({ workarea_id: id }) => namesakes.length === 1 || id === values.text("id"));
      if (chosen) return chosen.workarea_id;
      throw new Error(namesakes.length > 0 ? "Several have this name. Choose one." : "No workarea that you can read has this name.");
    },
  });
}
