// Fills the screen on request, and keeps the display from going to sleep.

/** @param {HTMLElement} button */
export function setUpFullScreen(button) {
  button.hidden = !document.fullscreenEnabled;
  button.addEventListener("click", toggleFullScreen);
  document.addEventListener("fullscreenchange", () => {
    button.ariaPressed = String(document.fullscreenElement !== null);
  });
  stayAwake();
  document.addEventListener("visibilitychange", stayAwake);
}

export function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else if (document.fullscreenEnabled) document.documentElement.requestFullscreen();
}

/** Browsers have no wake lock over plain HTTP, and refuse one to a hidden page. */
function stayAwake() {
  navigator.wakeLock?.request("screen").catch(() => {});
}
