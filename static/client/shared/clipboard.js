// Copies text. Over plain http there is no navigator.clipboard.

import { element } from "./dom.js";

/**
 * @param {string} text
 * @param {HTMLElement} button that asked for it, and keeps the focus
 * @returns whether the browser did it
 */
export function copy(text, button) {
  const field = element("textarea", { class: "unseen", readonly: "" }, text);
  button.after(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  button.focus();
  return copied;
}
