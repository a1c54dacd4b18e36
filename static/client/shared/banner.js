// Shows an administrator's notice at the top of the page.

import { byId, setText } from "./dom.js";

const banner = byId("banner");
let dismissed = "";

byId("banner-dismiss").addEventListener("click", () => {
  dismissed = byId("banner-text").textContent ?? "";
  banner.hidden = true;
});

/**
 * An empty text hides the notice. Pages pass "" when they lose their socket, because the server
 * does not tell a new socket about a notice that was removed in the meantime.
 * @param {string} text
 */
export function showNotice(text) {
  banner.hidden = text === "" || text === dismissed;
  setText(byId("banner-text"), text);
}
