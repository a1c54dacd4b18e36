// Copies the setup link's secret into the form. The field is shown only if it has to be filled in.

const secretField = /** @type {HTMLInputElement} */ (document.getElementById("id_secret"));
const row = /** @type {HTMLElement} */ (secretField.parentElement);

function readSecret() {
  const linked = location.hash.slice(1);
  const wasRefused = !linked && secretField.hasAttribute("aria-invalid");
  // The tab keeps the secret, as logging in or choosing a language comes back without the `#`.
  secretField.value = linked || secretField.value || sessionStorage.getItem("setup") || "";
  row.hidden = secretField.value !== "" && !wasRefused;
  sessionStorage.setItem("setup", wasRefused ? "" : secretField.value);
}

readSecret();
addEventListener("hashchange", readSecret);
