// Follows one finger, pen or held mouse button across an element.

/** @typedef {{ x: number, y: number }} Point */

/**
 * @typedef {object} Drag
 * @property {boolean} mouse
 * @property {Point} origin where the drag began, in window pixels; the listener may move it
 * @property {Point} point
 */

/**
 * @param {HTMLElement} surface
 * @param {AbortSignal} signal
 * @param {(drag: Drag | null) => void} changed called with one object during a drag, then with null
 */
export function watchDrags(surface, signal, changed) {
  /** @type {(Drag & { id: number }) | null} */
  let drag = null;

  /** @param {PointerEvent} event */
  function follow(event) {
    const point = { x: event.clientX, y: event.clientY };
    const mouse = event.pointerType === "mouse";
    // A finger that is already down also starts a drag, as it may have landed before this renderer
    // was mounted.
    if (!drag && event.buttons === 1 && (event.type === "pointerdown" || !mouse)) {
      drag = { id: event.pointerId, mouse, origin: point, point };
      surface.setPointerCapture(event.pointerId);
    }
    if (drag?.id !== event.pointerId) return;
    drag.point = point;
    changed(drag);
  }

  function end() {
    drag = null;
    changed(null);
  }

  /** @param {PointerEvent} event */
  function lift(event) {
    if (drag?.id === event.pointerId) end();
  }

  surface.addEventListener("pointerdown", follow, { signal });
  surface.addEventListener("pointermove", follow, { signal });
  surface.addEventListener("pointerup", lift, { signal });
  surface.addEventListener("pointercancel", lift, { signal });
  // A thumb held still would otherwise open the browser's menu.
  surface.addEventListener("contextmenu", (event) => drag && event.preventDefault(), { signal });
  addEventListener("blur", end, { signal });
}
