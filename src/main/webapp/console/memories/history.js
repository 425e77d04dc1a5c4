import { html, nothing } from "lit-html";
import { can } from "../app/session.js";
import { ago } from "../ui/format.js";
import { authors, memoryHref, memoryText, stateBadge } from "../ui/memory.js";
import { userText } from "../ui/text.js";
import { serveAgain } from "./acts.js";
import { comparison } from "./comparison.js";

/** Who approved a version, with their reasons where the caller may read them. @param {Api.Dossier} dossier @param {string} id */
export function approvals({ history: revisions }, id) {
  const given = revisions.find((revision) => revision.artifact_id === id)?.approvals ?? [];
  if (given.length === 0) return undefined;
  return given.map(({ reviewer, reason }, index) => html`${index > 0 ? ", " : ""}${userText(reviewer)}${reason ? html` <span class="muted">“${userText(reason)}”</span>` : nothing}`);
}

/**
 * The claim's versions, each as a change to the one that it replaces.
 * @param {Api.Dossier} dossier
 * @param {Api.Memory[]} versions
 * @param {() => unknown} changed
 */
export function history(dossier, versions, changed) {
  if (versions.length === 1 && dossier.state === "promoted") return html`<p class="muted">The claim has no other version that you can read.</p>`;

  /** @param {Api.Memory} version */
  function entry(version) {
    const before = versions.find(({ artifact_id: id }) => id === version.supersedes);
    const approvers = approvals(dossier, version.artifact_id);
    const shown = version.artifact_id === dossier.artifact_id;
    const name = version.version ? `Version ${version.version}` : "Proposed";
    const restorable = ["superseded", "demoted"].includes(version.state) && !version.retire && !version.simulation_id;
    return html`<li class="memory" aria-current=${shown ? "true" : nothing}>
      <div class="row">
        ${shown ? html`<h3>${name}</h3>` : html`<h3><a href=${memoryHref(version.artifact_id)}>${name}</a></h3>`} ${stateBadge(version.state)}
        ${restorable && can("admin")
          ? html`<button class="button small push" @click=${() => serveAgain(version, versions, changed)}>Serve this again</button>`
          : nothing}
      </div>
      ${before && !version.retire ? comparison(before.text, version.text) : memoryText(version, { limit: 300 })}
      <p class="small muted">Written by ${authors(version)} ${ago(version.created_at)}${approvers ? html`, approved by ${approvers}` : nothing}</p>
    </li>`;
  }
  return html`<ol class="stack tight plain">${versions.map(entry)}</ol>`;
}
