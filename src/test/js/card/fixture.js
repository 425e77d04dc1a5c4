// What the card's tests share: a host, observations in it, and ways to look at the card.
import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Host, ROOT } from "../host.js";

export const host = new Host();
let reports = 0;

/** Saves an observation that no other test shares, unless `fields` repeats a skill's name. */
export async function report(fields = {}) {
  const { observationId } = await host.call("save_observation", {
    skillName: `ferry-desk-${++reports}`,
    userFeedback: "The last ferry leaves at 21:40, not 23:00.",
    confirmedByUser: true,
    ...fields,
  });
  return observationId;
}

export async function confirmedIssue() {
  const observationId = await report();
  await judge(observationId, "real_issue");
  return observationId;
}

export const judge = (observationId, verdict) => host.call("record_observation_review", { observationId, verdict });
export const snapshot = (observationId, proposal) => host.result("review_observation", { observationId, ...proposal });
export const storedReview = async (observationId) => (await host.call("get_observation", { observationId })).review;

export const button = (card, name) => card.getByRole("button", { name });
export const draftSection = (card) => card.getByRole("region", { name: "Draft a sample" });
export const announced = (card, role, hasText) => card.getByRole(role).filter({ hasText }).waitFor();
export const shown = (card) => card.getByRole("heading", { level: 1 }).waitFor();
export const focused = (card) => card.locator(":focus").innerText();

export async function eventually(condition) {
  const deadline = Date.now() + 15_000;
  while (!(await condition())) {
    assert.ok(Date.now() < deadline, `Never true: ${condition}`);
    await sleep(20);
  }
}

/** A relay that lets the server answer `tool` at once, and keeps the answer from the card until released. */
export function holding(tool) {
  const held = { answered: false };
  const released = new Promise((resolve) => (held.release = resolve));
  held.relay = async (call, forward) => {
    const answer = await forward();
    if (call.name !== tool) return answer;
    held.answered = true;
    await released;
    return answer;
  };
  return held;
}

export function fitsItsFrame(card) {
  return card.locator("body").evaluate((body) => {
    const { scrollWidth, clientWidth } = document.documentElement;
    return Math.ceil(body.getBoundingClientRect().height) === innerHeight && scrollWidth <= clientWidth;
  });
}

export function isDark(card) {
  return card.getByRole("main").evaluate((main) => Number(getComputedStyle(main).backgroundColor.match(/\d+/)[0]) < 128);
}

export async function photograph(page, card, name) {
  await eventually(() => fitsItsFrame(card));
  await page.locator("body").screenshot({ path: join(ROOT, `target/screenshots/review-card-${name}.png`) });
}
