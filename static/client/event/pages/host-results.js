// A round's rooms on the host's page, with the buttons that end a match or set its result.

import { byId, dialog, element, setText } from "../../shared/dom.js";
import { gettext } from "../../shared/text.js";
import { onButton } from "./redraw.js";
import { RoundPanel } from "./rounds.js";
import { isolated, namesText } from "./words.js";

/** @import { EventFeed } from "./feed.js" */
/** @import { EventRoom, EventSummary } from "../types.js" */
/** @typedef {(number | null)[]} Ranks */

export class Results {
  #panel = new RoundPanel(makeButtons);
  /** The room that the open dialog is about. */
  #subject = { round: 0, room: 0 };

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
      byId("outcomes").replaceChildren(...(room.players.length === 2 ? outcomes : places)(room));
      dialog(button.dataset.key ?? "").showModal();
    });
    const end = byId("end-match");
    end.addEventListener("click", () => feed.act(end, "end", this.#subject));
    const form = /** @type {HTMLFormElement} */ (byId("correction-form"));
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const ranks = new FormData(form).getAll("ranks").flatMap((value) => JSON.parse(`${value}`));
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
    ? [button("correction", gettext("Correct"))]
    : [button("ending-match", gettext("End")), button("correction", gettext("Set result"))];
}

/**
 * Between two players, the result is one choice.
 * @param {EventRoom} room
 */
function outcomes({ players, ranks }) {
  const wins = players.map((name) => gettext("%(name)s wins", { name: isolated(name) }));
  /** @type {[string, Ranks][]} */
  const choices = [
    [wins[0], [1, 2]],
    [gettext("Draw"), [1, 1]],
    [wins[1], [2, 1]],
    [gettext("Both forfeit"), [null, null]],
  ];
  const firsts = (/** @type {Ranks} */ each) => each.map((rank) => rank === 1).join();
  return choices.map(([text, choice]) => {
    // The present result keeps its own ranks, so that saving it does not turn a forfeit into a loss.
    const isPresent = ranks !== null && firsts(ranks) === firsts(choice);
    const value = JSON.stringify(isPresent ? ranks : choice);
    const radio = element("input", { type: "radio", name: "ranks", value, required: "" });
    radio.checked = isPresent;
    return element("label", { class: "choice" }, radio, element("span", {}, text));
  });
}

/**
 * Among more players, each gets a place. Equal places are a tie.
 * @param {EventRoom} room
 */
function places({ players, ranks }) {
  return players.map((name, seat) => {
    const select = element(
      "select",
      { name: "ranks", required: "" },
      ...players.map((_, n) => new Option(gettext("Place %(rank)s", { rank: n + 1 }), `${n + 1}`)),
      new Option(gettext("Forfeit"), "null"),
    );
    select.value = ranks ? `${ranks[seat]}` : "";
    return element("label", { class: "option" }, element("bdi", {}, name), select);
  });
}
