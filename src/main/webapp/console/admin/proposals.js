import { html, nothing } from "lit-html";
import { get, post } from "../app/api.js";
import { setQuery } from "../app/router.js";
import { can, me } from "../app/session.js";
import { formDialog } from "../ui/dialog.js";
import { input } from "../ui/fields.js";
import { ago, words } from "../ui/format.js";
import { badge, emptyState, facts, notice, pageHeader, segmented } from "../ui/layout.js";
import { Paged } from "../ui/load.js";
import { memoryCard } from "../ui/memory.js";
import { longText, userText } from "../ui/text.js";
import { afterwards } from "../ui/toast.js";
import { forgetWorkareas } from "../ui/workareas.js";
import { RUNGS } from "./ladder.js";
import { shortId, workareaLink } from "./links.js";
import { button, muted } from "./parts.js";

/** @typedef {Api.Proposal & {ends: Api.Memory[]}} Shown A claim edge cannot be judged without its two memories. */

/** @type {[Api.ProposalState, string][]} */
const STATES = [["pending", "Pending"], ["ratified", "Ratified"], ["declined", "Declined"]];

/** @param {Api.Proposal} proposal @returns {Promise<Shown>} */
async function withEnds(proposal) {
  const ids = proposal.kind === "claim_edge" ? [proposal.from_id, proposal.to_id ?? ""] : [];
  const ends = await Promise.allSettled(ids.map((id) => get("/v2/memories/{artifact_id}", { artifact_id: id })));
  return { ...proposal, ends: ends.flatMap((end) => (end.status === "fulfilled" ? [end.value] : [])) };
}

/** @param {Shown} proposal */
function substance({ kind, from_id: from, to_id: to = "", to_status: rung, label = "", ends }) {
  const relation = badge(userText(label), "accent");
  if (rung) return html`<p>${workareaLink(from)} becomes <strong>${rung}</strong>. ${muted(`${RUNGS[rung]} There is no way back.`)}</p>`;
  if (kind === "workarea_edge") return html`<p class="row">${workareaLink(from)} ${relation} ${workareaLink(to)}</p>`;
  /** @param {string} id */
  const end = (id) => {
    const memory = ends.find((found) => found.artifact_id === id);
    return memory ? memoryCard(memory) : notice("warn", html`The memory ${shortId(id)} could not be read.`);
  };
  return html`<div class="stack tight">
    ${end(from)}
    <p>${relation} ${muted("Once ratified, the memory above counts as derived from the one below.")}</p>
    ${end(to)}
  </div>`;
}

/** @type {import("../app/router.js").Page} */
export default function proposalsPage({ query }) {
  const state = () => STATES.find(([value]) => value === query("state"))?.[0] ?? "pending";
  const proposals = new Paged(async (cursor) => {
    const page = await get("/v2/proposals", { state: state(), cursor });
    return { ...page, items: await Promise.all(page.items.map(withEnds)) };
  });

  /** @param {Shown} proposal @param {"ratify" | "decline"} verb @param {string} news */
  function decide(proposal, verb, news) {
    const decided = formDialog({
      title: `${words(verb)} the proposal`,
      submit: words(verb),
      fields: () => html`${substance(proposal)} ${input({ label: "Reason", name: "reason", hint: "Optional. It is kept with the journal's event." })}`,
      run: (values) => post(`/v2/proposals/{proposal_id}/${verb}`, { reason: values.optional("reason") }, { proposal_id: proposal.proposal_id }),
    });
    return afterwards(decided, news, () => {
      forgetWorkareas();
      proposals.reload();
    });
  }

  /** @param {Shown} proposal */
  function acts(proposal) {
    if (proposal.state !== "pending") return html`<span class="small muted">${words(proposal.state)} by ${userText(proposal.decided_by ?? "the server")}</span>`;
    const own = proposal.proposer === me().principal;
    return html`
      ${own || !can("reviewer") ? badge(own ? "Awaits another reviewer" : "Awaits a reviewer", "warn") : nothing}
      ${can("reviewer") ? button("Decline", () => decide(proposal, "decline", "The proposal is declined."), "small") : nothing}
      ${can("reviewer") && !own ? button("Ratify", () => decide(proposal, "ratify", "The proposal is ratified."), "small primary") : nothing}
    `;
  }

  /** @param {Shown} proposal */
  const card = (proposal) => html`<article class="card stack">
    <div class="row spread">
      <div>
        <h2>${proposal.to_status ? "Step up the ladder" : words(proposal.kind)}</h2>
        <p class="small muted">Proposed by ${userText(proposal.proposer)}, ${ago(proposal.created_at)}</p>
      </div>
      <div class="row">${acts(proposal)}</div>
    </div>
    ${substance(proposal)} ${proposal.note ? facts({ Note: longText(proposal.note) }) : nothing}
  </article>`;

  return () => html`
    ${pageHeader("Proposals", { lead: "Ladder steps and edges take effect once a reviewer other than the proposer ratifies them." })}
    ${segmented("State", STATES, state(), (chosen) => {
      setQuery({ state: chosen });
      proposals.reload();
    })}
    ${proposals.view((rows) => rows.map(card), emptyState(`No ${state()} proposals`, "An admin proposes steps and edges on a workarea's page."))}
  `;
}
