// Reloads the page after an edit, and shows faults of the server and of scripts over it.

const POLL_MS = 400;
const DISMISSED = "playhall.dismissed";

const template = /** @type {HTMLTemplateElement} */ (document.getElementById("dev-live"));
const page = /** @type {Record<"state" | "revision", string>} */ (template.dataset);
const report = /** @type {HTMLElement} */ (template.content.firstElementChild);
const [waiting, fault, dismiss] = /** @type {Iterable<HTMLElement>} */ (report.children);

let seen = Number(sessionStorage.getItem(DISMISSED)); // the ID of the server's last fault

// A pane passes its errors to the outermost page, which shows them.
addEventListener("error", ({ message, filename, lineno, error }) => {
  const detail = `${error?.stack ?? message}\n${filename}:${lineno}`;
  parent.dispatchEvent(new CustomEvent("dev-fault", { detail }));
});

if (parent === window) {
  document.body.append(report);
  addEventListener("dev-fault", (event) => show(/** @type {CustomEvent} */ (event).detail));
  dismiss.addEventListener("click", () => {
    report.hidden = true;
    sessionStorage.setItem(DISMISSED, String(seen));
  });
  follow();
}

async function follow() {
  for (;;) {
    const state = await fetch(page.state)
      .then((response) => response.json())
      .catch(() => null);
    if (!state) show("");
    else if (state.revision !== page.revision) return location.reload();
    else if (state.fault?.id > seen) show(state.fault.text);
    else if (!waiting.hidden) report.hidden = true;
    seen = state?.fault?.id ?? seen;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

/** @param {string} text a traceback, or none while the server is away */
function show(text) {
  report.hidden = false;
  report.classList.toggle("faulty", text !== "");
  waiting.hidden = text !== "";
  fault.hidden = dismiss.hidden = text === "";
  if (fault.textContent === text) return; // a renderer may fail at every frame
  fault.textContent = text;
  fault.scrollTop = fault.scrollHeight; // where Python names the error
}
