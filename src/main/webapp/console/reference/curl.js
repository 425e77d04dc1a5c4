import { urlOf } from "../app/api.js";
import { bodyOf, resolve } from "./document.js";

/** The least that the operation needs, with capitals for what the reader must supply. @param {import("./document.js").Operation} operation @param {import("./document.js").Schemas} schemas */
export function curl({ method, path, parameters = [], requestBody, security }, schemas) {
  const body = bodyOf(requestBody);
  const query = parameters.filter((parameter) => parameter.in === "query" && parameter.required);
  const url = urlOf(
    path.replace(/\{(\w+)}/g, (_, name) => name.toUpperCase()),
    Object.fromEntries(query.map(({ name }) => [name, name.toUpperCase()])),
  );
  const lines = [`curl ${method === "GET" ? "" : `-X ${method} `}'${url}'`];
  if (security?.length) lines.push(`-H "Authorization: Bearer $HEARTWOOD_KEY"`);
  if (body?.mediaType === "application/json") {
    lines.push("-H 'Content-Type: application/json'", `-d '${JSON.stringify(example(body.schema, "item", schemas))}'`);
  } else if (body) {
    lines.push("-H 'Content-Type: application/octet-stream'", "--data-binary @FILE");
  }
  return lines.join(" \\\n  ");
}

/** @param {import("./document.js").Schema} given @param {string} name @param {import("./document.js").Schemas} schemas @returns {unknown} */
function example(given, name, schemas) {
  const { type, enum: choices, oneOf, items, properties = {}, required = [], minimum } = resolve(given, schemas);
  if (choices) return choices[0];
  if (oneOf?.[0]) return example(oneOf[0], name, schemas);
  switch (type) {
    case "string":
      return name.toUpperCase();
    case "integer":
    case "number":
      return minimum ?? 1;
    case "boolean":
      return true;
    case "array":
      return [example(items ?? {}, name, schemas)];
    default:
      return Object.fromEntries(required.map((field) => [field, example(properties[field] ?? {}, field, schemas)]));
  }
}
