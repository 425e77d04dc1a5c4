import { html } from "lit-html";

const RELATIVE = new Intl.RelativeTimeFormat("en");
const ABSOLUTE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const SECONDS_IN = [["year", 31_536_000], ["month", 2_592_000], ["day", 86_400], ["hour", 3600], ["minute", 60]];

/** "3 hours ago" or "in 2 days", with the exact time on hover. @param {string} instant */
export function ago(instant) {
  const seconds = (Date.parse(instant) - Date.now()) / 1000;
  const [unit, size] = SECONDS_IN.find(([, length]) => Math.abs(seconds) >= length) ?? [];
  const text = unit && size ? RELATIVE.format(Math.trunc(seconds / size), unit) : "just now";
  return html`<time datetime=${instant} title=${dateTime(instant)}>${text}</time>`;
}

/** @param {string} instant */
export function dateTime(instant) {
  return ABSOLUTE.format(new Date(instant));
}

/** "1 memory", "1,200 memories". @param {number} number @param {string} one @param {string} [many] */
export function count(number, one, many = `${one}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
}

/** @param {number} size */
export function bytes(size) {
  if (size < 1024) return count(size, "byte");
  const power = Math.min(4, Math.floor(Math.log2(size) / 10));
  return `${(size / 1024 ** power).toFixed(1)} ${"KMGT"[power - 1]}iB`;
}

/** "needs_more_context" becomes "Needs more context". @param {string} name */
export function words(name) {
  return name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
}
