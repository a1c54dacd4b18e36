// A control for something that happens once, such as a dash. It has a key, the right mouse button
// and a button for a second thumb, so that it can be pressed while steering.

import { element } from "../shared/dom.js";
import { watchKeys } from "./keys.js";

/** @import { Field } from "./field.js" */

const RIGHT_BUTTON = 2;

export class ActionButton {
  #button;

  /**
   * @param {Field} field
   * @param {{ label: string, code: string }} control `code` is a `KeyboardEvent.code`
   * @param {() => void} pressed
   */
  constructor(field, { label, code }, pressed) {
    const { stage, surface } = field;
    const press = () => stage.active && pressed();
    const attributes = { type: "button", class: "action-button", tabindex: "-1", hidden: "" };
    this.#button = element("button", attributes, label);
    surface.append(this.#button);
    watchKeys(field, (_, key) => key === code && press(), [code]);
    // A browser makes no click for a second finger, and a click would wait for the finger to lift.
    this.#button.addEventListener("pointerdown", press);
    // A screen reader sends only a click, which has no click count.
    this.#button.addEventListener("click", ({ detail }) => detail || press());
    // With the focus, the button would keep Space from the game.
    this.#button.addEventListener("mousedown", (event) => event.preventDefault());
    // While the left button is held, the right one makes no `pointerdown`. A held pointer is
    // captured by the stage's element, so its events do not pass through the surface.
    const [area, { signal }] = [stage.element, field];
    area.addEventListener("mousedown", ({ button }) => button === RIGHT_BUTTON && press(), {
      signal,
    });
    area.addEventListener("contextmenu", (event) => stage.active && event.preventDefault(), {
      signal,
    });
  }

  /** @param {boolean} shown */
  set shown(shown) {
    this.#button.toggleAttribute("hidden", !shown);
  }

  /** @param {number} share how much of the wait has passed, from 0 to 1 */
  set charge(share) {
    this.#button.style.setProperty("--charge", share.toFixed(2));
    this.#button.classList.toggle("charging", share < 1);
  }
}
