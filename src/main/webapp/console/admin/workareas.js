import { html, nothing } from "lit-html";
import { get, refusedWith } from "../app/api.js";
import { setQuery } from "../app/router.js";
import { granted, me } from "../app/session.js";
import { checkbox, input } from "../ui/fields.js";
import { count, words } from "../ui/format.js";
import { badge, emptyState, pageHeader, panel } from "../ui/layout.js";
import { Loaded, Paged } from "../ui/load.js";
import { table } from "../ui/table.js";
import { workareaName } from "../ui/workareas.js";
import { workareaHref } from "./links.js";
import { addButton, nameLink } from "./parts.js";
import { lazyTree } from "./tree.js";
import { createWorkarea } from "./workarea-acts.js";

/** What sets a workarea apart from a plain one. @param {Api.Workarea} area */
function marks({ status, policy }) {
  return html`<span class="row tight">
    ${policy.private ? badge("Private", "warn") : nothing} ${policy.shared_down ? badge("Shared down", "info") : nothing}
    ${policy.approvals > 1 ? badge(count(policy.approvals, "approval")) : nothing} ${status === "development" ? nothing : badge(words(status), "good")}
  </span>`;
}

/** The highest workareas that the caller may read. */
async function tops() {
  const { root_workarea_id: root, grants } = me();
  const ids = [...new Set(root ? [root] : grants.map((grant) => grant.workarea_id))];
  const found = await Promise.all(ids.map((id) => get("/v2/workareas/{workarea_id}", { workarea_id: id }).catch(absent)));
  return found.filter((area) => area !== undefined);
}

/** A grant may name a workarea that has since been erased, or denied. @param {unknown} error */
function absent(error) {
  if (refusedWith(error, "access.not_found") || refusedWith(error, "lifecycle.erased")) return undefined;
  throw error;
}

/** @type {import("../app/router.js").Page} */
export default function workareasPage({ query }) {
  const listing = () => ({ include_private: query("private") ? true : undefined });
  // If one page holds them all, it shows which have no children.
  const overview = new Loaded(() => get("/v2/workareas", { ...listing(), limit: 200 }));
  const tree = lazyTree({
    id: (/** @type {Api.Workarea} */ area) => area.workarea_id,
    name: (area) => area.name,
    row: (area) => html`${nameLink(workareaHref(area.workarea_id), area.name)} ${marks(area)}`,
    children: (area, cursor) => get("/v2/workareas", { ...listing(), parent_id: area.workarea_id, cursor }),
    isLeaf: (area) => overview.value !== undefined && !overview.value.next_cursor && !overview.value.items.some((other) => other.parent_id === area.workarea_id),
  });
  const highest = new Loaded(async () => {
    const areas = await tops();
    areas.forEach(tree.open);
    return areas;
  });
  const named = new Paged(async (cursor) => (query("name") ? get("/v2/workareas", { name: query("name"), cursor }) : { items: [] }));

  /** @param {string} name */
  function find(name) {
    setQuery({ name: name.trim() });
    named.reload();
  }

  /** @param {boolean} wanted */
  function showPrivate(wanted) {
    setQuery({ private: wanted ? "shown" : undefined });
    overview.reload();
    tree.reload();
  }

  const found = () =>
    named.view(
      (areas) => table("Workareas of that name", areas, {
        Workarea: (area) => nameLink(workareaHref(area.workarea_id), area.name),
        Beneath: (area) => area.parent_id && workareaName(area.parent_id),
        Policy: marks,
      }),
      emptyState("No workarea has that name", "Names are encrypted, so only the exact name finds one."),
    );

  return () => html`
    ${pageHeader("Workareas", {
      lead: "Where memories live. Grants and review policies flow down the tree.",
      actions: addButton("New workarea", () => createWorkarea(granted("admin")[0])),
    })}
    <div class="filters">
      ${input({ label: "Find by exact name", type: "search", value: query("name"), placeholder: "Private workareas too", onChange: find })}
    </div>
    ${query("name") ? found() : panel("Tree", highest.view(tree.view), checkbox({ label: "Show private ones", checked: Boolean(query("private")), onChange: showPrivate }))}
  `;
}
