// A canvas that fills a stage, stays sharp, and is repainted for as long as something moves.

import { element } from "../shared/dom.js";

/** @import { Stage } from "../types.js" */
/** @import { Point } from "./drag.js" */

const AWAKE_MS = 4000; // after the last frame: longer than a countdown, and than any effect

/**
 * @typedef {object} Layout
 * @property {string} name the class of the surface, for the game's styles
 * @property {number} width in the game's own units, in which all painting is done
 * @property {number} height
 * @property {string} description for those who cannot see the canvas
 * @property {string} keyHint
 * @property {string} touchHint
 */

export class Field {
  #canvas;
  #hint;
  #cssWidth = 0;
  #awakeUntil = 0;
  #stale = false; // holds until a painting, however long a hidden tab puts that off
  #life = new AbortController();

  /**
   * @param {Stage} stage
   * @param {Layout} layout
   * @param {(now: number) => void} paint first called after the first `wake`
   */
  constructor(stage, layout, paint) {
    this.width = layout.width;
    this.height = layout.height;
    this.#canvas = element("canvas", { role: "img", "aria-label": layout.description });
    this.#hint = element(
      "p",
      { class: "steering-hint", hidden: "" },
      element("span", { class: "for-keys" }, layout.keyHint),
      element("span", { class: "for-touch" }, layout.touchHint),
    );
    this.surface = element("div", { class: `realtime ${layout.name}` }, this.#canvas, this.#hint);
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
    this.font = getComputedStyle(stage.element).fontFamily;
    stage.element.append(this.surface);

    const sizes = new ResizeObserver(([{ contentRect }]) => {
      this.#cssWidth = contentRect.width;
    });
    sizes.observe(this.#canvas);
    this.#cssWidth = this.#canvas.clientWidth;

    const repaint = () => {
      request = requestAnimationFrame(repaint);
      const now = performance.now();
      this.surface.classList.toggle("seated", stage.seat !== null);
      if (!this.#awakeUntil || !this.#cssWidth) return;
      if (this.#fit() || this.#stale) {
        this.#stale = now < this.#awakeUntil;
        this.pen.clearRect(0, 0, this.width, this.height);
        paint(now);
      }
    };
    let request = requestAnimationFrame(repaint);
    this.signal.addEventListener("abort", () => {
      cancelAnimationFrame(request);
      sizes.disconnect();
    });
  }

  /** Aborts when the field is destroyed. */
  get signal() {
    return this.#life.signal;
  }

  /** One CSS pixel, in the game's units. */
  get pixel() {
    return this.width / this.#cssWidth;
  }

  /** Keeps the picture moving for a while. */
  wake() {
    this.#awakeUntil = performance.now() + AWAKE_MS;
    this.#stale = true;
  }

  /** Whether the player is being shown how to steer. */
  get hinting() {
    return !this.#hint.hidden;
  }

  set hinting(shown) {
    this.#hint.toggleAttribute("hidden", !shown);
  }

  /**
   * A point of the window, in the game's units.
   * @param {Point} point
   */
  locate({ x, y }) {
    const { left, top } = this.#canvas.getBoundingClientRect();
    return { x: (x - left) * this.pixel, y: (y - top) * this.pixel };
  }

  destroy() {
    this.#life.abort();
  }

  /** Gives the canvas one pixel for each of the screen's, and says whether that was a change. */
  #fit() {
    const width = Math.round(this.#cssWidth * devicePixelRatio);
    const height = Math.round((width * this.height) / this.width);
    if (width === this.#canvas.width && height === this.#canvas.height) return false;
    this.#canvas.width = width;
    this.#canvas.height = height;
    this.pen.scale(width / this.width, height / this.height);
    return true;
  }
}
