import { html, nothing } from "lit-html";
import { get, post } from "../app/api.js";
import { isRootAdmin, me } from "../app/session.js";
import { confirmAct } from "../ui/confirm.js";
import { copyable } from "../ui/copy.js";
import { formDialog } from "../ui/dialog.js";
import { checkbox, input } from "../ui/fields.js";
import { ago } from "../ui/format.js";
import { badge, emptyState, facts, pageHeader } from "../ui/layout.js";
import { Paged } from "../ui/load.js";
import { userText } from "../ui/text.js";
import { afterwards } from "../ui/toast.js";
import { works } from "./access.js";
import { keyLink, keyName, shortId } from "./links.js";
import { addButton, button, figures, muted } from "./parts.js";

/** A checkbox for each key that can be in an audience. Members stay listed, whichever page of keys they are on. @param {string[]} members */
function audienceField(members) {
  const keys = new Paged((cursor) => get("/v2/keys", { cursor, limit: 200 }));
  /** @param {Api.Key} key */
  const candidate = (key) => checkbox({ name: "key", value: key.key_id, label: html`${userText(key.principal)} ${muted(`(${key.roles.join(", ")})`)} ${shortId(key.key_id)}` });
  return () => html`<fieldset>
    <legend class="small">Audience</legend>
    <div class="admin-choices">
      ${members.map((id) => checkbox({ name: "key", value: id, checked: true, label: html`${keyName(id)} ${shortId(id)}` }))}
      ${keys.view((rows) => rows.filter((key) => works(key) && !members.includes(key.key_id)).map(candidate), nothing)}
    </div>
    <p class="small muted">Only these keys see the simulation. It adds no grants.</p>
  </fieldset>`;
}

function start() {
  const audience = audienceField([]);
  return formDialog({
    title: "Start a simulation",
    submit: "Start",
    fields: () => html`${input({ label: "Label", name: "label", required: true, placeholder: "New refund rules" })} ${audience()}`,
    run: (values) => post("/v2/simulations", { label: values.text("label"), audience: values.all("key") }),
  });
}

/** @param {Api.Simulation} simulation */
function changeAudience({ simulation_id, audience }) {
  return formDialog({
    title: "Change the audience",
    submit: "Save",
    fields: audienceField(audience),
    run(values) {
      const chosen = values.all("key");
      const change = { add: chosen.filter((id) => !audience.includes(id)), remove: audience.filter((id) => !chosen.includes(id)) };
      return post("/v2/simulations/{simulation_id}/audience", change, { simulation_id });
    },
  });
}

/** @param {Api.Simulation} simulation */
function end({ simulation_id, label }) {
  return confirmAct({
    title: "End the simulation",
    submit: "End",
    danger: true,
    fields: () => html`<p>Nothing of <strong>${userText(label)}</strong> becomes real. To adopt a change, submit it again outside the simulation.</p>`,
    run: (removal) => post("/v2/simulations/{simulation_id}/end", removal, { simulation_id }),
    preview: ({ demoted, withdrawn }) => figures({ "Approved, to be demoted": demoted, "Held, to be withdrawn": withdrawn }),
  });
}

/** @type {import("../app/router.js").Page} */
export default function simulationsPage() {
  const simulations = new Paged((cursor) => get("/v2/simulations", { cursor }));

  /** @param {Api.Simulation} simulation */
  function card(simulation) {
    const { label, creator, audience, created_at: started, ended_at: ended, simulation_id: id } = simulation;
    const managed = !ended && (isRootAdmin() || creator === me().principal);
    return html`<article class="card stack">
      <div class="row spread">
        <div class="row"><h2>${userText(label)}</h2>${ended ? badge("Ended") : badge("Running", "good")}</div>
        <div class="row">
          ${managed ? button("Audience", () => afterwards(changeAudience(simulation), "The audience is changed.", simulations.reload), "small") : nothing}
          ${managed ? button("End", () => afterwards(end(simulation), "The simulation is ended.", simulations.reload), "small") : nothing}
        </div>
      </div>
      ${facts({
        Started: html`${ago(started)}, by ${userText(creator)}`,
        Ended: ended && ago(ended),
        Audience: audience.length > 0 ? html`<span class="row">${audience.map(keyLink)}</span>` : managed && muted("Nobody yet"),
        "Submit with": !ended && copyable(`"simulation_id": "${id}"`, "the simulation's id"),
      })}
    </article>`;
  }

  return () => html`
    ${pageHeader("Simulations", {
      lead: "Try a change to memory on a few keys before it is made for all.",
      actions: addButton("Start a simulation", () => afterwards(start(), "The simulation is running.", simulations.reload)),
    })}
    ${simulations.view((rows) => rows.map(card), emptyState("No simulations", "A simulation's memories are reviewed as usual, and only its audience recalls them."))}
  `;
}
