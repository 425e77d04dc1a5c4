import { html, nothing } from "lit-html";
import { get, post } from "../app/api.js";
import { confirmAct } from "../ui/confirm.js";
import { checkbox, input, select } from "../ui/fields.js";
import { facts, notice, panel } from "../ui/layout.js";
import { Loaded } from "../ui/load.js";
import { userText } from "../ui/text.js";
import { afterwards } from "../ui/toast.js";
import { DAY, duration, durationOptions, HOUR } from "./durations.js";
import { button, muted, showOnce } from "./parts.js";

/** @type {Record<Api.SettingsView["changed"][number], string>} */
const NAMES = { webhook_url: "the webhook's address", webhook_secret: "the webhook's secret", review_overdue_seconds: "when review is overdue" };

/** @param {Api.SettingsView} settings */
function summary(settings) {
  return facts({ Webhook: settings.webhook_url ? userText(settings.webhook_url) : muted("None"), "Overdue after": duration(settings.review_overdue_seconds) });
}

/** @param {Api.SettingsView} validated */
function preview({ changed }) {
  return changed.length > 0 ? notice("good", `Valid. This changes ${changed.map((name) => NAMES[name]).join(" and ")}.`) : muted("This changes nothing yet.");
}

/** @param {Api.SettingsView} settings */
function change({ webhook_url: url, review_overdue_seconds: overdue }) {
  return confirmAct({
    title: "Change the settings",
    submit: "Apply",
    fields: () => html`
      ${input({ label: "Webhook", name: "url", type: "url", value: url, hint: "On a host that the operator allows. Leave it empty for none." })}
      ${url ? checkbox({ label: "Make a new secret", name: "renew", hint: "The present one stops signing at once." }) : nothing}
      ${select({ label: "Overdue after", name: "overdue", value: overdue, options: durationOptions([HOUR, 4 * HOUR, DAY, 3 * DAY, 7 * DAY], overdue) })}
    `,
    run({ dry_run: dryRun, reason }, values) {
      const address = values.optional("url");
      /** @type {Api.SettingsChange["reset"]} */
      const reset = address ? (values.checked("renew") ? ["webhook_secret"] : []) : ["webhook_url"];
      const request = { webhook_url: address === url ? undefined : address, review_overdue_seconds: values.number("overdue"), reset, reason };
      return post(dryRun ? "/v2/settings/validate" : "/v2/settings/apply", request);
    },
    preview,
  });
}

export function noticesPanel() {
  const settings = new Loaded(() => get("/v2/settings"));

  /** @param {Api.SettingsView} applied */
  function takeIn({ webhook_secret: secret }) {
    if (secret) showOnce("The webhook's secret", secret, "secret", "The receiver checks each notice's signature with it, as Standard Webhooks describes.");
    settings.reload();
  }

  return () => {
    const { value } = settings;
    return panel(
      "Review notices",
      html`
        <p class="muted">The webhook is told when items await review, and again when they are overdue. It gets counts and ids, and no text.</p>
        ${value?.webhook_failure ? notice("bad", html`The last delivery failed, and is being retried: ${userText(value.webhook_failure)}`) : nothing}
        ${settings.view(summary)}
      `,
      value && button("Change", () => afterwards(change(value), "The settings are applied.", takeIn), "small"),
    );
  };
}
