// The host's page: the published bridge, around a sandboxed frame. Tool calls leave through window.callServer.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

// What a host allows a view that declares no domains.
const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";

function frame() {
  const view = document.createElement("iframe");
  view.title = "Review card";
  view.sandbox = "allow-scripts";
  view.style = "display: block; width: 100%; height: 40px; border: 0";
  document.body.append(view);
  return view;
}

function load(view, html) {
  view.srcdoc = html.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${POLICY}">`);
}

window.mountWithoutBridge = (html) => load(frame(), html);

window.mount = async ({ html, theme, capabilities }) => {
  document.documentElement.style.colorScheme = theme ?? "light dark";
  const view = frame();
  const bridge = new AppBridge(null, { name: "test-host", version: "1" }, capabilities, { hostContext: { theme } });
  bridge.oncalltool = (call) => window.callServer(call);
  bridge.onsizechange = ({ height }) => {
    view.style.height = `${height}px`;
  };
  const initialized = new Promise((resolve, reject) => {
    bridge.oninitialized = resolve;
    setTimeout(reject, 20_000, new Error("The card did not complete the handshake."));
  });
  await bridge.connect(new PostMessageTransport(view.contentWindow, view.contentWindow));
  load(view, html);
  await initialized;
  window.bridge = bridge;
};
