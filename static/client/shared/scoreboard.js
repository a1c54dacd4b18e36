// A list of players with their colours, scores and running clocks.

import { element, setText } from "./dom.js";
import { measure } from "./measure.js";
import { teamLetter } from "./teams.js";
import { gettext, isolated, shownName } from "./text.js";
import { secondsOn, showSeconds } from "./time.js";

/** @import { ScoreboardEntry, Shapes } from "../types.js" */

const CLOCK_STEP_MS = 200;
// The numbers of rows at which the style sheets change a layout.
const ROW_COUNTS = [3, 5, 9, 17];
/** The big screens fit a row's text to its size. @type {Shapes} */
const ROW_SHAPES = {
  "narrow-row": (width) => width < 17,
  "two-lines": (_, height) => height >= 2.1,
  "tall-row": (_, height) => height > 2.9,
};

/**
 * Gives an element classes such as `at-least-3`.
 * @param {Element} node
 * @param {number} rows
 */
export function markRowCount(node, rows) {
  for (const count of ROW_COUNTS) node.classList.toggle(`at-least-${count}`, rows >= count);
}

export class Scoreboard {
  #list;
  #remove;
  /** @type {Row[]} */
  #rows = [];

  /**
   * @param {HTMLElement} list
   * @param {(name: string) => void} [remove] called by the button of a removable entry
   */
  constructor(list, remove) {
    this.#list = list;
    this.#remove = remove;
    setInterval(() => {
      for (const row of this.#rows) row.showClock();
    }, CLOCK_STEP_MS);
  }

  /** @param {ScoreboardEntry[]} entries */
  show(entries) {
    if (entries.length !== this.#rows.length) markRowCount(this.#list, entries.length);
    for (const row of this.#rows.splice(entries.length)) row.item.remove();
    for (const [place, entry] of entries.entries()) {
      this.#rows[place] ??= new Row(this.#list, this.#remove);
      this.#rows[place].show(entry);
    }
  }
}

class Row {
  /** @type {ScoreboardEntry | undefined} */
  #entry;
  #rank = element("span", { class: "rank" });
  #team = element("span", { class: "team", role: "img" });
  #name = element("bdi", { class: "name" });
  #note = element("span", { class: "note" });
  #turn = element("span", { class: "visually-hidden" });
  #clock = element("span", { class: "clock" });
  #score = element("b", { class: "score" });
  #remove = element("button", { class: "remove" }, "×");

  /**
   * @param {HTMLElement} list
   * @param {(name: string) => void} [remove]
   */
  constructor(list, remove) {
    const who = element("span", { class: "who" }, this.#name, this.#note, this.#turn);
    const swatch = element("span", { class: "swatch" });
    this.item = element("li", {}, this.#rank, swatch, this.#team, who, this.#clock, this.#score);
    measure(this.item, ROW_SHAPES);
    list.append(this.item);
    if (!remove) return;
    this.item.append(this.#remove);
    this.#remove.addEventListener("click", () => remove(this.#entry?.name ?? ""));
  }

  /** @param {ScoreboardEntry} entry */
  show(entry) {
    // Frames arrive many times a second, and most of them do not change this row.
    if (JSON.stringify(entry) === JSON.stringify(this.#entry)) return;
    this.#entry = entry;
    this.item.style.setProperty("--colour", entry.colour);
    this.item.style.setProperty("--letters", String(shownName(entry.name).length));
    this.item.classList.toggle("own", entry.own);
    this.item.classList.toggle("absent", Boolean(entry.absent));
    this.item.classList.toggle("noted", Boolean(entry.note) && !entry.forfeited);
    this.item.classList.toggle("deciding", Boolean(entry.deciding));
    this.item.classList.toggle("has-clock", Boolean(entry.clock));
    this.item.classList.toggle("has-team", entry.shownTeam !== undefined);
    this.item.classList.toggle("first", entry.rank === 1);
    setText(this.#rank, String(entry.rank ?? ""));
    setText(this.#name, shownName(entry.name));
    const letter = entry.shownTeam === undefined ? "" : teamLetter(entry.shownTeam);
    setText(this.#team, letter);
    this.#team.ariaLabel = this.#team.title = gettext("Team %(letter)s", { letter });
    this.#team.classList.toggle("odd", (entry.shownTeam ?? 0) % 2 === 1);
    setText(this.#note, [entry.own && gettext("you"), entry.note].filter(Boolean).join(" · "));
    setText(this.#turn, entry.deciding ? gettext("to move") : "");
    setText(this.#score, isolated(entry.score ?? ""));
    this.#remove.hidden = !entry.removable;
    this.#remove.ariaLabel = this.#remove.title = gettext("Remove %(name)s", { name: entry.name });
    this.showClock();
  }

  showClock() {
    const clock = this.#entry?.clock;
    if (!clock) return setText(this.#clock, "");
    showSeconds(this.#clock, secondsOn(clock));
  }
}
