// Keeps the room page's controls from acting twice. The second half of a double click is ignored,
// whatever has moved under the pointer by then, and so is a control whose request is unanswered.

import { byId } from "../shared/dom.js";

// Safari does not count taps in `detail`, so a double tap is also told by its time and place.
const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PIXELS = 24;

export class ClickGuard {
  /** @type {{ event: MouseEvent, control: Element | null, onBoard: boolean } | null} */
  #last = null;
  /** The dialog that the last click opened. @type {HTMLDialogElement | null} */
  #opened = null;
  /** @type {Element[]} */
  #held = [];
  #touching = false;

  constructor() {
    const note = (/** @type {PointerEvent} */ event) => {
      this.#touching = event.pointerType === "touch";
    };
    addEventListener("pointerdown", note, { capture: true });
    addEventListener("click", (event) => this.#check(event), { capture: true });
    addEventListener("click", ({ target }) => {
      const open = /** @type {HTMLDialogElement | null} */ (document.querySelector("dialog[open]"));
      this.#opened = /** @type {Element} */ (target).closest("dialog") ? null : open;
    });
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
  #check(event) {
    const target = /** @type {Element} */ (event.target);
    const [control, onBoard] = [target.closest("button, a"), byId("stage").contains(target)];
    // What two quick clicks on the board mean is for the game's renderer to say.
    const repeated = this.#repeats(event) && !(onBoard && this.#last?.onBoard);
    if (!repeated && !(control && this.#held.includes(control))) {
      this.#last = { event, control, onBoard };
      return;
    }
    event.preventDefault();
    event.stopImmediatePropagation();
    // A click beside a dialog dismisses it before any script is asked.
    if (repeated && this.#opened && !this.#opened.open) this.#opened.showModal();
  }

  /** @param {MouseEvent} event */
  #repeats({ detail, timeStamp, clientX, clientY }) {
    const first = this.#last?.event;
    if (!first || !detail) return false; // A click that a key makes has no `detail`.
    const near = Math.hypot(clientX - first.clientX, clientY - first.clientY) < DOUBLE_TAP_PIXELS;
    return detail > 1 || (this.#touching && near && timeStamp - first.timeStamp < DOUBLE_TAP_MS);
  }
}
