// Writes target/api.d.ts from the build's OpenAPI document, so that the type check fails when the console and the API disagree.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const TARGET = join(import.meta.dirname, "../../../target");
const { paths, components } = JSON.parse(readFileSync(process.argv[2] ?? join(TARGET, "webapp-extras/META-INF/openapi.json"), "utf8"));

function typeOf(schema) {
  return schema.nullable ? `(${bareTypeOf(schema)} | null)` : bareTypeOf(schema);
}

function bareTypeOf(schema) {
  if (schema.$ref) return `Api.${schema.$ref.split("/").at(-1)}`;
  if (schema.enum) return `(${schema.enum.map((value) => JSON.stringify(value)).join(" | ")})`;
  if (schema.properties) return objectOf(Object.entries(schema.properties), (name) => schema.required?.includes(name));
  if (schema.allOf) return `(${schema.allOf.map(typeOf).join(" & ")})`;
  if (schema.oneOf ?? schema.anyOf) return `(${(schema.oneOf ?? schema.anyOf).map(typeOf).join(" | ")})`;
  if (schema.type === "array") return `${typeOf(schema.items ?? {})}[]`;
  if (schema.type === "object") return `Record<string, ${typeOf(schema.additionalProperties ?? {})}>`;
  return schema.type === "integer" ? "number" : (schema.type ?? "unknown");
}

function objectOf(fields, required) {
  return `{ ${fields.map(([name, schema]) => `"${name}"${required(name) ? "" : "?"}: ${typeOf(schema)}`).join("; ")} }`;
}

function jsonOf(message) {
  const schema = message?.content?.["application/json"]?.schema;
  return schema ? typeOf(schema) : "undefined";
}

function operationOf({ parameters = [], requestBody, responses }) {
  const inUrl = parameters.filter((parameter) => ["path", "query"].includes(parameter.in));
  const params = objectOf(
    inUrl.map(({ name, schema }) => [name, schema]),
    (name) => inUrl.some((parameter) => parameter.name === name && parameter.required),
  );
  const [, success] = Object.entries(responses).find(([status]) => status.startsWith("2"));
  return `{ params: ${params}; body: ${jsonOf(requestBody)}; answer: ${jsonOf(success)} }`;
}

function routes(method) {
  return Object.entries(paths)
    .filter(([path, operations]) => path.startsWith("/v2/") && operations[method])
    .map(([path, operations]) => `    "${path}": ${operationOf(operations[method])};`);
}

const schemas = Object.entries(components.schemas).map(([name, schema]) => `  type ${name} = ${typeOf(schema)};`);
const lines = [...schemas, "  interface Gets {", ...routes("get"), "  }", "  interface Posts {", ...routes("post"), "  }"];
writeFileSync(join(TARGET, "api.d.ts"), `declare namespace Api {\n${lines.join("\n")}\n}\n`);
