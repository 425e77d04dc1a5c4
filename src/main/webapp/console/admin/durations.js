import { count } from "../ui/format.js";

export const HOUR = 3600;
export const DAY = 24 * HOUR;

/** In the largest unit that is exact. @param {number} seconds */
export function duration(seconds) {
  const [unit = "second", size = 1] = Object.entries({ day: DAY, hour: HOUR, minute: 60 }).find(([, length]) => seconds % length === 0) ?? [];
  return count(seconds / size, unit);
}

/**
 * The usual lengths, and the one that is set, which the API may have made any number.
 * @param {number[]} usual
 * @param {number} [chosen]
 * @returns {[string, string][]}
 */
export function durationOptions(usual, chosen) {
  return [...new Set(chosen ? [...usual, chosen] : usual)].sort((a, b) => a - b).map((seconds) => [String(seconds), duration(seconds)]);
}
