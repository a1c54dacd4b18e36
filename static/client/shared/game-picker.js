// The choice of a game and its options, in templates/parts/game_picker.html.

import { OPTION_FIELD, setOption } from "./options.js";

/**
 * A hidden field is disabled too, so that it is neither checked nor sent.
 * @param {HTMLFieldSetElement} fields
 * @param {boolean} offered
 */
export function offer(fields, offered) {
  fields.hidden = fields.disabled = !offered;
}

export class GamePicker {
  #form;
  /** @type {HTMLInputElement[]} */
  #radios;

  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.#form = form;
    this.#radios = [...form.querySelectorAll("input")].filter(({ name }) => name === "game");
    form.addEventListener("change", () => this.#showOptions());
  }

  get games() {
    return this.#radios.map(({ value }) => value);
  }

  get chosen() {
    const fields = [...new FormData(this.#form)];
    const options = fields
      .filter(([name]) => name.startsWith(OPTION_FIELD))
      .map(([name, value]) => [name.slice(OPTION_FIELD.length), String(value)]);
    const game = this.#radios.find(({ checked }) => checked)?.value ?? "";
    return { game, options: /** @type {Record<string, string>} */ (Object.fromEntries(options)) };
  }

  /**
   * @param {string} game
   * @param {Record<string, string | number>} [options] those that are left out stay as they are
   */
  choose(game, options = {}) {
    for (const radio of this.#radios) radio.checked = radio.value === game;
    this.#showOptions();
    for (const select of this.#form.querySelectorAll("select")) {
      const value = options[select.name.slice(OPTION_FIELD.length)];
      if (value !== undefined && select.matches(":enabled")) setOption(select, String(value));
    }
  }

  /** @param {(radio: HTMLInputElement) => boolean} fits */
  keepOnly(fits) {
    for (const radio of this.#radios) {
      radio.disabled = /** @type {HTMLElement} */ (radio.closest("label")).hidden = !fits(radio);
    }
    const left = this.#radios.filter(fits);
    this.choose((left.find(({ checked }) => checked) ?? left[0])?.value ?? "");
  }

  #showOptions() {
    const { game } = this.chosen;
    for (const fields of this.#form.querySelectorAll("fieldset")) {
      if (fields.dataset.game) offer(fields, fields.dataset.game === game);
    }
  }
}
