// A scrolling list of lines, such as a room's events or its chat. Screen readers read new lines
// out.

import { element } from "../shared/dom.js";

const LINES_KEPT = 100;
const NEAR_THE_END = 32; // pixels

export class Feed {
  #log;

  /** @param {HTMLElement} log */
  constructor(log) {
    this.#log = log;
    new ResizeObserver(() => this.#showNewest()).observe(log);
  }

  /**
   * @param {...(Node | string)} parts the contents of the new line
   * @returns the line's element
   */
  add(...parts) {
    const log = this.#log;
    const following = log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_THE_END;
    const line = log.appendChild(element("p", {}, ...parts));
    if (log.childElementCount > LINES_KEPT) log.firstElementChild?.remove();
    if (following) this.#showNewest();
    return line;
  }

  #showNewest() {
    this.#log.scrollTop = this.#log.scrollHeight;
  }
}
