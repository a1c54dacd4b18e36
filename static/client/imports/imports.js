// Sends the import form to the API. The page stays as it is when a record is refused, so neither
// the typed text nor the chosen file is lost.

import { byId, element, loadedFromHistory } from "../shared/dom.js";
import { gettext, ngettext } from "../shared/text.js";

/**
 * @typedef {object} Imported
 * @property {string} match
 * @property {{ match: string }[]} matches
 * @property {{ message: string }[]} skipped
 */

const MOST_MISTAKES_SHOWN = 50;

const form = /** @type {HTMLFormElement | null} */ (document.querySelector("#import"));
const game = /** @type {HTMLSelectElement} */ (byId("game"));
const record = /** @type {HTMLTextAreaElement} */ (byId("record"));
const file = /** @type {HTMLInputElement} */ (byId("file"));
const [mistake, skip] = [byId("mistake"), byId("skip")];
let isSending = false;

/** Its message is for the person at the form. */
class Refusal extends Error {}

if (form) {
  addEventListener("pageshow", ({ persisted }) => {
    showChoices();
    if (persisted || loadedFromHistory()) refreshList();
  });
  form.addEventListener("change", showChoices);
  form.addEventListener("input", () => {
    skip.hidden = true;
  });
  byId("no-file").addEventListener("click", () => {
    file.value = "";
    skip.hidden = mistake.hidden = true;
    showChoices();
    record.focus();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!isSending) submit(form, event.submitter === skip);
  });
  byId("send").toggleAttribute("disabled", false);
}

/** A chosen file is imported in place of the text, so the text is greyed out meanwhile. */
function showChoices() {
  byId("hint").textContent = game.selectedOptions[0]?.dataset.hint ?? "";
  record.disabled = Boolean(file.value);
  byId("no-file").hidden = !file.value;
}

/**
 * @param {HTMLFormElement} form
 * @param {boolean} skipWrong
 */
async function submit(form, skipWrong) {
  isSending = mistake.hidden = true;
  byId("progress").textContent = gettext("Importing… Thousands of games take a minute or two.");
  let done = "";
  try {
    const imported = await send(form, skipWrong);
    const count = imported.matches.length;
    if (count === 1 && !imported.skipped.length) {
      return location.assign(`/matches/${imported.match}/`);
    }
    done = ngettext("%(count)s game is imported.", "%(count)s games are imported.", count);
    showSkipped(imported.skipped);
    history.replaceState(null, "", location.pathname);
    await refreshList();
    byId("progress").scrollIntoView({ block: "center" });
  } catch (error) {
    showMistake(
      error instanceof Refusal
        ? error.message
        : gettext("The site did not answer. Try again: no game will be imported twice."),
    );
  } finally {
    isSending = false;
    byId("progress").textContent = done;
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {boolean} skipWrong
 * @returns {Promise<Imported>}
 */
async function send(form, skipWrong) {
  const body = await chosenBytes(Number(form.dataset.limit));
  const query = new URLSearchParams({ game: game.value, skip_wrong: String(skipWrong) });
  // The cookie is read now, as a login in another tab changes it.
  const token = document.cookie.match(`(?:^|; )${form.dataset.csrfCookie}=([^;]*)`)?.[1] ?? "";
  const request = { method: "POST", headers: { "X-CSRFToken": token }, body };
  const response = await fetch(`${form.dataset.api}?${query}`, request);
  const answer = await response.json();
  skip.hidden = answer.code !== "bad_game";
  if (response.ok) return answer;
  if (response.status !== 401) throw new Refusal(answer.message);
  throw new Refusal(gettext("Your login has ended. Log in in another tab, and then try again."));
}

/** @param {number} limit */
async function chosenBytes(limit) {
  const chosen = file.files?.[0] ?? new Blob([record.value]);
  if (chosen.size > limit) {
    const facts = { limit: limit / 1e6 };
    throw new Refusal(gettext("That is more than %(limit)s MB. Import it in parts.", facts));
  }
  return chosen.arrayBuffer().catch(() => {
    throw new Refusal(gettext("The file has changed or moved. Choose it again."));
  });
}

/** @param {Imported["skipped"]} skipped */
function showSkipped(skipped) {
  if (!skipped.length) return;
  const items = skipped.slice(0, MOST_MISTAKES_SHOWN).map((it) => element("li", {}, it.message));
  showMistake(
    ngettext("%(count)s game was skipped.", "%(count)s games were skipped.", skipped.length),
    element("ul", {}, ...items),
  );
}

/** @param {...(Node | string)} content */
function showMistake(...content) {
  mistake.replaceChildren(...content);
  mistake.hidden = false;
  mistake.scrollIntoView({ block: "nearest" });
}

/** Reads the list again without leaving the page, whose form may hold skipped games to mend. */
async function refreshList() {
  const response = await fetch(location.href, { cache: "no-store" }); // Back prefers the cache.
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  byId("imported").replaceWith(page.getElementById("imported") ?? byId("imported"));
}
