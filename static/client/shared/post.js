// A button with `data-post` sends a request to that address in the API, without leaving the page,
// where a match may be on. The window then gets the event "posted" with the button, unless
// `data-then="reload"` has the page reloaded.

import { byId } from "./dom.js";
import { gettext } from "./text.js";

const REFUSAL_SHOWN_MS = 6000;
let refusalTimer = 0;

addEventListener("click", async ({ target }) => {
  const button = target instanceof Element && target.closest("[data-post]");
  if (!(button instanceof HTMLElement)) return;
  const refusal = await post(button.dataset.post ?? "");
  showRefusal(refusal);
  if (refusal) return;
  if (button.dataset.then === "reload") location.reload();
  else dispatchEvent(new CustomEvent("posted", { detail: button }));
});

/**
 * @param {string} address
 * @returns {Promise<string>} why the request failed, or "" if it did not
 */
export async function post(address) {
  // The token in the page would be outdated after a login in another tab.
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
  try {
    const response = await fetch(address, { method: "POST", headers: { "X-CSRFToken": token } });
    return response.ok ? "" : (await response.json()).message;
  } catch {
    return gettext("The site did not answer. Try again.");
  }
}

/** @param {string} text */
function showRefusal(text) {
  const line = byId("post-refusal");
  line.hidden = !text;
  line.textContent = text;
  clearTimeout(refusalTimer);
  if (text) refusalTimer = setTimeout(() => showRefusal(""), REFUSAL_SHOWN_MS);
}
