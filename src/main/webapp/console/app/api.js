import { redraw } from "./view.js";

/** The server's address with its context root, ending in a slash. */
export const SERVER = new URL("..", document.baseURI);

/** Says "ended" when the server no longer knows the session. */
export const sessionEvents = new EventTarget();

export class Refusal extends Error {
  /** @param {Pick<Api.Problem, "status" | "code" | "detail" | "field" | "request_id">} problem */
  constructor(problem) {
    super(problem.detail);
    this.problem = problem;
  }
}

/** @param {unknown} error @param {string} code */
export function refusedWith(error, code) {
  return error instanceof Refusal && error.problem.code === code;
}

/**
 * Fills the path's `{names}` from `params`, and makes a query of the rest. Empty values are left out.
 * @param {string} path
 * @param {object} [params]
 */
export function urlOf(path, params = {}) {
  const rest = new Map(Object.entries(params).filter(([, value]) => (value ?? "") !== ""));
  const filled = path.replace(/\{(\w+)}/g, (_, name) => {
    const value = rest.get(name);
    rest.delete(name);
    return encodeURIComponent(value);
  });
  const url = new URL(`.${filled}`, SERVER);
  url.search = new URLSearchParams([...rest]).toString();
  return url.href;
}

/**
 * @template {keyof Api.Gets} P
 * @param {P} path as the OpenAPI document has it
 * @param {Api.Gets[P]["params"]} [params]
 * @param {RequestInit} [init]
 */
export function get(path, params, init) {
  return /** @type {Promise<Api.Gets[P]["answer"]>} */ (request(urlOf(path, params), init));
}

/**
 * @template {keyof Api.Posts} P
 * @param {P} path as the OpenAPI document has it
 * @param {Api.Posts[P]["body"]} body
 * @param {Api.Posts[P]["params"]} [params]
 * @param {RequestInit} [init]
 */
export function post(path, body, params, init) {
  return /** @type {Promise<Api.Posts[P]["answer"]>} */ (send(urlOf(path, params), body, init));
}

/** A POST outside /v2. @param {string} url @param {unknown} body @param {RequestInit} [init] */
export function send(url, body, init) {
  const headers = { "Content-Type": "application/json", "X-Requested-With": "console", ...init?.headers };
  return request(url, { ...init, method: "POST", headers, body: JSON.stringify(body) });
}

/**
 * A request outside /v2. It fails with a Refusal.
 * @param {string} url
 * @param {RequestInit} [init]
 * @returns {Promise<unknown>}
 */
export async function request(url, init) {
  try {
    const response = await window.fetch(url, init).catch((error) => {
      throw init?.signal?.aborted ? error : unreachable(0);
    });
    const body = await response.json().catch(() => undefined);
    if (response.ok && (body !== undefined || response.status === 204)) return body;
    if (response.status === 401 && url.startsWith(urlOf("/v2/"))) sessionEvents.dispatchEvent(new Event("ended"));
    throw body?.code ? new Refusal(body) : unreachable(response.status);
  } finally {
    // After the caller has taken in the answer.
    setTimeout(redraw);
  }
}

/** @param {number} status */
function unreachable(status) {
  return new Refusal({ status, code: "system.unavailable", detail: "Heartwood did not answer. Check the connection, and try again." });
}
