// Formats lengths of time, and highlights a clock that is running low.

import { byId, setText } from "./dom.js";

const LOW_SECONDS = 10;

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

/** @param {number | undefined} seconds left in the match, if it has a fixed length */
export function showTimeLeft(seconds) {
  const clock = byId("time-left");
  clock.hidden = seconds === undefined;
  if (seconds !== undefined) showSeconds(clock, seconds);
}
