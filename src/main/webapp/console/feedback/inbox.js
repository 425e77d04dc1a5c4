import { html } from "lit-html";
import { get } from "../app/api.js";
import { href, setQuery } from "../app/router.js";
import { can } from "../app/session.js";
import { input } from "../ui/fields.js";
import { count } from "../ui/format.js";
import { emptyState, pageHeader, segmented } from "../ui/layout.js";
import { Paged } from "../ui/load.js";
import { workareaPicker } from "../ui/workareas.js";
import { reportLine, STATES } from "./report.js";

const NAMES = /** @type {Api.ReportState[]} */ (Object.keys(STATES));

/** @type {import("../app/router.js").Page} */
export default function inboxPage({ query }) {
  // A reviewer comes for what is still open, and anyone else to see what became of their own.
  const chosen = () => query("state") ?? (can("reviewer") ? "open" : "all");
  const reports = new Paged((cursor) =>
    get("/v2/observations", { cursor, workarea_id: query("workarea"), skill: query("skill"), state: NAMES.find((state) => state === chosen()) }),
  );

  /** @param {import("../app/router.js").Query} changes */
  function filter(changes) {
    setQuery(changes);
    reports.reload();
  }

  function empty() {
    const everything = html`<a class="button" href=${href("feedback", { state: "all" })}>Show all reports</a>`;
    if (query("workarea") || query("skill") || !["open", "all"].includes(chosen())) return emptyState("No report matches", undefined, everything);
    const advice = "When a user tells an agent that its answer was wrong, and agrees to share that, the report arrives here.";
    return chosen() === "open" ? emptyState("No report is open", advice, everything) : emptyState("No reports yet", advice);
  }

  /** @type {[string, string][]} */
  const choices = [...NAMES.map((state) => /** @type {[string, string]} */ ([state, STATES[state][0]])), ["all", "All"]];

  return () => html`
    ${pageHeader("Inbox", { lead: can("reviewer") ? "Answers that users reported as wrong. Reports that say much the same are kept together." : "Answers that you reported as wrong." })}
    <div class="filters">
      ${segmented("State", choices, chosen(), (state) => filter({ state }))}
      ${workareaPicker({ label: "Workarea", value: query("workarea"), none: "All", onChange: (workarea) => filter({ workarea }) })}
      ${input({ label: "Skill", value: query("skill"), placeholder: "Any", onChange: (skill) => filter({ skill: skill.trim() }) })}
    </div>
    ${reports.view((items) => html`<ul class="stack tight plain">${grouped(items).map(group)}</ul>`, empty())}
  `;
}

/** In the order of each group's newest. @param {Api.Report[]} reports */
function grouped(reports) {
  /** @type {Map<string, Api.Report[]>} */
  const groups = new Map();
  for (const report of reports) {
    const key = report.group_id ?? report.id;
    groups.set(key, [...(groups.get(key) ?? []), report]);
  }
  return [...groups.values()];
}

/** @param {Api.Report[]} reports */
function group([newest, ...alike]) {
  return html`<li class="memory">
    ${newest && reportLine(newest)}
    ${alike.length > 0
      ? html`<details class="feedback-alike" ?open=${alike.length < 3}>
          <summary class="small muted">${count(alike.length, "similar report")}</summary>
          <div class="stack">${alike.map(reportLine)}</div>
        </details>`
      : ""}
  </li>`;
}
