// Moves a scanned card's code from the address into the form. The form is not sent until the pupil
// presses its button, because some link previews run scripts.

const field = /** @type {HTMLInputElement} */ (document.getElementById("id_code"));
const advice = /** @type {HTMLElement} */ (document.getElementById("advice"));
const languageMenu = /** @type {HTMLFormElement} */ (document.querySelector(".language-menu form"));
const menuAddress = languageMenu.action;

function readCode() {
  const code = location.hash.slice(1);
  if (!code) return field.focus();
  // On a shared device, the next pupil must not find the code with the Back button.
  history.replaceState(null, "", location.pathname + location.search);
  // The redirect after a change of language keeps the `#`, which is never sent to the server.
  languageMenu.action = `${menuAddress}#${code}`;
  field.value = code.replace(/(\w{4})(?=\w)/g, "$1-");
  advice.textContent = advice.dataset.scanned ?? "";
  document.getElementById("log-in")?.focus();
}

readCode();
addEventListener("hashchange", readCode);
addEventListener("pagehide", () => {
  field.value = "";
  languageMenu.action = menuAddress;
});
