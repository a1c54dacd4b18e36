// The button that switches the watch page to its projector view.

import { byId } from "../shared/dom.js";

export function setUpProjector() {
  const button = byId("projector-toggle");
  /** @param {boolean} on */
  function project(on) {
    document.body.classList.toggle("projecting", on);
    button.ariaPressed = String(on);
  }

  button.addEventListener("click", () => {
    const on = button.ariaPressed !== "true";
    project(on);
    // If the browser does not allow full screen, the view fills the window instead.
    if (on && document.fullscreenEnabled) document.documentElement.requestFullscreen();
    else if (document.fullscreenElement) document.exitFullscreen();
  });
  document.addEventListener("fullscreenchange", () => {
    if (!document.fullscreenElement) project(false);
  });
}
