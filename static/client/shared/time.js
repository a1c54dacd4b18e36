// Formats lengths of time, and highlights a clock that is running low.

import { byId, setText } from "./dom.js";

/** @import { Clock } from "../types.js" */

const LOW_SECONDS = 10;
let timeLeftTimer = 0;

/** @param {number} seconds */
export function minutesAndSeconds(seconds) {
  const whole = Math.max(0, Math.ceil(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/**
 * @param {HTMLElement} clock
 * @param {number} seconds the time left on the clock
 */
export function showSeconds(clock, seconds) {
  setText(clock, minutesAndSeconds(seconds));
  clock.classList.toggle("low", seconds <= LOW_SECONDS);
}

/** @param {Clock} clock */
export function secondsOn({ left, since }) {
  return (left - (since === null ? 0 : performance.now() - since)) / 1000;
}

/** @param {Clock | undefined} clock the time left of the match or its phase, which counts down */
export function showTimeLeft(clock) {
  const shown = byId("time-left");
  clearTimeout(timeLeftTimer);
  shown.hidden = !clock;
  if (!clock) return;
  const seconds = secondsOn(clock);
  showSeconds(shown, seconds);
  if (clock.since === null || seconds <= 0) return;
  timeLeftTimer = setTimeout(() => showTimeLeft(clock), 1000 * (seconds % 1));
}
