import { html } from "lit-html";
import { formDialog } from "../ui/dialog.js";
import { input, textarea } from "../ui/fields.js";
import { workareaPicker } from "../ui/workareas.js";
import { expectationEditor } from "./expectations.js";

/** @param {{prompt?: string, rubric?: string}} start */
export function promptFields({ prompt, rubric }) {
  return html`
    ${textarea({
      label: "Prompt",
      name: "prompt",
      value: prompt,
      rows: 2,
      required: true,
      hint: "What the user asked. Every reader of the workarea can read a sample, so leave out personal details.",
    })}
    ${textarea({ label: "Rubric", name: "rubric", value: rubric, rows: 2, hint: "Optional. What a good answer says, for whoever grades the exported samples." })}
  `;
}

/**
 * @param {object} spec
 * @param {string} spec.title
 * @param {string} spec.submit
 * @param {Partial<Api.SampleDraft>} spec.start
 * @param {(sample: Api.NewSample) => Promise<Api.Sample>} spec.run
 */
export function sampleDialog({ title, submit, start, run }) {
  const editor = expectationEditor(start.suggested ?? { must_return: [], must_not_return: [] });
  return formDialog({
    title,
    submit,
    wide: true,
    fields: () => html`
      ${promptFields(start)} ${editor.view()}
      <div class="filters">
        ${input({ label: "Name", name: "name", value: start.sample_id, required: true })}
        ${workareaPicker({ label: "Recall in", name: "workarea", value: start.workarea_id, required: true })}
        ${input({ label: "Hits to look at", name: "k", type: "number", min: 1, max: 100, value: 8 })}
      </div>
    `,
    run: (values) =>
      run({
        workarea_id: values.text("workarea"),
        sample_id: values.text("name"),
        prompt: values.text("prompt"),
        // Sent even when empty, or the draft's own would come back.
        rubric: values.text("rubric"),
        k: values.number("k"),
        ...editor.lists(),
      }),
  });
}
