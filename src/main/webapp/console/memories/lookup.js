import { get, Refusal } from "../app/api.js";

/** Those of the memories that the caller may read, in order. @param {string[]} ids @returns {Promise<Api.Memory[]>} */
export async function readable(ids) {
  /** @param {unknown} error */
  const unlessHidden = (error) => {
    if (error instanceof Refusal && [404, 410].includes(error.problem.status)) return [];
    throw error;
  };
  const found = ids.map((id) => get("/v2/memories/{artifact_id}/lineage", { artifact_id: id, depth: 0 }).then(({ memories }) => memories, unlessHidden));
  return (await Promise.all(found)).flat();
}
