// Lets a number field take the digits of an Arabic, Persian or full-width keyboard, which browsers
// would drop or refuse.

const ZEROS = [0x660, 0x6f0, 0xff10];

addEventListener("beforeinput", (event) => {
  const { target, data } = event;
  if (!(target instanceof HTMLInputElement && target.type === "number" && data)) return;
  const plain = Array.from(data, latinDigit).join("");
  if (plain === data || !event.cancelable) return;
  event.preventDefault();
  document.execCommand("insertText", false, plain); // A number field has no `setRangeText`.
});

/** @param {string} character */
function latinDigit(character) {
  const values = ZEROS.map((zero) => character.charCodeAt(0) - zero);
  return values.find((value) => value >= 0 && value <= 9) ?? character;
}
