// A round's rooms on the host's page, with the buttons that end a match or set its result.

import { byId, dialog, element, setText } from "../../shared/dom.js";
import { gettext, ngettext, pgettext } from "../../shared/text.js";
import { isCooperative, sidesOf, UNDECIDED } from "../sides.js";
import { onButton } from "./redraw.js";
import { RoundPanel } from "./rounds.js";
import { namesText } from "./words.js";

/** @import { EventFeed } from "./feed.js" */
/** @import { EventRoom, EventSummary } from "../types.js" */
/** @typedef {(number | null)[]} Ranks */

export class Results {
  #panel = new RoundPanel(makeButtons);
  /** The room that the open dialog is about. */
  #subject = { round: 0, room: 0 };
  /** That room as it was when the dialog opened. @type {EventRoom | null} */
  #room = null;

  /** @param {EventFeed} feed */
  constructor(feed) {
    onButton(this.#panel.rooms.list, (button) => {
      const { round } = this.#panel;
      const room = round?.rooms.find((each) => `${each.room}` === button.value);
      if (!round || !room) return;
      this.#subject = { round: round.round, room: room.room };
      setText(byId("ending-match-players"), namesText(room.players));
      setText(byId("correction-title"), gettext("Round %(round)s, room %(room)s", this.#subject));
      byId("correction-stops").hidden = room.stage === "ended";
      this.#room = room;
      const sides = sidesOf(room);
      const fields = sides.length === 2 || isCooperative(room) ? outcomes : places;
      byId("outcomes").replaceChildren(...fields(room, sides));
      dialog(button.dataset.key ?? "").showModal();
    });
    const end = byId("end-match");
    end.addEventListener("click", () => feed.act(end, "end", this.#subject));
    const form = /** @type {HTMLFormElement} */ (byId("correction-form"));
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      if (!this.#room) return;
      const chosen = new FormData(form).getAll("ranks").flatMap((value) => JSON.parse(`${value}`));
      const ranks = ranksBySeat(this.#room, chosen);
      await feed.act(form, "result", { ...this.#subject, ranks });
      this.#panel.refresh();
    });
  }

  /** @param {EventSummary} event */
  show(event) {
    this.#panel.show(event);
    const round = event.rounds.find((each) => each.round === this.#subject.round);
    if (round?.rooms[this.#subject.room - 1]?.stage === "ended") {
      dialog("ending-match").close();
      byId("correction-stops").hidden = true;
    }
  }
}

/** @param {EventRoom} room */
function makeButtons({ room, stage }) {
  const button = (/** @type {string} */ opens, /** @type {string} */ text) =>
    element("button", { class: "button", value: `${room}`, "data-key": opens }, text);
  return stage === "ended"
    ? [button("correction", pgettext("change a result", "Correct"))]
    : [
        button("ending-match", pgettext("end a match", "End")),
        button("correction", gettext("Set result")),
      ];
}

/**
 * Between two sides, or in a cooperative game, the result is one choice.
 * @param {EventRoom} room
 * @param {number[][]} sides
 */
function outcomes(room, sides) {
  const wins = sides.map((side) =>
    ngettext("%(names)s wins", "%(names)s win", side.length, { names: nameOf(room, side) }),
  );
  /** @type {[string, Ranks][]} */
  const choices = isCooperative(room)
    ? [
        [gettext("Won together"), [1]],
        [gettext("Undecided"), [UNDECIDED]],
        [gettext("The game won"), [2]],
      ]
    : [
        [wins[0], [1, 2]],
        [pgettext("result of a match", "Draw"), [1, 1]],
        [wins[1], [2, 1]],
        [gettext("Both forfeit"), [null, null]],
      ];
  const present = room.ranks && sides.map((side) => rankOf(room, side));
  const firsts = (/** @type {Ranks} */ each) => each.map((rank) => (rank ?? 2) < 2 && rank).join();
  return choices.map(([text, choice]) => {
    // The present result keeps its own ranks, so that saving it does not turn a forfeit into a loss.
    const isPresent = present !== null && firsts(present) === firsts(choice);
    const value = JSON.stringify(isPresent ? present : choice);
    const radio = element("input", { type: "radio", name: "ranks", value, required: "" });
    radio.checked = isPresent;
    return element("label", { class: "choice" }, radio, element("span", {}, text));
  });
}

/**
 * Among more sides, each gets a place. Equal places are a tie.
 * @param {EventRoom} room
 * @param {number[][]} sides
 */
function places(room, sides) {
  return sides.map((side) => {
    const select = element(
      "select",
      { name: "ranks", required: "" },
      ...sides.map((_, n) => new Option(gettext("Place %(rank)s", { rank: n + 1 }), `${n + 1}`)),
      new Option(pgettext("result of a match", "Forfeit"), "null"),
    );
    select.value = room.ranks ? `${rankOf(room, side)}` : "";
    return element("label", { class: "option" }, element("span", {}, nameOf(room, side)), select);
  });
}

/**
 * @param {EventRoom} room
 * @param {number[]} side
 */
function nameOf({ players }, side) {
  return namesText(side.map((seat) => players[seat]));
}

/**
 * A side has forfeited only if all its players have.
 * @param {EventRoom} room
 * @param {number[]} side
 */
function rankOf({ ranks }, side) {
  return side.map((seat) => ranks?.[seat] ?? null).find((rank) => rank !== null) ?? null;
}

/**
 * If no side's rank has changed, a player who forfeited alone keeps that forfeit.
 * @param {EventRoom} room
 * @param {Ranks} chosen by side
 */
function ranksBySeat(room, chosen) {
  const sides = sidesOf(room);
  if (room.ranks && sides.every((side, n) => rankOf(room, side) === chosen[n])) return room.ranks;
  const sideOf = (/** @type {number} */ seat) => sides.findIndex((side) => side.includes(seat));
  return room.players.map((_, seat) => chosen[sideOf(seat)] ?? null);
}
