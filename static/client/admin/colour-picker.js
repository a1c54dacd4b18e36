// Keeps the colour picker and the field in which a colour can be typed in step.

const colourField = /** @type {HTMLInputElement} */ (document.getElementById("id_accent"));
const picker = /** @type {HTMLInputElement} */ (document.getElementById("colour-picker"));
const usual = picker.value;
// A canvas reads any colour of CSS, gives it back as #rrggbb, and ignores anything else.
const reader = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);

function showTyped() {
  for (const colour of [usual, `#${colourField.value.trim()}`, colourField.value])
    reader.fillStyle = colour;
  picker.value = String(reader.fillStyle);
}

showTyped();
colourField.addEventListener("input", showTyped);
picker.addEventListener("input", () => {
  colourField.value = picker.value;
});
