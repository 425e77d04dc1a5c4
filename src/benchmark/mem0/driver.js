// Calls mem0 in this process, as an application would, and times it here. Each line in is an order, and each line out its answer.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

/**
 * @typedef {object} Memory The part of mem0's class that is used, so that the type check needs no install.
 * @property {(text: string, options: { userId: string, infer: false }) => Promise<{ results: { memory: string }[] }>} add
 * @property {(query: string, options: { filters: { user_id: string }, topK: number }) => Promise<{ results: { memory: string }[] }>} search
 *
 * @typedef {object} Order
 * @property {"add" | "search"} act
 * @property {string} database
 * @property {string} collection
 * @property {string} embeddings
 * @property {number} dimensions
 * @property {number} hits
 * @property {string[]} texts Taken in turn, from `first`, until `count` are done or `seconds` have passed.
 * @property {number} first
 * @property {number} count
 * @property {number} seconds
 * @property {number} clients
 * @property {boolean} keep Whether to answer with the texts found.
 */

process.env.MEM0_TELEMETRY = "false";
// mem0 reports a failed leg of a search, and goes on without it.
console.error = console.warn = (...details) => {
  process.stderr.write(`mem0: ${details.join(" ")}\n`);
  process.exit(1);
};
// Only its CommonJS build finds the stemmer and the entity extractor.
/** @type {{ Memory: new (config: object) => Memory }} */
const mem0 = createRequire(import.meta.url)("mem0ai/oss");

const USER = "benchmark";
/** @type {Map<string, Memory>} */
const instances = new Map();

/**
 * An instance has one connection, so each client gets its own.
 * @param {Order} order
 * @param {number} client
 */
async function instance({ database, collection, embeddings, dimensions }, client) {
  const key = `${collection} ${embeddings} ${client}`;
  let memory = instances.get(key);
  if (!memory) {
    const model = { provider: "openai", config: { apiKey: "unused", baseURL: embeddings, model: "benchmark" } };
    const store = { connectionString: database, collectionName: collection, dimension: dimensions, embeddingModelDims: dimensions, hnsw: true };
    memory = new mem0.Memory({ embedder: model, llm: model, vectorStore: { provider: "pgvector", config: store }, disableHistory: true });
    // It connects, and creates its tables, when a search first names an entity.
    await memory.search("Where is Ada Lovelace?", { filters: { user_id: USER }, topK: 1 });
    instances.set(key, memory);
  }
  return memory;
}

/** @param {Order} order */
async function carryOut(order) {
  const memories = [];
  for (let client = 0; client < order.clients; client++) memories.push(await instance(order, client));
  /** @type {number[]} */
  const millis = [];
  /** @type {string[][]} */
  const found = [];
  let taken = 0;
  let answered = 0;
  const start = performance.now();
  await Promise.all(
    memories.map(async (memory) => {
      while (taken < order.count && performance.now() - start < order.seconds * 1000) {
        const number = taken++;
        const text = order.texts[(order.first + number) % order.texts.length] ?? "";
        const before = performance.now();
        const { results } = await (order.act === "add"
          ? memory.add(text, { userId: USER, infer: false })
          : memory.search(text, { filters: { user_id: USER }, topK: order.hits }));
        millis.push(performance.now() - before);
        if (results.length > 0) answered++;
        if (order.keep) found[number] = results.map((result) => result.memory);
      }
    }),
  );
  return { millis, answered, found, seconds: (performance.now() - start) / 1000 };
}

for await (const line of createInterface({ input: process.stdin })) {
  process.stdout.write(`${JSON.stringify(await carryOut(JSON.parse(line)))}\n`);
}
process.exit(0);
