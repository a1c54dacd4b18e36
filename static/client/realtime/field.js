// The playing field of a real-time game: a canvas that fills the stage at the screen's resolution,
// and is repainted for as long as something moves.

import { element } from "../shared/dom.js";
import { Effects } from "./effects.js";

/** @import { Stage } from "../types.js" */
/** @import { Point } from "./drag.js" */

// How long painting goes on after the last frame. It must outlast a countdown and any effect.
const PAINT_FOR_MS = 4000;

/**
 * @typedef {object} Layout
 * @property {string} name a CSS class for the game's own styles
 * @property {number} width in the game's own units, in which all painting is done
 * @property {number} height
 * @property {string} description the canvas's label for screen readers
 * @property {string} [keyHint]
 * @property {string} [touchHint]
 */

export class Field {
  /** How much larger than usual the page wants text to be, as the projector view does. */
  textScale = 1;
  /** The point at the canvas's top left corner, which `lookFrom` sets. */
  camera = { x: 0, y: 0 };
  #canvas;
  #hint;
  #cssWidth = 0;
  #paintUntil = 0;
  #stale = false; // True until the next repaint, however long a hidden tab delays it.
  #mounted = new AbortController();

  /**
   * @param {Stage} stage
   * @param {Layout} layout
   * @param {(now: number) => void} paint first called after the first `requestPaint`
   */
  constructor(stage, layout, paint) {
    this.stage = stage;
    this.width = layout.width;
    this.height = layout.height;
    this.#canvas = element("canvas", { role: "img", "aria-label": layout.description });
    this.#hint = element(
      "p",
      { class: "steering-hint", hidden: "" },
      element("span", { class: "for-keys" }, layout.keyHint ?? ""),
      element("span", { class: "for-touch" }, layout.touchHint ?? ""),
    );
    this.surface = element("div", { class: `realtime ${layout.name}` }, this.#canvas, this.#hint);
    this.surface.classList.toggle("seated", stage.seat !== null);
    this.surface.style.setProperty("--ratio", String(this.width / this.height));
    this.effects = new Effects(this);
    this.ctx = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
    this.font = getComputedStyle(stage.element).fontFamily;
    stage.element.append(this.surface);

    const sizes = new ResizeObserver(([{ contentRect }]) => {
      this.#cssWidth = contentRect.width;
      this.textScale = Number.parseFloat(getComputedStyle(this.#canvas).fontSize) / 16;
    });
    sizes.observe(this.#canvas);
    this.#cssWidth = this.#canvas.clientWidth;

    const repaint = () => {
      request = requestAnimationFrame(repaint);
      const now = performance.now();
      if (!this.#paintUntil || !this.#cssWidth) return;
      if (this.#fit() || this.#stale) {
        this.#stale = now < this.#paintUntil;
        this.lookFrom(this.camera);
        this.ctx.clearRect(this.camera.x, this.camera.y, this.width, this.height);
        paint(now);
        this.effects.paint();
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
    return this.#mounted.signal;
  }

  /** The length of one CSS pixel in the game's units. */
  get pixel() {
    return this.width / this.#cssWidth;
  }

  /** Keeps the canvas repainting for the next PAINT_FOR_MS. */
  requestPaint() {
    this.#paintUntil = performance.now() + PAINT_FOR_MS;
    this.#stale = true;
  }

  /** Whether the hint that explains the controls is shown. */
  get hintShown() {
    return !this.#hint.hidden;
  }

  set hintShown(shown) {
    this.#hint.toggleAttribute("hidden", !shown);
  }

  /**
   * Converts a point from window pixels to the game's units.
   * @param {Point} point
   */
  locate({ x, y }) {
    const { left, top } = this.#canvas.getBoundingClientRect();
    const { camera, pixel } = this;
    return { x: camera.x + (x - left) * pixel, y: camera.y + (y - top) * pixel };
  }

  /**
   * Scrolls a world that is larger than the field. Call it before painting anything.
   * @param {Point} corner the point to show at the top left
   */
  lookFrom(corner) {
    const [across, down] = [this.#canvas.width / this.width, this.#canvas.height / this.height];
    this.ctx.setTransform(across, 0, 0, down, -corner.x * across, -corner.y * down);
    this.camera = corner;
  }

  destroy() {
    this.#mounted.abort();
  }

  /** Resizes the canvas to match the screen's pixels, and returns whether its size changed. */
  #fit() {
    const width = Math.round(this.#cssWidth * devicePixelRatio);
    const height = Math.round((width * this.height) / this.width);
    if (width === this.#canvas.width && height === this.#canvas.height) return false;
    this.#canvas.width = width;
    this.#canvas.height = height;
    return true;
  }
}
