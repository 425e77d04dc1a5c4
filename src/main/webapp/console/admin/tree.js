import { html, nothing } from "lit-html";
import { icon } from "../ui/icons.js";
import { Paged } from "../ui/load.js";
import { visible } from "../ui/text.js";

/**
 * Nested lists, each asked for when its branch is first opened.
 * @template T
 * @param {object} spec
 * @param {(node: T) => string} spec.id
 * @param {(node: T) => string} spec.name
 * @param {(node: T) => unknown} spec.row
 * @param {(node: T, cursor: string | undefined) => Promise<{items: T[], next_cursor?: string | null}>} spec.children
 * @param {(node: T) => boolean} [spec.isLeaf] where that is known without asking
 */
export function lazyTree({ id, name, row, children, isLeaf }) {
  /** @type {Map<string, Paged<T>>} */
  const opened = new Map();

  /** @param {T} node */
  function open(node) {
    opened.set(id(node), new Paged((cursor) => children(node, cursor)));
  }

  /** @param {T} node @returns {unknown} */
  function branch(node) {
    const beneath = opened.get(id(node));
    const toggle = html`<button type="button" class="button quiet small" aria-expanded=${beneath !== undefined}
      aria-label="Beneath ${visible(name(node))}" @click=${() => opened.delete(id(node)) || open(node)}>${icon("next")}</button>`;
    const leaf = isLeaf?.(node);
    return html`<li>
      <div class="admin-branch">${leaf ? nothing : toggle}<div class="row">${row(node)}</div></div>
      ${leaf ? nothing : beneath?.view(view, html`<p class="admin-none small muted">Nothing is listed beneath it.</p>`)}
    </li>`;
  }

  /** @param {T[]} nodes */
  function view(nodes) {
    return html`<ul class="admin-tree">${nodes.map(branch)}</ul>`;
  }

  return { view, open, reload: () => opened.forEach((beneath) => beneath.reload()) };
}
