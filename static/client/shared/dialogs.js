// Opens the page's dialogs from the buttons that name them in `data-opens`.

import { byId } from "./dom.js";

/** @param {string} id */
export function dialog(id) {
  return /** @type {HTMLDialogElement} */ (byId(id));
}

export function offerDialogs() {
  for (const button of document.querySelectorAll("[data-opens]")) {
    const opened = dialog(button.getAttribute("data-opens") ?? "");
    button.addEventListener("click", () => opened.showModal());
    addEventListener("pagehide", () => opened.close()); // or the Back button would find it open
  }
}
