import { html, nothing } from "lit-html";
import { get } from "../app/api.js";
import { setQuery } from "../app/router.js";
import { me } from "../app/session.js";
import { input } from "../ui/fields.js";
import { ago, words } from "../ui/format.js";
import { badge, emptyState, pageHeader } from "../ui/layout.js";
import { Paged } from "../ui/load.js";
import { table } from "../ui/table.js";
import { accessLines, standing } from "./access.js";
import { issueKey } from "./key-acts.js";
import { keyHref } from "./links.js";
import { addButton, nameLink } from "./parts.js";

/** @type {import("../app/router.js").Page} */
export default function keysPage({ query }) {
  const keys = new Paged((cursor) => get("/v2/keys", { principal: query("principal"), cursor }));

  /** @param {string} principal */
  function find(principal) {
    setQuery({ principal: principal.trim() });
    keys.reload();
  }

  return () => html`
    ${pageHeader("Keys", {
      lead: "A key says who is calling and what they may do. Each change holds from its next request.",
      actions: addButton("Issue a key", async () => (await issueKey()) && keys.reload()),
    })}
    <div class="filters">${input({ label: "Find by principal", type: "search", value: query("principal"), placeholder: "The exact name", onChange: find })}</div>
    ${keys.view(
      (rows) => table("Keys", rows, {
        Principal: (key) => html`${nameLink(keyHref(key.key_id), key.principal)} ${key.key_id === me().key_id ? badge("You", "accent") : nothing}`,
        "Held by": (key) => words(key.held_by),
        Access: accessLines,
        Issued: (key) => ago(key.created_at),
        State: standing,
      }),
      emptyState("No keys", "You see the keys that you could have issued."),
    )}
  `;
}
