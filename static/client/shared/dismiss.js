// Closes a menu or a dialog when the visitor presses beside it. The `popover` and `closedby`
// attributes would do that, but only in new browsers. Both also close when the page is left, or
// they would still be open when the Back button returns to it.

for (const menu of document.querySelectorAll("details.dropdown")) {
  const close = () => menu.removeAttribute("open");
  /** @param {Event} event */
  const closeIfElsewhere = (event) => event.composedPath().includes(menu) || close();
  addEventListener("pointerdown", closeIfElsewhere, { capture: true });
  addEventListener("pagehide", close);
  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    if (menu.contains(document.activeElement)) menu.querySelector("summary")?.focus();
    close();
  });
}

for (const dialog of document.querySelectorAll("dialog")) {
  // Somebody who selects text in the dialog may let go beside it, so the press must be there too.
  let pressedBeside = false;
  dialog.addEventListener("pointerdown", (press) => {
    pressedBeside = isBeside(dialog, press);
  });
  dialog.addEventListener("click", (click) => {
    if (pressedBeside && isBeside(dialog, click)) dialog.close();
  });
  addEventListener("pagehide", () => dialog.close());
}

/**
 * The events of a dialog's backdrop have the dialog as their target, as do those of its padding.
 * @param {HTMLDialogElement} dialog
 * @param {MouseEvent} event
 */
function isBeside(dialog, { target, clientX: x, clientY: y }) {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  return target === dialog && (x < left || x > right || y < top || y > bottom);
}
