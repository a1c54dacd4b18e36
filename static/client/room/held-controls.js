// Keeps a control from acting again while the room has not answered its request, as on a slow link.

export class HeldControls {
  /** The control that was clicked last. @type {Element | null} */
  #clicked = null;
  /** @type {Element[]} */
  #held = [];

  constructor() {
    addEventListener("click", (event) => this.#check(event), { capture: true });
  }

  /**
   * Disables the control that was just clicked, until `release`. The buttons that remove a player
   * are disabled with it, because the answer may renumber the seats.
   */
  hold() {
    if (this.#clicked) this.#held.push(this.#clicked);
    this.#held.push(...document.querySelectorAll(".remove"));
    for (const control of this.#held) control.ariaDisabled = "true";
  }

  release() {
    for (const control of this.#held.splice(0)) control.ariaDisabled = null;
  }

  /** @param {MouseEvent} event */
  #check(event) {
    this.#clicked = /** @type {Element} */ (event.target).closest("button, a");
    if (!this.#clicked || !this.#held.includes(this.#clicked)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}
