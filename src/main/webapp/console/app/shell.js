import { html, nothing } from "lit-html";
import { keyed } from "lit-html/directives/keyed.js";
import { brand, icon } from "../ui/icons.js";
import { problem } from "../ui/layout.js";
import { userText } from "../ui/text.js";
import { act } from "../ui/toast.js";
import { current, href } from "./router.js";
import { ROUTES, SECTIONS } from "./routes.js";
import { me, signOut } from "./session.js";
import { themeSwitch } from "./theme.js";

/** The visit during which the phone's menu was opened, so that moving on closes it. @type {typeof current | undefined} */
let menuOpenIn;

export function shell() {
  const open = menuOpenIn === current;
  return html`
    <a class="skip-link" href="#main" @click=${skipToContent}>Skip to the content</a>
    <div class="shell">
      <header class="sidebar ${open ? "open" : ""}">
        <div class="row spread">
          <a class="brand" href=${href("")}>${brand()}</a>
          <button type="button" class="button quiet menu" aria-label="Menu" aria-expanded=${open}
            @click=${() => (menuOpenIn = open ? undefined : current)}>${icon(open ? "close" : "menu")}</button>
        </div>
        <nav aria-label="Main"><ul>${Object.entries(SECTIONS).map(section)}</ul></nav>
        ${account()}
      </header>
      <main id="main" tabindex="-1" aria-label=${current.route?.title ?? nothing}>${keyed(current, content())}</main>
    </div>
  `;
}

/** A fault in one page must leave the navigation working. */
function content() {
  try {
    return current.view();
  } catch (fault) {
    reportError(fault);
    return problem(new Error("This page could not be shown."), () => location.reload());
  }
}

/** @param {Event} event */
function skipToContent(event) {
  event.preventDefault();
  document.querySelector("main")?.focus();
}

/** @param {[string, import("../ui/icons.js").Icon]} entry */
function section([name, symbol]) {
  const pages = ROUTES.filter((route) => route.section === name && route.nav && route.when());
  if (!pages[0]) return nothing;
  const active = current.route?.section === name;
  // A page of details counts as the list above it.
  const shown = current.route?.path.replace(/\/:\w+$/, "");
  /** @param {import("./routes.js").Route} page */
  const pageLink = (page) => html`<li><a href=${href(page.path)} aria-current=${page.path === shown ? "page" : nothing}>${page.title}</a></li>`;
  return html`<li>
    <a href=${href(pages[0].path)} aria-current=${active ? "true" : nothing}>${icon(symbol)} ${name}</a>
    ${active && pages.length > 1 ? html`<ul>${pages.map(pageLink)}</ul>` : nothing}
  </li>`;
}

function account() {
  const { principal, roles } = me();
  return html`<div class="account">
    <div class="who">
      <span class="avatar" aria-hidden="true">${[...principal][0]}</span>
      <div><span class="strong">${userText(principal)}</span><div class="small muted">${roles.join(", ")}</div></div>
    </div>
    <div class="row spread">
      ${themeSwitch()}
      <button type="button" class="button quiet small" @click=${act(signOut)}>Sign out</button>
    </div>
  </div>`;
}
