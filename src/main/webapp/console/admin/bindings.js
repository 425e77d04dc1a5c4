import { html, nothing } from "lit-html";
import { get, post } from "../app/api.js";
import { isRootAdmin, me } from "../app/session.js";
import { confirmAct } from "../ui/confirm.js";
import { formDialog } from "../ui/dialog.js";
import { input, select } from "../ui/fields.js";
import { words } from "../ui/format.js";
import { badge, emptyState, facts, pageHeader } from "../ui/layout.js";
import { Loaded, Paged } from "../ui/load.js";
import { table } from "../ui/table.js";
import { userText, visible } from "../ui/text.js";
import { afterwards } from "../ui/toast.js";
import { workareaName, workareaPicker } from "../ui/workareas.js";
import { accessFields, accessLines, accessOf, standing, works } from "./access.js";
import { addButton, button, muted } from "./parts.js";

/** @param {string[]} issuers */
function bind(issuers) {
  let whom = "group";
  return formDialog({
    title: "Add a binding",
    submit: "Bind",
    wide: true,
    fields: () => html`
      <div class="grid">
        ${select({ label: "Issuer", name: "issuer", options: issuers.map((issuer) => [issuer, visible(issuer)]) })}
        ${select({ label: "Bind", options: [["group", "Each member of a group"], ["subject", "One person"]], onChange: (value) => (whom = value) })}
        ${input({ label: words(whom), name: "name", required: true, hint: "Exactly as the issuer's tokens spell it." })}
        ${whom === "subject" ? input({ label: "Principal", name: "principal", hint: "The name on this person's keys, if any. Their first sign-in fixes it." }) : nothing}
      </div>
      ${accessFields()}
      ${isRootAdmin() ? workareaPicker({ label: "Deny", name: "denial", none: "No denial", hint: "Closed whatever other bindings grant." }) : nothing}
    `,
    run: (values) =>
      post("/v2/identity-bindings", {
        issuer: values.text("issuer"),
        [whom]: values.text("name"),
        principal: values.optional("principal"),
        denials: values.list("denial"),
        ...accessOf(values),
      }),
  });
}

/** @param {Api.Binding} binding */
function bound({ group, subject = "", principal }) {
  return html`${badge(group ? "Group" : "Person")} <span class="strong">${userText(group ?? subject)}</span>
    ${principal ? html`${muted("as")} ${userText(principal)}` : nothing}`;
}

/** @param {Api.Binding} binding */
function lift({ binding_id }) {
  return confirmAct({
    title: "Lift the binding",
    submit: "Lift",
    danger: true,
    run: (removal) => post("/v2/identity-bindings/{binding_id}/lift", removal, { binding_id }),
    preview: (binding) => facts({ For: bound(binding), "This ends": accessLines(binding) }),
  });
}

/** @type {import("../app/router.js").Page} */
export default function bindingsPage() {
  const bindings = new Paged((cursor) => get("/v2/identity-bindings", { cursor }));
  const assigned = new Loaded(async () => {
    const { items } = await get("/v2/tenants/{tenant_id}/issuers", { tenant_id: me().tenant_id ?? "", limit: 200 });
    return [...new Set(items.filter(works).map(({ issuer }) => issuer))];
  });

  /** @param {string[]} issuers */
  const listed = (issuers) =>
    bindings.view(
      (rows) => table("Bindings", rows, {
        Who: (binding) => html`${bound(binding)}<div class="small muted">${userText(binding.issuer)}</div>`,
        Access: accessLines,
        "Default workarea": ({ default_workarea_id: id }) => (id ? workareaName(id) : muted("None")),
        State: standing,
        Actions: (binding) => (binding.lifted_at ? nothing : button("Lift", () => afterwards(lift(binding), "The binding is lifted.", bindings.reload), "small")),
      }),
      issuers.length > 0
        ? emptyState("No bindings", "Until you bind a group or a person, nobody gets in by single sign-on.")
        : emptyState("Single sign-on is not set up", html`The operator assigns an identity provider to this tenant, with <code>heartwood issuers assign</code>.`),
    );

  return () => {
    const issuers = assigned.value ?? [];
    return html`
      ${pageHeader("Identity bindings", {
        lead: "An identity provider says who is calling. Bindings say what they may do, and add up.",
        actions: issuers.length > 0 && addButton("Add a binding", () => afterwards(bind(issuers), "The binding is added.", bindings.reload)),
      })}
      ${assigned.view(listed)}
    `;
  };
}
