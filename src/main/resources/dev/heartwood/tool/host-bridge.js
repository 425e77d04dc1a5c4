// The view's side of MCP Apps. The server inlines this file in review-card.html, so it must never hold a closing script tag.
/* exported callTool, connect, hostForwardsCalls */
"use strict";

/**
 * @typedef {{isError?: boolean, content?: {text?: string}[], structuredContent?: Record<string, unknown>}} ToolResult
 * @typedef {{hostCapabilities?: {serverTools?: object}, hostContext?: {theme?: string}}} Host
 * @typedef {{jsonrpc?: string, id?: number | string, method?: string, params?: unknown, result?: unknown,
 *     error?: {message?: string}}} Message
 * @typedef {{present: (result: ToolResult) => void, cancel: () => void}} View
 */

const HANDSHAKE_MILLIS = 10_000;
// A host may ask its user before it forwards a call.
const CALL_MILLIS = 120_000;

/** @type {Map<number | string, (answer: Message) => void>} */
const awaited = new Map();
let lastId = 0;
let hostForwardsCalls = false;
let hostSetsTheme = false;

/** @param {object} message */
function send(message) {
  // A sandboxed view cannot know its host's origin.
  window.parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

/**
 * @param {string} method
 * @param {object} params
 * @param {number} millis
 * @returns {Promise<unknown>}
 */
function request(method, params, millis) {
  const id = ++lastId;
  return new Promise((resolve, reject) => {
    /** @param {Message} answer */
    const settle = (answer) => {
      clearTimeout(timer);
      awaited.delete(id);
      if (answer.error) reject(new Error(answer.error.message || "The host refused the request."));
      else resolve(answer.result);
    };
    const timer = setTimeout(settle, millis, { error: { message: "The host did not answer." } });
    awaited.set(id, settle);
    send({ id, method, params });
  });
}

/**
 * @param {MessageEvent<Message | undefined>} event
 * @param {View} view
 */
function receive({ source, data }, view) {
  if (source !== window.parent || data?.jsonrpc !== "2.0") return;
  const { id, method, params } = data;
  if (method === undefined) {
    if (id !== undefined) awaited.get(id)?.(data);
  } else if (id !== undefined) {
    const known = method === "ping" || method === "ui/resource-teardown";
    send(known ? { id, result: {} } : { id, error: { code: -32601, message: `The card has no method ${method}.` } });
  } else if (method === "ui/notifications/tool-result") {
    view.present(/** @type {ToolResult} */ (params));
  } else if (method === "ui/notifications/tool-cancelled") {
    view.cancel();
  } else if (method === "ui/notifications/host-context-changed") {
    followTheme(/** @type {Host["hostContext"]} */ (params));
  }
}

/**
 * @param {string} name
 * @param {object} args
 */
async function callTool(name, args) {
  // Unlike JSON, postMessage keeps a key whose value is undefined.
  const given = Object.fromEntries(Object.entries(args).filter(([, value]) => value !== undefined));
  return /** @type {ToolResult} */ (await request("tools/call", { name, arguments: given }, CALL_MILLIS));
}

/** @param {View} view */
async function connect(view) {
  window.addEventListener("message", (event) => receive(event, view));
  followSystemTheme();
  const host = /** @type {Host} */ (
    await request(
      "ui/initialize",
      { appInfo: { name: "heartwood-review-card", version: "1" }, appCapabilities: {}, protocolVersion: "2026-01-26" },
      HANDSHAKE_MILLIS,
    )
  );
  hostForwardsCalls = Boolean(host.hostCapabilities?.serverTools);
  followTheme(host.hostContext);
  send({ method: "ui/notifications/initialized" });

  // Height only: the host owns the width, and a view that asked for its own could never grow wider.
  new ResizeObserver(() => {
    const height = Math.ceil(document.body.getBoundingClientRect().height);
    send({ method: "ui/notifications/size-changed", params: { height } });
  }).observe(document.body);
}

/** @param {Host["hostContext"]} context only what changed, so it may have no theme */
function followTheme(context) {
  if (!context?.theme) return;
  hostSetsTheme = true;
  document.documentElement.dataset.theme = context.theme;
}

function followSystemTheme() {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => {
    if (!hostSetsTheme) document.documentElement.dataset.theme = dark.matches ? "dark" : "light";
  };
  dark.addEventListener("change", follow);
  follow();
}
