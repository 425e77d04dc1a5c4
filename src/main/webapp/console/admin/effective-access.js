import { html, nothing } from "lit-html";
import { get } from "../app/api.js";
import { words } from "../ui/format.js";
import { badge, emptyState, panel } from "../ui/layout.js";
import { Paged } from "../ui/load.js";
import { table } from "../ui/table.js";
import { workareaName, workareaPicker } from "../ui/workareas.js";
import { grantLine } from "./access.js";
import { workareaLink } from "./links.js";
import { lines, muted } from "./parts.js";

/** @type {Record<Api.Ruling["because"], string>} */
const GROUNDS = {
  granted: "Granted",
  key_inactive: "The key is revoked or expired",
  role_missing: "The key lacks the role",
  denial: "Denied",
  grant_denies: "Left out of its grant",
  not_granted: "Not granted here",
  banned: "The principal is banned",
  frozen: "The workarea is frozen",
  human_required: "Only people review here",
};

/** @param {Api.Ruling} ruling */
function groundOf({ because, grant, denial }) {
  return JSON.stringify([because, denial ?? grant]);
}

/** Each ground once. A role that the key lacks everywhere explains nothing about one workarea. @param {Api.Ruling[]} rulings */
function grounds(rulings) {
  const distinct = new Map(rulings.filter(({ because }) => because !== "role_missing").map((ruling) => [groundOf(ruling), ruling]));
  return [...distinct].map(([ground, { allowed, because, grant, denial }]) => {
    if (allowed && grant) return grantLine(grant);
    const verbs = rulings.filter((ruling) => groundOf(ruling) === ground).map(({ verb }) => verb);
    return html`${GROUNDS[because]}${denial ? html` at ${workareaName(denial)}` : nothing}${muted(`: cannot ${verbs.join(", ")}`)}`;
  });
}

/** What the server would answer this key in each workarea, and why. @param {string} key_id */
export function effectiveAccess(key_id) {
  let chosen = "";
  const access = new Paged((cursor) => get("/v2/keys/{key_id}/effective-access", { key_id, workarea_id: chosen, cursor }));

  /** @param {string} id */
  function narrow(id) {
    chosen = id;
    access.reload();
  }

  /** @param {Api.WorkareaAccess} row */
  function verbs({ verbs: rulings }) {
    const allowed = rulings.filter((ruling) => ruling.allowed);
    return allowed.length > 0 ? html`<span class="row tight">${allowed.map(({ verb }) => badge(words(verb), "good"))}</span>` : muted("Nothing");
  }

  const view = () => panel("Effective access", html`
    <div class="filters">${workareaPicker({ label: "In workarea", none: "All that are not private", value: chosen, onChange: narrow })}</div>
    ${access.view(
      (rows) => table("Effective access", rows, { Workarea: (row) => workareaLink(row.workarea_id), May: verbs, Because: (row) => lines(grounds(row.verbs)) }),
      emptyState("No workarea is listed", "Find a private one by its name."),
    )}
  `);

  return { view, reload: access.reload };
}
