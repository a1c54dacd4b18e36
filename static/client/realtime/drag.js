// Follows fingers, pens and a held mouse button across a field.

/** @import { Field } from "./field.js" */
/** @typedef {{ x: number, y: number }} Point */

/**
 * @typedef {object} Drag
 * @property {boolean} mouse
 * @property {"left" | "right"} side the half of the stage in which the drag began
 * @property {Point} origin where the drag began, in window pixels; the listener may move it
 * @property {Point} point
 */

/**
 * @param {Field} field
 * @param {(drags: Drag[]) => void} changed gets the drags that are going on, oldest first
 */
export function watchDrags({ stage, surface, signal }, changed) {
  /** @type {Map<number, Drag>} */
  const drags = new Map();

  /** @param {PointerEvent} event */
  function follow({ clientX: x, clientY: y, pointerId, pointerType, buttons, type }) {
    const [point, mouse] = [{ x, y }, pointerType === "mouse"];
    // A finger that is already down also starts a drag, as it may have landed before this renderer
    // was mounted.
    if (!drags.has(pointerId) && buttons === 1 && (type === "pointerdown" || !mouse)) {
      const { left, width } = surface.getBoundingClientRect();
      const side = x < left + width / 2 ? "left" : "right";
      drags.set(pointerId, { mouse, side, origin: point, point });
      surface.setPointerCapture(pointerId);
    }
    const drag = drags.get(pointerId);
    if (!drag) return;
    drag.point = point;
    changed([...drags.values()]);
  }

  /** @param {number[]} pointers */
  function end(...pointers) {
    for (const pointer of pointers) drags.delete(pointer);
    changed([...drags.values()]);
  }

  if (stage.seat === null) return;
  surface.addEventListener("pointerdown", follow, { signal });
  surface.addEventListener("pointermove", follow, { signal });
  surface.addEventListener("pointerup", (event) => end(event.pointerId), { signal });
  surface.addEventListener("pointercancel", (event) => end(event.pointerId), { signal });
  // A thumb held still would otherwise open the browser's menu.
  surface.addEventListener("contextmenu", (event) => drags.size && event.preventDefault(), {
    signal,
  });
  addEventListener("blur", () => end(...drags.keys()), { signal });
}
