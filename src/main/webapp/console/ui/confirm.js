import { html, nothing } from "lit-html";
import { formDialog } from "./dialog.js";
import { input } from "./fields.js";
import { Values } from "./form.js";
import { Loaded } from "./load.js";

const TYPING_MILLIS = 300;

/**
 * Shows what an act would do, from its dry run, and does it only once that has been shown. Changing a field runs the
 * preview again. Gives the act's answer, or undefined if the person cancelled.
 * @template T
 * @param {object} act
 * @param {string} act.title
 * @param {string} act.submit
 * @param {boolean} [act.danger]
 * @param {boolean} [act.wide]
 * @param {import("../app/view.js").View} [act.fields] words or fields above the preview
 * @param {(removal: {reason?: string, dry_run: boolean}, values: Values) => Promise<T>} act.run
 * @param {(answer: T) => unknown} act.preview
 */
export function confirmAct({ title, submit, danger, wide, fields, run, preview }) {
  /** @type {Loaded<T> | undefined} */
  let dryRun;
  let previewed = "";

  /** @param {HTMLFormElement} element @param {number} pause which spares the server a dry run for each letter typed */
  function refresh(element, pause) {
    const entries = JSON.stringify([...new FormData(element)].filter(([name]) => name !== "reason"));
    if (entries === previewed) return;
    previewed = entries;
    const rehearse = async () => {
      await new Promise((resolve) => setTimeout(resolve, pause));
      if (entries !== previewed) throw new Error("The form has changed.");
      return run({ dry_run: true }, new Values(element));
    };
    dryRun = element.checkValidity() ? new Loaded(rehearse) : undefined;
  }

  return formDialog({
    title,
    submit,
    danger,
    wide,
    ready: () => dryRun?.value !== undefined,
    run: (values) => run({ reason: values.optional("reason"), dry_run: false }, values),
    fields: () => html`
      ${fields?.()}
      <div class="preview stack" aria-live="polite">${dryRun?.view(preview) ?? nothing}</div>
      ${input({ label: "Reason", name: "reason", hint: "Optional. It is kept with the journal's event." })}
    `,
    onOpen(dialog) {
      const element = /** @type {HTMLFormElement} */ (dialog.querySelector("form"));
      for (const type of ["input", "change"]) element.addEventListener(type, (event) => refresh(element, event instanceof InputEvent ? TYPING_MILLIS : 0));
      refresh(element, 0);
    },
  });
}
