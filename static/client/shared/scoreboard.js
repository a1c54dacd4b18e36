// A list of players with their colours, scores and running clocks.

import { element, setText } from "./dom.js";
import { gettext } from "./text.js";
import { showSeconds } from "./time.js";

/** @import { Line } from "../types.js" */

const CLOCK_STEP_MS = 200;

export class Scoreboard {
  #list;
  #remove;
  /** @type {Row[]} */
  #rows = [];

  /**
   * @param {HTMLElement} list
   * @param {(name: string) => void} [remove] what the button on a removable line does
   */
  constructor(list, remove) {
    this.#list = list;
    this.#remove = remove;
    setInterval(() => {
      for (const row of this.#rows) row.showClock();
    }, CLOCK_STEP_MS);
  }

  /** @param {Line[]} lines */
  show(lines) {
    for (const row of this.#rows.splice(lines.length)) row.item.remove();
    for (const [place, line] of lines.entries()) {
      this.#rows[place] ??= new Row(this.#list, this.#remove);
      this.#rows[place].show(line);
    }
  }
}

class Row {
  /** @type {Line | undefined} */
  #line;
  #rank = element("span", { class: "rank" });
  #name = element("bdi", { class: "name" });
  #note = element("span", { class: "note" });
  #turn = element("span", { class: "unseen" });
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
    this.item = element("li", {}, this.#rank, swatch, who, this.#clock, this.#score);
    list.append(this.item);
    if (!remove) return;
    this.item.append(this.#remove);
    this.#remove.addEventListener("click", () => remove(this.#line?.name ?? ""));
  }

  /** @param {Line} line */
  show(line) {
    // Frames come many times a second, and most change nothing here.
    if (JSON.stringify(line) === JSON.stringify(this.#line)) return;
    this.#line = line;
    this.item.style.setProperty("--colour", line.colour);
    this.item.classList.toggle("own", line.own);
    this.item.classList.toggle("absent", Boolean(line.absent));
    this.item.classList.toggle("noted", Boolean(line.note));
    this.item.classList.toggle("deciding", Boolean(line.deciding));
    this.item.classList.toggle("first", line.rank === 1);
    setText(this.#rank, String(line.rank ?? ""));
    setText(this.#name, line.name);
    setText(this.#note, [line.own && gettext("you"), line.note].filter(Boolean).join(" · "));
    setText(this.#turn, line.deciding ? gettext("to move") : "");
    setText(this.#score, String(line.score ?? ""));
    this.#remove.hidden = !line.removable;
    this.#remove.ariaLabel = this.#remove.title = gettext("Remove %(name)s", { name: line.name });
    this.showClock();
  }

  showClock() {
    const clock = this.#line?.clock;
    if (!clock) return setText(this.#clock, "");
    const used = clock.since === null ? 0 : performance.now() - clock.since;
    showSeconds(this.#clock, (clock.left - used) / 1000);
  }
}
