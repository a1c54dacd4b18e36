// The next round's pairings before it starts. Two taps swap two people.

import { byId, element, setText } from "../../shared/dom.js";
import { teamLetter } from "../../shared/teams.js";
import { gettext, pgettext, shownName } from "../../shared/text.js";
import { setup } from "./feed.js";
import { Listing } from "./listing.js";
import { onButton } from "./redraw.js";

/** @import { EventFeed } from "./feed.js" */
/** @import { EventSummary } from "../types.js" */

const ROWS = 16;

export class Draft {
  #listing = new Listing("pairings", ROWS);
  /** The name that was tapped first, or "". */
  #first = "";

  /** @param {EventFeed} feed */
  constructor(feed) {
    onButton(this.#listing.list, (button) => {
      const names = [this.#first, button.value];
      this.#first = this.#first ? "" : button.value;
      if (names[0] && names[0] !== names[1]) feed.act(button, "swap", { names });
      feed.redraw();
    });
  }

  /** @param {EventSummary} event */
  show({ draft }) {
    const teams = setup.games[draft?.game ?? ""]?.teams ?? 0;
    const groups = (draft?.rooms ?? []).map((names, place) => ({
      title: gettext("Room %(room)s", { room: place + 1 }),
      names,
      teams,
      pinned: names.includes(this.#first),
    }));
    if (draft?.byes.length)
      groups.push({
        title: pgettext("no rival in this round", "Bye"),
        names: draft.byes,
        teams: 0,
        pinned: true,
      });
    if (!groups.some(({ names }) => names.includes(this.#first))) this.#first = "";
    byId("draft").hidden = !draft;
    byId("stale").hidden = !draft?.stale;
    setText(
      byId("swap-advice"),
      this.#first
        ? gettext("Now tap who swaps with %(name)s.", { name: this.#first })
        : gettext("Tap two names to swap them."),
    );
    this.#listing.show(groups.map((group) => ({ ...group, make: () => this.#makeRow(group) })));
  }

  /** @param {{ title: string, names: string[], teams: number }} group */
  #makeRow({ title, names, teams }) {
    const team = (/** @type {number} */ seat) =>
      element("small", {}, gettext("Team %(letter)s", { letter: teamLetter(seat % teams) }));
    const buttons = names.map((name, seat) =>
      element(
        "button",
        { class: "button", value: name, "aria-pressed": `${name === this.#first}` },
        element("bdi", {}, shownName(name)),
        teams > 1 ? team(seat) : "",
      ),
    );
    return element(
      "li",
      { "data-key": title },
      element("span", { class: "eyebrow" }, title),
      element("div", {}, ...buttons),
    );
  }
}
