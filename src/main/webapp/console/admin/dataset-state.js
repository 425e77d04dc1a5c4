import { words } from "../ui/format.js";
import { badge } from "../ui/layout.js";

/** @type {Partial<Record<Api.Dataset["state"], import("../ui/layout.js").Tone>>} */
const TONES = { open: "info", embedding: "info", in_review: "warn", promoted: "good", rejected: "bad", erased: "bad" };

/** @param {Api.Dataset} dataset */
export function datasetBadge({ state }) {
  return badge(words(state), TONES[state]);
}

/** Erasure destroys the source's name. @param {Api.Dataset} dataset */
export function datasetName({ state, source }) {
  return state === "erased" ? "Erased import" : source;
}
