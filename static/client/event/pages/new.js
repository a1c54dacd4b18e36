// The form that makes an event. It shows only the fields and games that fit the chosen format.

import { byId, setText } from "../../shared/dom.js";
import { GamePicker, offer } from "../../shared/game-picker.js";
import { gettext } from "../../shared/text.js";

const form = /** @type {HTMLFormElement} */ (byId("new-event"));
const picker = new GamePicker(form);

form.addEventListener("change", show);
addEventListener("pageshow", show); // Back restores the fields without a change event.
show();
/** @type {HTMLElement | null} */ (form.querySelector("[aria-invalid=true]"))?.focus();

function show() {
  const format = String(new FormData(form).get("format"));
  const fits = (/** @type {HTMLElement} */ part) =>
    Boolean(part.dataset.fits?.split(" ").includes(format));
  picker.keepOnly(fits);
  for (const fields of form.querySelectorAll("fieldset")) {
    if (fields.dataset.fits) offer(fields, fits(fields));
  }
  if (form.querySelector("[data-unrated]:checked")) {
    offer(/** @type {HTMLFieldSetElement} */ (byId("rating")), false);
  }
  setText(byId("game-legend"), format === "party" ? gettext("First game") : gettext("Game"));
}
