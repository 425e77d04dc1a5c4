import { html } from "lit-html";
import { get } from "../app/api.js";
import { href } from "../app/router.js";
import { can } from "../app/session.js";
import { userText } from "../ui/text.js";
import { workarea, workareaName } from "../ui/workareas.js";

/** Null is a key that is on its way, or that the caller does not manage. @type {Map<string, Api.Key | null>} */
const keys = new Map();

/** @param {string} id */
export function workareaHref(id) {
  return href(`admin/workareas/${id}`);
}

/** @param {string} id */
export function workareaLink(id) {
  return can("admin") && workarea(id) ? html`<a href=${workareaHref(id)}>${workareaName(id)}</a>` : workareaName(id);
}

/** @param {string} id */
export function keyHref(id) {
  return href(`admin/keys/${id}`);
}

/** Its principal's name, which never changes. @param {string} id */
export function keyName(id) {
  if (can("admin") && !keys.has(id)) {
    keys.set(id, null);
    get("/v2/keys/{key_id}", { key_id: id }).then((key) => keys.set(id, key), () => undefined);
  }
  const key = keys.get(id);
  return key ? userText(key.principal) : shortId(id);
}

/** @param {string} id */
export function keyLink(id) {
  const name = keyName(id);
  return keys.get(id) ? html`<a href=${keyHref(id)}>${name}</a>` : name;
}

/** @param {string} id */
export function shortId(id) {
  return html`<code class="muted nowrap" title=${id}>${id.slice(0, 8)}</code>`;
}
