// Tracks the arrow keys and WASD. Keys are identified by position, so any keyboard layout works.

/** @import { Stage } from "../types.js" */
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
/** @type {Map<string, Direction>} */
const held = new Map();
addEventListener("keydown", (event) => {
  const direction = directionOf(event);
  if (direction) held.set(event.code, direction);
  // macOS does not report key releases while Command is held.
  if (event.key === "Meta") held.clear();
});
addEventListener("keyup", (event) => held.delete(event.code));
addEventListener("blur", () => held.clear());

/** @param {KeyboardEvent} event */
function directionOf(event) {
  const { target, ctrlKey, altKey, metaKey } = event;
  const typing =
    target instanceof HTMLElement &&
    (target.isContentEditable || target.closest("input, textarea, select, dialog"));
  return typing || ctrlKey || altKey || metaKey ? undefined : DIRECTIONS[event.code];
}

/** Returns the directions whose keys are down, in the order in which they were pressed. */
export function heldDirections() {
  return [...held.values()];
}

/**
 * Calls `changed` when the held keys change. A spectator's key presses are ignored, so that the
 * arrow keys still scroll the page.
 * @param {Stage} stage
 * @param {AbortSignal} signal
 * @param {(pressed?: Direction) => void} changed
 */
export function watchKeys(stage, signal, changed) {
  /** @param {KeyboardEvent} event */
  function press(event) {
    const direction = directionOf(event);
    if (!direction || stage.seat === null) return;
    event.preventDefault();
    if (!event.repeat) changed(direction);
  }
  addEventListener("keydown", press, { signal });
  addEventListener("keyup", () => changed(), { signal });
  addEventListener("blur", () => changed(), { signal });
}
