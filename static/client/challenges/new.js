// The form that sends a challenge. It shows only the fields that fit the chosen game.

import { byId } from "../shared/dom.js";
import { GamePicker, offer } from "../shared/game-picker.js";

const form = /** @type {HTMLFormElement} */ (byId("new-challenge"));
const picker = new GamePicker(form);

form.addEventListener("change", show);
addEventListener("pageshow", show); // Back restores the fields without a change event.
show();

function show() {
  picker.keepOnly(() => true);
  const game = form.querySelector("[name=game]:checked");
  const fits = game?.getAttribute("data-fits")?.split(" ") ?? [];
  for (const fields of form.querySelectorAll("fieldset")) {
    if (fields.dataset.fits) offer(fields, fits.includes(fields.dataset.fits));
  }
}
