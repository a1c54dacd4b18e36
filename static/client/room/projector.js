// The watch page's projector view. It is on while the page's address has `?projector`, so it
// survives a reload, and the room page can link to it.

import { byId, classWhileHas } from "../shared/dom.js";

/** @import { RoomState } from "./state.js" */

/**
 * @param {RoomState} state
 * @param {() => void} changed
 */
export function setUpProjector(state, changed) {
  const button = byId("projector-toggle");
  const address = new URL(location.href);
  /** @param {boolean} on */
  function project(on) {
    state.projecting = on;
    document.body.classList.toggle("projecting", on);
    document.documentElement.classList.toggle("large-text", on);
    button.ariaPressed = String(on);
    address.search = on ? "projector" : "";
    history.replaceState(null, "", address);
    changed();
  }

  // If the browser does not allow full screen, the view fills the window instead.
  function fillScreen() {
    if (state.projecting && document.fullscreenEnabled)
      document.documentElement.requestFullscreen();
  }

  button.addEventListener("click", () => {
    project(!state.projecting);
    if (!state.projecting && document.fullscreenElement) document.exitFullscreen();
    fillScreen();
  });
  // A page that opens in this view has to wait for a click before it may fill the screen.
  byId("room").addEventListener("click", ({ target }) => {
    if (!(/** @type {Element} */ (target).closest("button, a"))) fillScreen();
  });
  document.addEventListener("fullscreenchange", () => {
    if (!document.fullscreenElement) project(false);
  });
  classWhileHas(byId("room"), "whole-screen", "[data-whole-screen]");
  if (address.searchParams.has("projector")) project(true);
}
