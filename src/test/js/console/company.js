import assert from "node:assert/strict";

export const BASE = process.env.HEARTWOOD_URL;

/** Calls the API with one key, and fails on a refusal. */
export class Client {
  constructor(token, url = BASE) {
    Object.assign(this, { token, url });
  }

  get(path) {
    return this.send("GET", path);
  }

  post(path, body = {}, headers = {}) {
    return this.send("POST", path, JSON.stringify(body), headers);
  }

  async send(method, path, body, headers) {
    const response = await fetch(this.url + path, {
      method,
      body,
      headers: { Authorization: `Bearer ${this.token}`, "Content-Type": "application/json", ...headers },
    });
    const text = await response.text();
    assert.ok(response.ok, `${method} ${path}: ${text}`);
    return JSON.parse(text);
  }

  /** Takes a text or a whole submission, and gives the held memory. */
  submit(submission, workarea) {
    return this.post("/v1/memories", typeof submission === "string" ? { text: submission } : submission, workarea && { "X-OML-Workarea": workarea });
  }
}

/** A new tenant with a workarea `main`, an admin, an agent that writes anywhere and a reviewer of everything. */
export async function company() {
  assert.ok(BASE && process.env.HEARTWOOD_OPERATOR_KEY, "Set HEARTWOOD_URL and HEARTWOOD_OPERATOR_KEY, as in a data folder's keys.env.");
  const operator = new Client(process.env.HEARTWOOD_OPERATOR_KEY);
  const { tenant_id: id, root_workarea_id: root, token } = await operator.post("/v2/tenants", { name: "Ferry Company" });
  const admin = new Client(token);

  const workarea = async (name, parent = root, policy) => (await admin.post("/v2/workareas", { name, parent_id: parent, policy })).workarea_id;

  async function key(request) {
    const issued = await admin.post("/v2/keys", request);
    return Object.assign(new Client(issued.token), { keyId: issued.key_id });
  }

  const person = (principal, ...roles) => key({ principal, held_by: "human", roles });
  const main = await workarea("main");
  const agent = await key({ principal: "agent", held_by: "agent", roles: ["writer"], default_workarea_id: main, grants: [{ role: "writer", workarea_id: root }] });
  const reviewer = await person("reviewer", "reviewer");

  async function approve(memory) {
    const { items } = await reviewer.post("/v2/review/next", { workarea_id: memory.workarea_id, limit: 200 });
    const { serve_id: serve } = items.find((item) => item.memory.artifact_id === memory.artifact_id);
    const verdicts = await reviewer.post("/v2/review/verdicts", { verdicts: [{ serve_id: serve, verdict: "approve" }] });
    assert.equal(verdicts.items[0].state, "promoted");
    return memory;
  }

  const served = async (submission, where) => approve(await agent.submit(submission, where));
  return { id, root, main, operator, admin, agent, reviewer, workarea, key, person, approve, served };
}
