// A list of members or rooms. A long one shows its first rows, a search field and "Show all".

import { byId, setText } from "../../shared/dom.js";
import { gettext } from "../../shared/text.js";
import { patch } from "./redraw.js";

/**
 * @typedef {object} Row
 * @property {string[]} names the search looks in these
 * @property {boolean} [pinned] if true, it is shown however far down it is
 * @property {() => Element} make
 */

export class Listing {
  list;
  #search;
  #noMatch;
  #more;
  #limit;
  #showsAll = false;
  /** @type {Row[]} */
  #rows = [];

  /**
   * @param {string} id of an element from templates/events/parts/listing.html
   * @param {number} limit
   */
  constructor(id, limit) {
    const [search, list, noMatch, more] = /** @type {HTMLElement[]} */ ([...byId(id).children]);
    this.list = list;
    this.#search = /** @type {HTMLInputElement} */ (search);
    this.#noMatch = noMatch;
    this.#more = more;
    this.#limit = limit;
    search.addEventListener("input", () => this.show(this.#rows));
    more.addEventListener("click", () => {
      this.#showsAll = !this.#showsAll;
      this.show(this.#rows);
      if (!this.#showsAll) more.scrollIntoView({ block: "nearest" });
    });
  }

  /** @param {Row[]} rows */
  show(rows) {
    this.#rows = rows;
    const wanted = plain(this.#search.value);
    const found = rows.filter(
      ({ names }) => !wanted || names.some((n) => plain(n).includes(wanted)),
    );
    const shown = found.filter((row, place) => this.#showsAll || place < this.#limit || row.pinned);
    patch(
      this.list,
      shown.map((row) => row.make()),
    );
    const isInUse = wanted !== "" || this.#search === document.activeElement;
    this.#search.hidden = rows.length <= this.#limit && !isInUse;
    this.list.parentElement?.classList.toggle(
      "has-content",
      shown.length > 0 || !this.#search.hidden,
    );
    this.#noMatch.hidden = !wanted || found.length > 0;
    this.#more.hidden = this.#showsAll
      ? found.length <= this.#limit
      : shown.length === found.length;
    const all = gettext("Show all %(count)s", { count: found.length });
    setText(this.#more, this.#showsAll ? gettext("Show fewer") : all);
  }
}

/**
 * Drops case and accents, so that "emile" finds "Émile".
 * @param {string} name
 */
function plain(name) {
  return name
    .normalize("NFKD")
    .replace(/\p{Diacritic}/gu, "")
    .trim()
    .toLowerCase();
}
