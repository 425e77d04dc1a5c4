import { html, nothing } from "lit-html";
import { keyed } from "lit-html/directives/keyed.js";
import { here, href, setQuery } from "../app/router.js";
import { can } from "../app/session.js";
import { words } from "../ui/format.js";
import { notice, pageHeader, segmented } from "../ui/layout.js";
import { memoryHref } from "../ui/memory.js";
import { userText } from "../ui/text.js";
import { toast } from "../ui/toast.js";
import { addButton, button } from "./parts.js";
import { addMapping, defineTerm, makeRelease } from "./vocabulary-acts.js";
import { TABS } from "./vocabulary-views.js";

/** @typedef {keyof typeof TABS} TabName */

/** @type {import("../app/router.js").Page} */
export default function vocabularyPage({ param, query }) {
  const vocabulary = param("prefix");
  const release = query("release");
  const names = /** @type {TabName[]} */ (release ? ["terms", "mappings"] : Object.keys(TABS));
  const tab = () => names.find((name) => name === query("tab")) ?? "terms";

  /** @param {Promise<Api.Memory | undefined>} submission */
  async function submitted(submission) {
    const memory = await submission;
    if (memory) toast(memory.state === "held" ? "Submitted. It is listed once a reviewer has approved it." : "That is what is served already.");
  }

  const revise = can("writer") ? (/** @type {Api.Term} */ term) => submitted(defineTerm(vocabulary, term)) : undefined;
  const openTab = () => TABS[tab()]({ vocabulary, release, revise });
  let view = openTab();

  /** @param {TabName} name */
  function choose(name) {
    setQuery({ tab: name });
    view = openTab();
  }

  return () => html`
    ${pageHeader(html`Vocabulary ${userText(vocabulary)}`, {
      back: { href: href("admin/vocabularies"), label: "Vocabularies" },
      lead: `Terms, mappings and releases wait in the review queue, as memories do.${can("writer") ? "" : " Adding them needs the role writer."}`,
      actions: can("writer") && [
        button("Make a release", () => submitted(makeRelease(vocabulary))),
        button("Add a mapping", () => submitted(addMapping(vocabulary))),
        addButton("Add a term", () => submitted(defineTerm(vocabulary))),
      ],
    })}
    ${release ? notice("info", html`This is what <a href=${memoryHref(release)}>a release</a> pinned. <a href=${href(here())}>Show what is served now</a>.`) : nothing}
    ${segmented("View", names.map((name) => [name, words(name)]), tab(), choose)} ${keyed(view, view())}
  `;
}
