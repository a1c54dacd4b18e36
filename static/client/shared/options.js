// The fields for a game's options, in templates/parts/option_fields.html. Where an option takes
// custom choices, "Other…" in its list shows a text field, whose text the server checks as it is typed.

export const OPTION_FIELD = "option-";

addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement) showCustomField(target)?.focus();
});
addEventListener("input", ({ target }) => {
  if (target instanceof HTMLInputElement && target.dataset.check) check(target);
});
addEventListener("pageshow", showCustomFields); // Back restores the lists without a change event.
showCustomFields();

/**
 * @param {HTMLSelectElement} list
 * @param {string} value
 */
export function setOption(list, value) {
  const isListed = [...list.options].some((option) => option.value === value);
  list.value = isListed ? value : "";
  const field = showCustomField(list);
  if (!field) return;
  field.value = value;
  field.setCustomValidity("");
}

function showCustomFields() {
  for (const list of document.querySelectorAll("select")) showCustomField(list);
}

/**
 * @param {HTMLSelectElement} list
 * @returns the list's text field, if that is now shown
 */
function showCustomField(list) {
  const row = list.parentElement?.nextElementSibling;
  if (!(row instanceof HTMLElement && row.matches(".custom-choice"))) return null;
  const field = /** @type {HTMLInputElement} */ (row.querySelector("input"));
  row.hidden = field.disabled = list.value !== "";
  field.name = row.hidden ? "" : list.name; // Of two fields with one name, the later one counts.
  return row.hidden ? null : field;
}

/**
 * A form that is sent before the answer comes is checked by the server all the same.
 * @param {HTMLInputElement} field
 */
async function check(field) {
  const { value } = field;
  field.setCustomValidity("");
  if (!value) return;
  const query = new URLSearchParams({ [field.name.slice(OPTION_FIELD.length)]: value });
  const response = await fetch(`${field.dataset.check}?${query}`).catch(() => null);
  const refusal = response?.status === 400 ? (await response.json()).message : "";
  if (field.value === value) field.setCustomValidity(refusal);
}
