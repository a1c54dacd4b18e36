// Keeps an input method's keys from the page. While somebody composes Chinese or Japanese text,
// Enter confirms it and Escape drops it, and neither may send a form or close a dialog.

// Safari ends the composition before it reports the key, so its `isComposing` is already false.
const TAKEN_BY_INPUT_METHOD = 229;

addEventListener(
  "keydown",
  (event) => {
    const { target, keyCode, key } = event;
    const isInText = target instanceof Element && target.matches(":read-write");
    if (keyCode !== TAKEN_BY_INPUT_METHOD || !isInText) return;
    event.stopImmediatePropagation();
    if (key === "Enter" || key === "Escape") event.preventDefault();
  },
  { capture: true },
);
