// An MCP host for the card: `heartwood mcp` over stdio on one side, the bridge in headless Chromium on the other.
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { getDefaultEnvironment, StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { getToolUiResourceUri } from "@modelcontextprotocol/ext-apps/app-bridge";
import { build } from "esbuild";
import { chromium } from "playwright-core";

export const ROOT = join(import.meta.dirname, "../../..");

function findChromium() {
  const onPath = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
  );
  const found = process.env.CHROMIUM || onPath.find(existsSync);
  if (!found) throw new Error("Chromium was not found. Install it, or set CHROMIUM to its path.");
  return found;
}

export function launchChromium() {
  return chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic", "--disable-gpu"],
  });
}

export class Host {
  #cleanups = [];

  async start() {
    await Promise.all([this.#startServer(), this.#servePage()]);
    this.browser = await launchChromium();
    this.#cleanups.push(() => this.browser.close());
  }

  async stop() {
    for (const cleanup of this.#cleanups.reverse()) await cleanup();
  }

  async #startServer() {
    this.folder = await mkdtemp(join(tmpdir(), "heartwood-card-"));
    this.#cleanups.push(() => rm(this.folder, { recursive: true }));
    const { HEARTWOOD_DIST = join(ROOT, "target/dist"), JAVA_HOME = "" } = process.env;
    const env = { ...getDefaultEnvironment(), HEARTWOOD_DIST, JAVA_HOME };
    this.client = new Client({ name: "test-host", version: "1" });
    this.#cleanups.push(() => this.client.close());
    await this.client.connect(new StdioClientTransport({ command: join(ROOT, "heartwood"), args: ["mcp"], cwd: this.folder, env }));

    const { tools } = await this.client.listTools();
    const uri = getToolUiResourceUri(tools.find((tool) => tool.name === "review_observation"));
    [this.resource] = (await this.client.readResource({ uri })).contents;
  }

  async #servePage() {
    const bundle = await build({ entryPoints: [join(import.meta.dirname, "host-page.js")], bundle: true, minify: true, write: false });
    const server = createServer((request, response) => {
      const script = request.url === "/host.js";
      response.setHeader("Content-Type", `${script ? "text/javascript" : "text/html"}; charset=utf-8`);
      response.end(script ? bundle.outputFiles[0].text : '<!doctype html><body style="margin: 16px"><script src="/host.js"></script>');
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    this.#cleanups.push(() => server.close());
    this.url = `http://127.0.0.1:${server.address().port}/`;
  }

  /** A tool's whole result, which may be a refusal. */
  result(name, args) {
    return this.client.callTool({ name, arguments: args });
  }

  /** What a tool that must succeed returned. */
  async call(name, args) {
    const result = await this.result(name, args);
    if (result.isError) throw new Error(result.content[0].text);
    return result.structuredContent;
  }

  async storedDraft(draftId) {
    return JSON.parse(await readFile(join(this.folder, `.omk/observe/drafts/${draftId}.sample-draft.json`), "utf8"));
  }

  /** An empty host page that closes with the test, and fails it if a script threw or broke the content policy. */
  async page(test, { width = 680, systemTheme = "light" } = {}) {
    const page = await this.browser.newPage({ viewport: { width, height: 1000 }, colorScheme: systemTheme, locale: "en-GB" });
    page.setDefaultTimeout(15_000);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (message.type() === "error") faults.push(message.text());
    });
    test.after(async () => {
      await page.close();
      if (faults.length > 0) throw new Error(faults.join("\n"));
    });
    await page.goto(this.url);
    return page;
  }

  /** Mounts the card and delivers `result`, if there is one. `relay` stands between the card's calls and the server. */
  async open(test, result, options = {}) {
    const { theme, capabilities = { serverTools: {} }, relay = (call, forward) => forward() } = options;
    const page = await this.page(test, options);
    const calls = [];
    await page.exposeFunction("callServer", (call) => {
      calls.push(call);
      return relay(call, () => this.result(call.name, call.arguments));
    });
    await page.evaluate((view) => globalThis.mount(view), { html: this.resource.text, theme, capabilities });
    const bridge = (method, params) => page.evaluate(([m, p]) => globalThis.bridge[m](p), [method, params]);
    if (result) await bridge("sendToolResult", result);
    return { page, card: page.frameLocator("iframe"), calls, bridge };
  }
}
