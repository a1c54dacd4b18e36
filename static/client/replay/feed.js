// A replay's feed: all that was told up to a frame, however that frame was reached.

import { element } from "../shared/dom.js";

const LINES_SHOWN = 40;
const LINES_SPOKEN = 5;

export class Chronicle {
  recording = false;
  /** @type {HTMLElement[]} */
  #lines = [];
  /** How many lines there are by each frame. @type {number[]} */
  #counts = [];
  #shown = -1;
  #list;
  #voice;

  /**
   * @param {HTMLElement} list is rewritten by a jump, so screen readers must not follow it
   * @param {HTMLElement} voice what they follow instead
   */
  constructor(list, voice) {
    this.#list = list;
    this.#voice = voice;
    new ResizeObserver(() => this.#showNewest()).observe(list);
  }

  /**
   * Notes what is told while each frame is drawn in turn.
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
  tell(text) {
    const line = element("p", {}, text);
    if (this.recording) this.#lines.push(line);
    else this.#voice.append(line);
    if (this.#voice.childElementCount > LINES_SPOKEN) this.#voice.firstElementChild?.remove();
  }

  /** @param {number} index of a frame */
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
