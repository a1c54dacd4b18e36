// Lets the player drag a piece from its place to another, with a mouse, a pen or a finger.

import { findAll } from "./elements.js";

/** @import { Moves } from "./moves.js" */

const SLOP_PX = 8; // A pointer that moves less than this is tapping.
const TRIAL_STEP = 100;

export class Drag {
  /** Whether the last press became a drag. The click that may follow it is not a tap. */
  happened = false;
  /** @type {{ from: string, start: PointerEvent, now: PointerEvent } | null} */
  #held = null;
  /** @type {WeakMap<Element, (x: number, y: number) => void>} */
  #movers = new WeakMap();
  #root;
  #moves;
  #redraw;

  /**
   * @param {HTMLElement} root
   * @param {Moves} moves
   * @param {() => void} redraw
   * @param {AbortSignal} signal
   */
  constructor(root, moves, redraw, signal) {
    this.#root = root;
    this.#moves = moves;
    this.#redraw = redraw;
    root.addEventListener("pointerdown", (event) => this.#press(event));
    addEventListener("pointermove", (event) => this.#move(event), { signal });
    addEventListener("pointerup", (event) => this.#release(event), { signal });
    addEventListener("pointercancel", (event) => this.#release(event), { signal });
    root.addEventListener("dragstart", (event) => this.#held && event.preventDefault());
    // Safari ignores `touch-action` inside an SVG element.
    root.addEventListener("touchmove", (event) => this.#held && event.preventDefault(), {
      passive: false,
    });
  }

  /** Moves the piece to the pointer, and marks the target under it. Each repaint undoes both. */
  show() {
    if (!this.#held || !this.happened) return;
    const { from, start, now } = this.#held;
    if (from !== this.#moves.selected) return;
    const over = this.#placeAt(now);
    for (const place of findAll(this.#root, "[data-target]")) {
      place.toggleAttribute("data-over", place.dataset.place === over);
    }
    for (const piece of findAll(this.#root, "[data-piece][data-selected]")) {
      // A repaint removes the attribute, and may have moved the piece.
      if (!piece.hasAttribute("data-dragged")) {
        piece.setAttribute("data-dragged", "");
        this.#movers.set(piece, moverOf(piece));
      }
      this.#movers.get(piece)?.(now.clientX - start.clientX, now.clientY - start.clientY);
    }
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (!event.isPrimary || event.button !== 0) return;
    const from = this.#placeAt(event);
    this.happened = false;
    this.#held = from && this.#moves.isMovable(from) ? { from, start: event, now: event } : null;
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const held = this.#held;
    if (held?.start.pointerId !== event.pointerId) return;
    held.now = event;
    if (this.happened) return this.show();
    const { clientX, clientY } = held.start;
    if (Math.hypot(event.clientX - clientX, event.clientY - clientY) < SLOP_PX) return;
    this.happened = true;
    this.#moves.select(held.from);
    this.#redraw();
  }

  /**
   * A piece that is dropped anywhere but on a target stays selected, so a tap can finish the move.
   * @param {PointerEvent} event
   */
  #release(event) {
    const held = this.#held;
    if (held?.start.pointerId !== event.pointerId) return;
    this.#held = null;
    if (!this.happened) return;
    const to = event.type === "pointerup" && this.#placeAt(event);
    if (to && held.from === this.#moves.selected && this.#moves.isTarget(to))
      this.#moves.choose(to);
    this.#redraw();
  }

  /** @param {PointerEvent} event */
  #placeAt({ clientX, clientY }) {
    const place = document.elementFromPoint(clientX, clientY)?.closest("[data-place]");
    return place?.getAttribute("data-place");
  }
}

/**
 * Returns a function that moves a piece by so many of the window's pixels, and keeps the piece's
 * own transform.
 * @param {HTMLElement | SVGGraphicsElement} piece
 */
function moverOf(piece) {
  piece.style.transition = "none";
  const styled = getComputedStyle(piece).transform;
  // Some browsers leave SVG's `transform` attribute out of the computed style.
  const own =
    styled === "none" && piece instanceof SVGGraphicsElement
      ? DOMMatrix.fromMatrix(piece.transform.baseVal.consolidate()?.matrix)
      : new DOMMatrix(styled);
  /** Only an important style overrides an animation. @type {(x: number, y: number) => void} */
  const translate = (x, y) =>
    piece.style.setProperty("transform", `translate(${x}px, ${y}px) ${own}`, "important");

  // A drawing has its own units, and a board may be turned, so two trial steps find the axes.
  const [origin, across, down] = [
    [0, 0],
    [1, 0],
    [0, 1],
  ].map(([x, y]) => {
    translate(x * TRIAL_STEP, y * TRIAL_STEP);
    return piece.getBoundingClientRect();
  });
  const axes = [across, down].flatMap(({ x, y }) => [x - origin.x, y - origin.y]);
  const toOwnUnits = new DOMMatrix([...axes, 0, 0]).inverse().scale(TRIAL_STEP);
  return (/** @type {number} */ right, /** @type {number} */ below) => {
    const { x, y } = toOwnUnits.transformPoint({ x: right, y: below });
    translate(x, y);
  };
}
