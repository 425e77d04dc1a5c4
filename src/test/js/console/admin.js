// What the administration pages' tests share.
import { check } from "./harness.js";

export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
export const follow = (scope, name) => scope.getByRole("link", { name, exact: true }).click();
export const sees = (scope, text) => scope.getByText(text).first().waitFor();
export const row = (scope, text) => scope.getByRole("row").filter({ hasText: text });
export const panel = (page, name) => page.getByRole("region", { name, exact: true });

/** Types into, chooses from or ticks each field, by its label. */
export async function fill(scope, fields) {
  for (const [label, value] of Object.entries(fields)) {
    if (value === true) {
      await scope.getByRole("checkbox", { name: new RegExp(`^${label}`) }).check();
    } else {
      const field = scope.getByLabel(label, { exact: true });
      await ((await field.evaluate((element) => element.tagName)) === "SELECT" ? field.selectOption(value) : field.fill(value));
    }
  }
}

/** Fills the open dialog, waits for what it `shows`, checks it under the name `checked`, and sends it. */
export async function answer(page, submit, fields = {}, { shows, checked } = {}) {
  const dialog = page.getByRole("dialog");
  await fill(dialog, fields);
  if (shows) await sees(dialog, shows);
  if (checked) await check(page, checked);
  await press(dialog, submit);
  await dialog.getByRole("button", { name: submit, exact: true }).waitFor({ state: "detached" });
}

export async function search(page, label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}
