import { html } from "lit-html";
import { closeDialogs } from "../ui/dialog.js";
import { emptyState, pageHeader, problem, spinner } from "../ui/layout.js";
import { ROUTES } from "./routes.js";
import { finishWork } from "./session.js";
import { drawNow, redraw } from "./view.js";

/**
 * @typedef {object} Visit
 * @property {(name: string) => string} param a `:name` of the route's path
 * @property {(name: string) => string | undefined} query a parameter of the address as it is now
 * @property {AbortSignal} signal aborts when the person leaves the page
 *
 * @typedef {(visit: Visit) => import("./view.js").View} Page Runs once a visit, and keeps its state in its closure.
 * @typedef {Record<string, string | undefined>} Query
 */

const CONSOLE = new URL(document.baseURI);

/** @type {{route?: import("./routes.js").Route, view: import("./view.js").View, leaving: AbortController}} */
export let current = { view: spinner, leaving: new AbortController() };

/** A link to a page. @param {string} path below /console/ @param {Query} [query] */
export function href(path, query = {}) {
  const search = new URLSearchParams(Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : [])));
  return CONSOLE.pathname + path + (search.size > 0 ? `?${search}` : "");
}

/** @param {string} address from `href` */
export function navigate(address) {
  history.pushState(null, "", address);
  return visit(true);
}

/** Keeps a filter in the address without starting the page again. @param {Query} changes */
export function setQuery(changes) {
  history.replaceState(null, "", href(here(), { ...Object.fromEntries(new URLSearchParams(location.search)), ...changes }));
  redraw();
}

export function here() {
  return location.pathname.slice(CONSOLE.pathname.length).replace(/\/$/, "");
}

export function startRouting() {
  addEventListener("popstate", () => visit(true));
  addEventListener("click", follow);
  return visit(false);
}

/** @param {MouseEvent} event */
function follow(event) {
  const link = event.target instanceof Element ? event.target.closest("a[href]") : null;
  const plain = !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (!link || !plain || link.hasAttribute("target") || link.hasAttribute("download")) return;
  const url = new URL(link.getAttribute("href") ?? "", CONSOLE);
  if (url.href.startsWith(CONSOLE.href)) {
    event.preventDefault();
    navigate(url.href);
  }
}

export function routeHere() {
  return ROUTES.find((route) => new RegExp(`^${route.path.replace(/:\w+/g, "[^/]+")}$`).test(here()));
}

/** @param {boolean} moved whether a page was shown before, whose focus is now gone */
async function visit(moved) {
  current.leaving.abort();
  closeDialogs();
  const route = routeHere();
  const leaving = new AbortController();
  current = { route, view: spinner, leaving };
  const visited = current;
  document.title = `${route?.title ?? "Not found"} · Heartwood`;
  redraw();
  visited.view = await open(route, leaving.signal);
  drawNow();
  if (moved && !leaving.signal.aborted) {
    scrollTo(0, 0);
    document.querySelector("main")?.focus({ preventScroll: true });
  }
}

/**
 * @param {import("./routes.js").Route | undefined} route
 * @param {AbortSignal} signal
 * @returns {Promise<import("./view.js").View>}
 */
async function open(route, signal) {
  if (!route) return deadEnd("Not found", "The console has no page at this address.");
  if (!route.when()) return deadEnd(route.title, "Your roles do not include this page. An admin can grant them.");
  const segments = here().split("/");
  const [module] = await Promise.all([route.load().catch(() => undefined), finishWork()]);
  if (signal.aborted) return spinner;
  if (!module) {
    const cause = new Error("This page could not be loaded. Heartwood may have been updated, or be out of reach.");
    return () => html`${pageHeader(route.title)} ${problem(cause, () => location.reload())}`;
  }
  return module.default({
    param: (name) => decodeURIComponent(segments[route.path.split("/").indexOf(`:${name}`)] ?? ""),
    query: (name) => new URLSearchParams(location.search).get(name) || undefined,
    signal,
  });
}

/** @param {string} title @param {string} reason */
function deadEnd(title, reason) {
  return () => html`${pageHeader(title)} ${emptyState("Nothing to show", reason, html`<a class="button" href=${href("")}>Go home</a>`)}`;
}
