/**
 * Sets linked memories in rows, each below all that it draws on. Ratified edges may form a cycle, which is cut where it closes.
 * @param {Api.Graph} graph
 * @returns {Api.Memory[][]}
 */
export function layers({ memories, links }) {
  /** @param {string} id */
  const sourcesOf = (id) => links.filter((link) => link.from_artifact_id === id).map((link) => link.to_artifact_id);

  /** @type {Map<string, number>} */
  const depths = new Map();
  /** @param {string} id @returns {number} */
  function depthOf(id) {
    if (!depths.has(id)) {
      depths.set(id, -1);
      depths.set(id, Math.max(-1, ...sourcesOf(id).map(depthOf)) + 1);
    }
    return depths.get(id) ?? 0;
  }

  /** A memory with no source stands just above its nearest dependent, so that its line passes no row. @param {string} id */
  function rowOf(id) {
    const dependents = links.filter((link) => link.to_artifact_id === id).map((link) => depthOf(link.from_artifact_id));
    return sourcesOf(id).length === 0 && dependents.length > 0 ? Math.min(...dependents) - 1 : depthOf(id);
  }

  /** @type {Api.Memory[][]} */
  const rows = [];
  for (const memory of memories) (rows[rowOf(memory.artifact_id)] ??= []).push(memory);

  // Fewer lines cross when each memory stands under the mean of its sources.
  /** @type {Map<string, number>} */
  const places = new Map();
  /** @param {Api.Memory} memory */
  const pull = ({ artifact_id: id }) => sourcesOf(id).reduce((sum, source, _, all) => sum + (places.get(source) ?? 0) / all.length, 0);
  for (const row of rows) {
    row.sort((a, b) => pull(a) - pull(b));
    row.forEach(({ artifact_id: id }, index) => places.set(id, index - (row.length - 1) / 2));
  }
  return rows;
}
