import { html, nothing } from "lit-html";
import { Refusal, refusedWith, request, send, SERVER, urlOf } from "../app/api.js";
import { here, href } from "../app/router.js";
import { identify, me, signOut } from "../app/session.js";
import { openDialog } from "../ui/dialog.js";
import { input } from "../ui/fields.js";
import { form } from "../ui/form.js";
import { brand } from "../ui/icons.js";
import { notice, problem, spinner } from "../ui/layout.js";
import { Loaded } from "../ui/load.js";
import { act } from "../ui/toast.js";

/** @typedef {{public_url: string, issuers: string[]}} Options */

let asking = false;

/** The page that was asked for, below the public URL. The server refuses any other characters in it. */
function wanted() {
  const path = `/console/${here() === "sign-in" ? "" : here() + location.search}`;
  return path.replace(/[^\w./~%?=&:,+-]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);
}

/** @param {() => unknown} then */
function methods(then) {
  const options = new Loaded(() => /** @type {Promise<Options>} */ (request(urlOf("/auth/options"))));
  const keyForm = form({
    submit: "Sign in",
    fields: () => input({ label: "Key", name: "key", type: "password", required: true, hint: "A key that is held by a person. The browser does not keep it." }),
    run: (values) => send(urlOf("/auth/key"), { key: values.text("key") }).then(then),
  });
  /** @param {string[]} issuers */
  const singleSignOn = (issuers) => html`
    ${issuers.map(
      (issuer) => html`<a class="button" href=${urlOf("/auth/sign-in", { issuer, return_to: wanted() })}>
        Continue with ${issuers.length === 1 ? "single sign-on" : issuer.replace(/^https?:\/\//, "")}
      </a>`,
    )}
    <p class="divider">or</p>
  `;
  return () =>
    options.view(({ public_url: url, issuers }) =>
      new URL(url).origin === SERVER.origin
        ? html`<div class="stack sign-in">${issuers.length > 0 ? singleSignOn(issuers) : nothing} ${keyForm()}</div>`
        : notice("warn", html`Sessions work only at <a href=${url + wanted() + location.hash}>${url}</a>. An operator can change that with <code>HEARTWOOD_PUBLIC_URL</code>.`),
    );
}

function proceed() {
  if (here() === "sign-in") location.replace(href(""));
  else location.reload();
}

/** @param {string} token */
function followLink(token) {
  history.replaceState(null, "", href("sign-in"));
  return new Loaded(() => send(urlOf("/auth/link"), { token }).then(proceed));
}

/**
 * Stands in for whatever page was asked for, at that page's address.
 * @param {unknown} [refusal] why the server did not say who is calling
 */
export function signInPage(refusal) {
  document.title = "Sign in · Heartwood";
  // A link that is pasted over this page's address changes only the fragment.
  addEventListener("hashchange", () => location.reload());
  const token = new URLSearchParams(location.hash.slice(1)).get("link");
  const link = token ? followLink(token) : undefined;
  const choices = methods(proceed);
  const anonymous = !refusal || (refusal instanceof Refusal && refusal.problem.status === 401);
  return () => html`<main class="entrance">
    <div class="brand">${brand()}</div>
    <div class="card stack">
      <h1>Sign in</h1>
      ${refusedWith(refusal, "auth.invalid") ? notice("info", "Your session has ended.") : nothing}
      ${anonymous ? nothing : problem(refusal, proceed)}
      ${refusedWith(refusal, "access.unbound") ? html`<button type="button" class="button" @click=${act(signOut)}>Sign out</button>` : nothing}
      ${link?.error ? problem(link.error) : nothing} ${link && !link.error ? spinner() : choices()}
    </div>
  </main>`;
}

/** Signs in over the page, so that nothing typed there is lost. */
export async function askAgain() {
  if (asking) return;
  asking = true;
  const before = me();
  const choices = methods(async () => {
    if (JSON.stringify(await identify()) === JSON.stringify(before)) dialog.close();
    else location.reload();
  });
  const dialog = openDialog({
    title: "Your session has ended",
    body: () => html`<div class="stack"><p class="muted">Sign in, and then repeat what you were doing.</p>${choices()}</div>`,
  });
  await dialog.closed;
  asking = false;
}
