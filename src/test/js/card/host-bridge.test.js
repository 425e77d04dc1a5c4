import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { announced, confirmedIssue, eventually, host, isDark, report, snapshot } from "./fixture.js";

describe("the card's bridge to its host", () => {
  before(() => host.start());
  after(() => host.stop());

  it("is served as an MCP App", () => {
    assert.equal(host.resource.uri, "ui://omk/observation-review/v1.html");
    assert.equal(host.resource.mimeType, "text/html;profile=mcp-app");
  });

  it("is read-only in a host that does not forward tool calls", async (t) => {
    const { card, calls } = await host.open(t, await snapshot(await confirmedIssue()), { capabilities: {} });
    await card.getByText("This host does not let the card save").waitFor();
    assert.equal(await card.getByRole("button").count(), 0);
    assert.deepEqual(calls, []);
  });

  it("follows the system's theme until the host names one", async (t) => {
    const { card, bridge } = await host.open(t, await snapshot(await report()), { systemTheme: "dark" });
    await eventually(() => isDark(card));
    await bridge("sendHostContextChange", { theme: "light" });
    await eventually(async () => !(await isDark(card)));
    await bridge("sendHostContextChange", { theme: "dark" });
    await bridge("sendHostContextChange", { locale: "fr" });
    await bridge("teardownResource", {});
    assert.equal(await isDark(card), true);
  });

  it("says so when the call is cancelled", async (t) => {
    const { card, bridge } = await host.open(t);
    await bridge("sendToolCancelled", {});
    await announced(card, "alert", "cancelled");
  });

  it("stops waiting for a host that never answers", async (t) => {
    const page = await host.page(t);
    await page.clock.install();
    await page.evaluate((html) => window.mountWithoutBridge(html), host.resource.text);
    const card = page.frameLocator("iframe");
    await card.locator("html[data-theme]").waitFor();
    await page.clock.fastForward(10_000);
    await announced(card, "alert", "could not reach its host");
  });
});
