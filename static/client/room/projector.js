// The watch page's view for a projector.

import { byId } from "../shared/dom.js";

export function offerProjector() {
  const button = byId("project");
  /** @param {boolean} on */
  function project(on) {
    document.body.classList.toggle("projecting", on);
    button.ariaPressed = String(on);
  }

  button.addEventListener("click", () => {
    const on = button.ariaPressed !== "true";
    project(on);
    // Where the whole screen cannot be had, the view fills the window.
    if (on && document.fullscreenEnabled) document.documentElement.requestFullscreen();
    else if (document.fullscreenElement) document.exitFullscreen();
  });
  document.addEventListener("fullscreenchange", () => {
    if (!document.fullscreenElement) project(false);
  });
}
