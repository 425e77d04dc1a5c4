import { get, send, urlOf } from "./api.js";

/** @type {Api.Identity | undefined} */
let identity;

export async function identify() {
  identity = await get("/v2/whoami");
  return identity;
}

export function signedIn() {
  return identity !== undefined;
}

export function me() {
  if (!identity) throw new Error("Nobody is signed in.");
  return identity;
}

/** Whether the caller holds any of the roles anywhere. It only hides what would be refused: the server decides. @param {Api.Role[]} roles */
export function can(...roles) {
  return roles.some((role) => identity?.roles.includes(role));
}

export function canRead() {
  return can("reader", "writer", "reviewer", "admin");
}

/** The tops of the subtrees on which the caller holds a role. @param {Api.Role} role */
export function granted(role) {
  return me().grants.filter((grant) => grant.role === role).map((grant) => grant.workarea_id);
}

/** Tenant-wide matters need an admin at the root to whom nothing is denied. */
export function isRootAdmin() {
  const { grants, denials, root_workarea_id: root } = me();
  return denials.length === 0 && grants.some(({ role, workarea_id: id, deny }) => role === "admin" && id === root && !deny?.length);
}

/** Work that must end before the next page asks the server, or the session ends. @type {Set<() => Promise<unknown>>} */
export const beforeLeaving = new Set();

export function finishWork() {
  return Promise.all([...beforeLeaving].map((finish) => finish()));
}

export async function signOut() {
  await finishWork();
  const answer = /** @type {{issuer_sign_out_url?: string}} */ (await send(urlOf("/auth/sign-out"), {}));
  location.assign(answer.issuer_sign_out_url ?? "sign-in");
}
