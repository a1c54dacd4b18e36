// An administrator's notice, at the top of the page.

import { byId, setText } from "./dom.js";

const banner = byId("banner");
let dismissed = "";

byId("banner-dismiss").addEventListener("click", () => {
  dismissed = byId("banner-text").textContent ?? "";
  banner.hidden = true;
});

/**
 * A new socket is not told of a notice that has come down, so a page that loses one shows "".
 * @param {string} text
 */
export function showNotice(text) {
  banner.hidden = text === "" || text === dismissed;
  setText(byId("banner-text"), text);
}
