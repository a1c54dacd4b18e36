// Shows lengths of time, and when little is left.

import { byId, setText } from "./dom.js";

const LOW_SECONDS = 10;

/** @param {number} seconds */
export function minutesAndSeconds(seconds) {
  const whole = Math.max(0, Math.ceil(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/**
 * @param {HTMLElement} clock
 * @param {number} seconds that it has left
 */
export function showSeconds(clock, seconds) {
  setText(clock, minutesAndSeconds(seconds));
  clock.classList.toggle("low", seconds <= LOW_SECONDS);
}

/** @param {number | undefined} seconds of the match, if it has a set length */
export function showTimeLeft(seconds) {
  const clock = byId("time-left");
  clock.hidden = seconds === undefined;
  if (seconds !== undefined) showSeconds(clock, seconds);
}
