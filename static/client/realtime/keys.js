// Tracks the keys. They are identified by position, so any keyboard layout works.

/** @import { Field } from "./field.js" */
/** @typedef {"n" | "e" | "s" | "w"} Direction */

/** @type {Record<string, Direction | undefined>} */
const DIRECTIONS = {
  ArrowUp: "n",
  ArrowRight: "e",
  ArrowDown: "s",
  ArrowLeft: "w",
  KeyW: "n",
  KeyD: "e",
  KeyS: "s",
  KeyA: "w",
};

// The held keys are tracked for the whole page, because a key may stay down while one renderer is
// replaced by the next.
/** @type {Set<string>} */
const held = new Set();
addEventListener("keydown", (event) => {
  if (!isMeantForPage(event)) held.add(event.code);
  // macOS does not report key releases while Command is held.
  if (event.key === "Meta") held.clear();
});
addEventListener("keyup", (event) => held.delete(event.code));
addEventListener("blur", () => held.clear());

/** @param {KeyboardEvent} event */
function isMeantForPage({ target, key, ctrlKey, altKey, metaKey }) {
  if (ctrlKey || altKey || metaKey) return true;
  const pressable = key === " " || key === "Enter" ? ", a, button, summary" : "";
  return (
    target instanceof HTMLElement &&
    (target.isContentEditable || target.closest(`input, textarea, select, dialog${pressable}`))
  );
}

/** Returns the directions whose keys are down, in the order in which they were pressed. */
export function heldDirections() {
  return [...held].flatMap((code) => DIRECTIONS[code] ?? []);
}

/** @param {string} code a `KeyboardEvent.code`, such as `Space` or `KeyE` */
export function isHeld(code) {
  return held.has(code);
}

/**
 * Calls `changed` when the held keys change. A spectator's key presses are ignored, so that the
 * arrow keys still scroll the page.
 * @param {Field} field
 * @param {(pressed?: Direction, code?: string) => void} changed
 * @param {string[]} [codes] the keys that the game uses beside the arrow keys and WASD
 */
export function watchKeys({ stage, signal }, changed, codes = []) {
  /** @param {KeyboardEvent} event */
  function press(event) {
    const direction = DIRECTIONS[event.code];
    if (!(direction || codes.includes(event.code)) || isMeantForPage(event)) return;
    event.preventDefault();
    if (event.repeat) return;
    // Whoever steers means the next Space for the game, and not for a button that they last used.
    if (stage.active) stage.element.focus({ preventScroll: true });
    changed(direction, event.code);
  }
  if (stage.seat === null) return;
  addEventListener("keydown", press, { signal });
  addEventListener("keyup", () => changed(), { signal });
  addEventListener("blur", () => changed(), { signal });
}
