// A replay's event feed. It shows the last lines up to the current frame, even after a jump.

import { element } from "../shared/dom.js";

/** @import { Frames } from "./frames.js" */

/** @typedef {{ index: number, text: string }} Line `index` is that of the frame that adds it */

const LINES_SHOWN = 40;
const LINES_SPOKEN = 5;
// Without this limit, a game that tells little would have its whole replay fetched.
const PARTS_SEARCHED = 12;

export class ReplayFeed {
  /** The lines of each part, by its number. @type {Map<number, Line[]>} */
  #lines = new Map();
  /** @type {Line[]} */
  #shown = [];
  #index = 0;
  #collecting = false;
  #list;
  #liveRegion;
  #frames;
  #linesOf;

  /**
   * @param {HTMLElement} list the visible feed; a jump rewrites it, so it must not be a live region
   * @param {HTMLElement} liveRegion where new lines go for screen readers
   * @param {Frames} frames
   * @param {(start: number, end: number) => Line[]} linesOf needs those frames and the one before
   */
  constructor(list, liveRegion, frames, linesOf) {
    this.#list = list;
    this.#liveRegion = liveRegion;
    this.#frames = frames;
    this.#linesOf = linesOf;
    new ResizeObserver(() => this.#showNewest()).observe(list);
  }

  /** The lines are worded anew for the next `showUpTo`, as they may differ by seat. */
  forget() {
    this.#lines.clear();
  }

  /** @param {string} text */
  announce(text) {
    this.#liveRegion.append(element("p", {}, text));
    if (this.#liveRegion.childElementCount > LINES_SPOKEN)
      this.#liveRegion.firstElementChild?.remove();
  }

  /** @param {number} index the index of a frame */
  async showUpTo(index) {
    this.#index = index;
    let missing = this.#show();
    if (this.#collecting) return;
    this.#collecting = true;
    try {
      for (; missing !== null; missing = this.#show()) {
        const [part] = await Promise.all([
          this.#frames.part(missing),
          this.#frames.part(Math.max(0, missing - 1)),
        ]).catch(() => []);
        if (!part) return; // The feed stays short for now, and the next frame tries again.
        this.#lines.set(missing, this.#linesOf(part.start, part.start + part.frames.length));
      }
    } finally {
      this.#collecting = false;
    }
  }

  /** Shows the lines that are known, and returns the number of a part that is needed, or null. */
  #show() {
    const last = this.#frames.partOf(this.#index);
    /** @type {Line[]} */
    let lines = [];
    let missing = null;
    for (let part = last; part >= 0 && part > last - PARTS_SEARCHED; part--) {
      const more = this.#lines.get(part)?.filter(({ index }) => index <= this.#index);
      if (!more) missing = part;
      lines = [...(more ?? []), ...lines].slice(-LINES_SHOWN);
      if (!more || lines.length === LINES_SHOWN) break;
    }
    if (lines.length !== this.#shown.length || lines.at(-1) !== this.#shown.at(-1)) {
      this.#shown = lines;
      this.#list.replaceChildren(...lines.map(({ text }) => element("p", {}, text)));
      this.#showNewest();
    }
    return missing;
  }

  #showNewest() {
    this.#list.scrollTop = this.#list.scrollHeight;
  }
}
