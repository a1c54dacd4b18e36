// The buttons that copy a room's links.

import { gettext } from "../shared/text.js";

const CONFIRMATION_MS = 2000;

export function setUpInvitations() {
  for (const field of document.querySelectorAll(".invite .input-group")) {
    const link = /** @type {HTMLInputElement} */ (field.querySelector("input"));
    const button = /** @type {HTMLElement} */ (field.querySelector("button"));
    const label = /** @type {HTMLElement} */ (button.querySelector("span"));
    link.addEventListener("focus", () => link.select());
    button.addEventListener("click", () => {
      link.focus();
      link.select();
      // Plain HTTP has no `navigator.clipboard`. If copying fails, the link stays selected.
      if (!document.execCommand("copy")) return;
      button.focus();
      label.textContent = gettext("Copied");
      setTimeout(() => {
        label.textContent = gettext("Copy");
      }, CONFIRMATION_MS);
    });
  }
}
