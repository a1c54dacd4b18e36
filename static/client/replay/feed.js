// A replay's event feed. It shows every line up to the current frame, even after a jump.

import { element } from "../shared/dom.js";

const LINES_SHOWN = 40;
const LINES_SPOKEN = 5;

export class ReplayFeed {
  recording = false;
  /** @type {HTMLElement[]} */
  #lines = [];
  /** For each frame, the number of lines up to and including it. @type {number[]} */
  #counts = [];
  #shown = -1;
  #list;
  #liveRegion;

  /**
   * @param {HTMLElement} list the visible feed; a jump rewrites it, so it must not be a live region
   * @param {HTMLElement} liveRegion where new lines go for screen readers
   */
  constructor(list, liveRegion) {
    this.#list = list;
    this.#liveRegion = liveRegion;
    new ResizeObserver(() => this.#showNewest()).observe(list);
  }

  /**
   * Draws every frame in order, and records the lines that the renderer adds for each.
   * @param {number} frames
   * @param {(index: number) => void} draw
   */
  record(frames, draw) {
    [this.#lines, this.#shown, this.recording] = [[], -1, true];
    this.#counts = Array.from({ length: frames }, (_, index) => {
      draw(index);
      return this.#lines.length;
    });
    this.recording = false;
  }

  /** @param {string} text */
  add(text) {
    const line = element("p", {}, text);
    if (this.recording) this.#lines.push(line);
    else this.#liveRegion.append(line);
    if (this.#liveRegion.childElementCount > LINES_SPOKEN)
      this.#liveRegion.firstElementChild?.remove();
  }

  /** @param {number} index the index of a frame */
  showUpTo(index) {
    const count = this.#counts[index];
    if (count === this.#shown) return;
    this.#shown = count;
    this.#list.replaceChildren(...this.#lines.slice(Math.max(0, count - LINES_SHOWN), count));
    this.#showNewest();
  }

  #showNewest() {
    this.#list.scrollTop = this.#list.scrollHeight;
  }
}
