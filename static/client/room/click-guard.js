// Keeps the room page's controls from acting twice. The second half of a double click is ignored,
// whatever has moved under the pointer by then, and so is a control whose request is unanswered.

import { byId } from "../shared/dom.js";

// Safari does not count taps in `detail`, so a double tap is also told by its time and place.
const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PIXELS = 24;

export class ClickGuard {
  /** @type {{ event: MouseEvent, control: Element | null, onBoard: boolean } | null} */
  #last = null;
  /** @type {Element[]} */
  #held = [];
  /** Whether the present press is the second of a double click. */
  #repeated = false;

  constructor() {
    const first = { capture: true };
    addEventListener("pointerdown", (event) => this.#notePress(event), first);
    addEventListener("mousedown", (event) => this.#notePress(event), first);
    addEventListener("click", (event) => this.#check(event), first);
    // The second click may land beside a dialog that the first has opened, which would dismiss it.
    addEventListener("cancel", (event) => this.#takeRepeat() && event.preventDefault(), first);
  }

  /**
   * Disables the control that was just clicked, until `release`. The buttons that remove a player
   * are disabled with it, because the answer may renumber the seats.
   */
  hold() {
    const controls = [this.#last?.control, ...document.querySelectorAll(".remove")];
    this.#held.push(...controls.filter((control) => control != null));
    for (const control of this.#held) control.ariaDisabled = "true";
  }

  release() {
    for (const control of this.#held.splice(0)) control.ariaDisabled = null;
  }

  /** @param {MouseEvent} event */
  #notePress(event) {
    const last = this.#last?.event;
    if (event instanceof PointerEvent && last) {
      const distance = Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY);
      const soon = event.timeStamp - last.timeStamp < DOUBLE_TAP_MS;
      this.#repeated = event.pointerType === "touch" && soon && distance < DOUBLE_TAP_PIXELS;
    } else this.#repeated ||= event.detail > 1;
  }

  #takeRepeat() {
    const repeated = this.#repeated;
    this.#repeated = false;
    return repeated;
  }

  /** @param {MouseEvent} event */
  #check(event) {
    const target = /** @type {Element} */ (event.target);
    const [control, onBoard] = [target.closest("button, a"), byId("stage").contains(target)];
    // What two quick clicks on the board mean is for the game's renderer to say.
    const repeated = this.#takeRepeat() && !(onBoard && this.#last?.onBoard);
    if (repeated || (control && this.#held.includes(control))) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else this.#last = { event, control, onBoard };
  }
}
