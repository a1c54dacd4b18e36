// The arrow keys and WASD, known by their places on the keyboard and not by their letters.

/** @import { Stage } from "../types.js" */
/** @typedef {"n" | "e" | "s" | "w"} Way */

/** @type {Record<string, Way | undefined>} */
const WAYS = {
  ArrowUp: "n",
  ArrowRight: "e",
  ArrowDown: "s",
  ArrowLeft: "w",
  KeyW: "n",
  KeyD: "e",
  KeyS: "s",
  KeyA: "w",
};

// Kept for the life of the page, because a key may stay down from one stage to the next.
/** @type {Map<string, Way>} */
const held = new Map();
addEventListener("keydown", (event) => {
  const way = wayOf(event);
  if (way) held.set(event.code, way);
  if (event.key === "Meta") held.clear(); // macOS reports no release while Command is down
});
addEventListener("keyup", (event) => held.delete(event.code));
addEventListener("blur", () => held.clear());

/** @param {KeyboardEvent} event */
function wayOf(event) {
  const { target, ctrlKey, altKey, metaKey } = event;
  const typing =
    target instanceof HTMLElement &&
    (target.isContentEditable || target.closest("input, textarea, select, dialog"));
  return typing || ctrlKey || altKey || metaKey ? undefined : WAYS[event.code];
}

/** The ways whose keys are down, the latest last. */
export function heldWays() {
  return [...held.values()];
}

/**
 * Reports each change of `heldWays` while the viewer has a seat. Others keep their keys to scroll.
 * @param {Stage} stage
 * @param {AbortSignal} signal
 * @param {(pressed?: Way) => void} changed
 */
export function watchKeys(stage, signal, changed) {
  /** @param {KeyboardEvent} event */
  function press(event) {
    const way = wayOf(event);
    if (!way || stage.seat === null) return;
    event.preventDefault();
    if (!event.repeat) changed(way);
  }
  addEventListener("keydown", press, { signal });
  addEventListener("keyup", () => changed(), { signal });
  addEventListener("blur", () => changed(), { signal });
}
