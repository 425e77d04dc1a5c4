import { html } from "lit-html";
import { overlays } from "../ui/dialog.js";
import { sessionEvents } from "./api.js";
import { here, routeHere, startRouting } from "./router.js";
import { identify } from "./session.js";
import { shell } from "./shell.js";
import { mount } from "./view.js";

const signIn = () => import("../sign-in/sign-in.js");

/** @param {import("./view.js").View} view */
function show(view) {
  mount(() => html`${view()}${overlays()}`);
}

function enter() {
  sessionEvents.addEventListener("ended", async () => (await signIn()).askAgain());
  show(shell);
  startRouting();
}

if (here() === "sign-in") {
  signIn().then(({ signInPage }) => show(signInPage()));
} else {
  // The page's code loads while the server says who is calling. The router reports a failure.
  routeHere()?.load().catch(() => undefined);
  identify().then(enter, async (refusal) => show((await signIn()).signInPage(refusal)));
}
