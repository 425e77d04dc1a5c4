import { html, nothing } from "lit-html";
import { get } from "../app/api.js";
import { href } from "../app/router.js";
import { can } from "../app/session.js";
import { useStyles } from "../app/view.js";
import { ago } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { notice, pageHeader, panel } from "../ui/layout.js";
import { Loaded } from "../ui/load.js";
import { table } from "../ui/table.js";
import { userText } from "../ui/text.js";
import { workareaName } from "../ui/workareas.js";
import { columnChart } from "./charts.js";
import { connectAnAgent } from "./connect.js";

await useStyles(import.meta.resolve("./home.css"));

const DAY = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });

/** @type {import("../app/router.js").Page} */
export default function homePage() {
  const overview = new Loaded(() => get("/v2/overview"));
  const diagnosis = can("admin") ? new Loaded(() => get("/v2/diagnosis")) : undefined;
  return () => html`
    ${pageHeader("Home", { lead: "What is waiting for you, and for how long." })}
    ${overview.view((seen) => (seen.has_memories || seen.queue.count + seen.reports.count > 0 ? dashboard(seen) : connectAnAgent()))}
    ${diagnosis?.view(troubles)}
  `;
}

/** @param {Api.Overview} overview */
function dashboard({ queue, reports, proposals, days }) {
  if (!can("reviewer")) {
    return notice("info", html`You are not a reviewer, so nothing waits for your verdict. You can <a href=${href("memories")}>search the memories</a>.`);
  }
  const ages = queue.by_age.map(({ under_hours: hours, count }) => ({ label: age(hours), values: [count] }));
  /** @param {(day: (typeof days)[number]) => number[]} values */
  const daily = (values) => days.map((day) => ({ label: DAY.format(new Date(day.date)), values: values(day) }));
  /** @type {typeof columnChart} */
  const chart = (title, ...rest) => panel(title, columnChart(title, ...rest));
  return html`
    <div class="grid">
      ${tile("Memories to review", queue, "review")} ${tile("Reports to triage", reports, "feedback")}
      ${tile("Proposals to ratify", proposals, "admin/proposals")}
    </div>
    <div class="grid">
      ${chart("Age of the queue", [{ name: "Held", tone: "accent" }], ages)}
      ${chart("Verdicts a day", [{ name: "Approved", tone: "good" }, { name: "Rejected", tone: "bad" }], daily((day) => [day.approved, day.rejected]), { endsOnly: true })}
      ${chart("Reports a day", [{ name: "Reported", tone: "info" }], daily((day) => [day.reported]), { endsOnly: true })}
    </div>
    ${queue.workareas.length > 0 ? byWorkarea(queue.workareas) : nothing}
  `;
}

/** @param {number} [hours] */
function age(hours) {
  if (hours === undefined) return "older";
  return hours < 24 ? `< ${hours} h` : `< ${hours / 24} d`;
}

/** @param {string} title @param {{count: number, oldest_since?: string}} waiting @param {string} path */
function tile(title, { count, oldest_since: since }, path) {
  return html`<a class="card home-tile ${count > 0 ? "waiting" : ""}" href=${href(path)}>
    <span class="row spread strong">${title} ${icon("next")}</span>
    <span class="home-figure">${count.toLocaleString("en")}</span>
    <span class="small muted">${since ? html`The oldest came ${ago(since)}` : "Nothing is waiting"}</span>
  </a>`;
}

/** @param {Api.Overview["queue"]["workareas"]} workareas */
function byWorkarea(workareas) {
  return table("The queue by workarea", workareas, {
    Workarea: (row) => html`<span class="strong">${workareaName(row.workarea_id)}</span>`,
    Waiting: (row) => row.count.toLocaleString("en"),
    Oldest: (row) => ago(row.oldest_since),
    Actions: (row) => html`<a class="button small" href=${href("review", { workarea: row.workarea_id })}>Review</a>`,
  });
}

/** @param {Api.Diagnosis} diagnosis */
function troubles({ items }) {
  if (items.length === 0) return nothing;
  /** @param {Api.Trouble} trouble */
  const line = ({ blocking, workarea_id: id, detail, remedy }) =>
    notice(blocking ? "bad" : "warn", html`<p class="strong">${id ? html`${workareaName(id)}: ` : nothing}${userText(detail)}</p><p>${userText(remedy)}</p>`);
  return panel("Needs an admin", items.map(line));
}
