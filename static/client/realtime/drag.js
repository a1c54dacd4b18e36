// Follows fingers, pens and the mouse across a stage.

/** @import { Field } from "./field.js" */
/** @typedef {{ x: number, y: number }} Point */

/**
 * @typedef {object} Drag
 * @property {boolean} mouse
 * @property {"left" | "right"} side the half of the stage in which the drag began
 * @property {Point} origin where the drag began, in window pixels; the listener may move it
 * @property {Point} point
 */

// Pointers are tracked for the stage's element, because a thumb may rest on it while one renderer
// is replaced by the next, as happens after the server has crashed.
/** @type {WeakMap<HTMLElement, Pointers>} */
const tracked = new WeakMap();

class Pointers extends EventTarget {
  /** Where the mouse last was, unless a finger has been used since. @type {Point | undefined} */
  mouse;
  /** @type {Map<number, Drag>} */
  #drags = new Map();

  /** @param {HTMLElement} area */
  constructor(area) {
    super();
    area.addEventListener("pointerdown", (event) => this.#follow(event, area));
    area.addEventListener("pointermove", (event) => this.#follow(event, area));
    area.addEventListener("pointerup", (event) => this.#end(event.pointerId));
    area.addEventListener("pointercancel", (event) => this.#end(event.pointerId));
    // A thumb held still would otherwise open the browser's menu.
    area.addEventListener("contextmenu", (event) => this.#drags.size && event.preventDefault());
    addEventListener("blur", () => this.#end(...this.#drags.keys()));
  }

  get drags() {
    return [...this.#drags.values()];
  }

  /** @type {(event: PointerEvent, area: HTMLElement) => void} */
  #follow({ clientX: x, clientY: y, pointerId, pointerType, buttons, type, target }, area) {
    const [point, mouse] = [{ x, y }, pointerType === "mouse"];
    const drag = this.#drags.get(pointerId);
    // A finger that is already down also starts a drag, as it may have landed before the match.
    const starts = buttons === 1 && (type === "pointerdown" || !mouse);
    if (drag) drag.point = point;
    else if (starts && !(target instanceof Element && target.closest("a, button, input"))) {
      const { left, width } = area.getBoundingClientRect();
      const side = x < left + width / 2 ? "left" : "right";
      this.#drags.set(pointerId, { mouse, side, origin: point, point });
      area.setPointerCapture(pointerId);
    }
    this.mouse = mouse ? point : undefined;
    this.dispatchEvent(new Event("change"));
  }

  /** @param {number[]} pointers */
  #end(...pointers) {
    for (const pointer of pointers) this.#drags.delete(pointer);
    this.dispatchEvent(new Event("change"));
  }
}

/**
 * Calls `changed` when a pointer is pressed, moved or lifted, unless the viewer is a spectator.
 * @param {Field} field
 * @param {(drags: Drag[]) => void} changed gets the drags that are going on, oldest first
 * @returns {{ readonly drags: Drag[], readonly mouse?: Point }} which stays up to date
 */
export function watchDrags({ stage, signal }, changed) {
  if (stage.seat === null) return { drags: [] };
  const pointers = tracked.get(stage.element) ?? new Pointers(stage.element);
  tracked.set(stage.element, pointers);
  pointers.addEventListener("change", () => changed(pointers.drags), { signal });
  return pointers;
}
