// As much of OpenAPI 3.0 as Heartwood's own document uses.

/**
 * @typedef {object} Schema
 * @property {string} [$ref]
 * @property {string} [type]
 * @property {string} [format]
 * @property {string} [description]
 * @property {unknown[]} [enum]
 * @property {boolean} [nullable]
 * @property {number} [minimum]
 * @property {number} [maximum]
 * @property {number} [maxItems]
 * @property {number} [maxLength]
 * @property {string[]} [required]
 * @property {Record<string, Schema>} [properties]
 * @property {Schema} [items]
 * @property {Schema[]} [allOf]
 * @property {Schema[]} [oneOf]
 *
 * @typedef {{description?: string, content?: Record<string, {schema?: Schema}>}} Message
 * @typedef {{name: string, in: string, required?: boolean, description?: string, schema: Schema}} Parameter
 *
 * @typedef {object} Described
 * @property {string} operationId
 * @property {string} summary
 * @property {string} [description]
 * @property {string[]} tags
 * @property {Parameter[]} [parameters]
 * @property {Message} [requestBody]
 * @property {Record<string, Message>} responses
 * @property {unknown[]} [security]
 *
 * @typedef {Described & {method: string, path: string}} Operation
 * @typedef {Record<string, Schema>} Schemas
 * @typedef {{info: {version: string}, paths: Record<string, Record<string, Described>>, components: {schemas: Schemas}}} Document
 */

/** @param {Document} document @returns {Operation[]} */
export function operationsOf({ paths }) {
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, described]) => ({ ...described, path, method: method.toUpperCase() })),
  );
}

/** Follows references, keeping what is said beside them. @param {Schema} schema @param {Schemas} schemas @returns {Schema & {name?: string}} */
export function resolve({ $ref, allOf, ...own }, schemas) {
  const name = $ref?.split("/").at(-1);
  const base = name ? schemas[name] : allOf?.[0];
  return base ? { name, ...resolve(base, schemas), ...own, ...(name ? { name } : {}) } : own;
}

/** The first media type of a body, with its schema. @param {Message} [message] */
export function bodyOf(message) {
  const [entry] = Object.entries(message?.content ?? {});
  return entry && { mediaType: entry[0], schema: entry[1].schema ?? {} };
}
