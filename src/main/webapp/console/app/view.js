// The whole console is one template, drawn again whenever something may have changed. lit-html touches only what did.
import { render } from "lit-html";

/** @typedef {() => unknown} View Gives a template for the state as it is now. */

/** @type {View | undefined} */
let root;
let due = false;

/** @param {View} view */
export function mount(view) {
  root = view;
  for (const type of ["click", "input", "change", "submit", "keydown"]) addEventListener(type, redraw);
  redraw();
}

/** Follows every click, key, edit and answer from the server by itself. Call it after a timer. */
export function redraw() {
  if (due) return;
  due = true;
  queueMicrotask(drawNow);
}

/** For code that goes on to touch what is drawn, such as to focus it. */
export function drawNow() {
  due = false;
  if (root) render(root(), document.body);
}

/**
 * Adds a stylesheet that only some pages need. Await it at the top of the page's module.
 * @param {string} url from `import.meta.resolve`
 */
export function useStyles(url) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: url, onload, onerror }));
  });
}
