// The rooms of the latest round, or of an earlier one that the user has picked.

import { byId, element, setText } from "../../shared/dom.js";
import { teamLetter } from "../../shared/teams.js";
import { gettext, pgettext, shownName } from "../../shared/text.js";
import { pointsText } from "../points.js";
import { isCooperative } from "../sides.js";
import { refusalNear, request, setup, showRefusal } from "./feed.js";
import { Listing } from "./listing.js";
import { patch } from "./redraw.js";
import { gameTitle, namesText, optionsText } from "./words.js";

/** @import { EventRoom, EventRound, EventSummary } from "../types.js" */

const ROWS = 8;

/** @param {EventSummary} event */
export function latestRound(event) {
  return event.rounds.at(-1);
}

/** @param {EventSummary} event */
export function unendedRooms(event) {
  return latestRound(event)?.rooms.filter(({ stage }) => stage !== "ended") ?? [];
}

export class RoundPanel {
  rooms = new Listing("rooms", ROWS);
  /** The round that is on the page. @type {EventRound | undefined} */
  round;

  #picker;
  #buttonsFor;
  /** @type {EventSummary | null} */
  #event = null;
  /** The socket may send only the latest round, so others are fetched. @type {EventRound[]} */
  #fetched = [];
  #picked = 0;

  /** @param {(room: EventRoom) => Element[]} [buttonsFor] */
  constructor(buttonsFor = () => []) {
    this.#picker = /** @type {HTMLSelectElement} */ (byId("round-number"));
    this.#buttonsFor = buttonsFor;
    this.#picker.addEventListener("change", () => {
      this.#picked = Number(this.#picker.value);
      this.#draw();
      this.refresh();
    });
  }

  /** @param {EventSummary} event */
  show(event) {
    const before = this.#event;
    this.#event = event;
    const latest = latestRound(event)?.round ?? 0;
    if (!before || latest !== (latestRound(before)?.round ?? 0)) this.#picked = latest;
    const numbers = Array.from({ length: latest }, (_, place) => place + 1);
    patch(
      this.#picker,
      numbers.map((round) => new Option(gettext("Round %(round)s", { round }), `${round}`)),
    );
    if (this.#picker.value !== `${this.#picked}`) this.#picker.value = `${this.#picked}`;
    this.#picker.hidden = latest < 2;
    byId("round").hidden = !latest;
    byId("event").classList.toggle("has-rounds", latest > 0);
    this.#draw();
    // Between rounds, only a correction changes the points, and it may be in the picked round.
    const points = (/** @type {EventSummary} */ { standings }) => JSON.stringify(standings);
    if (before && !unendedRooms(before).length && points(before) !== points(event)) this.refresh();
  }

  /** Fetches the picked round, unless the socket sends it. */
  async refresh() {
    const first = this.#event?.rounds[0]?.round ?? 0;
    if (this.#picked >= first) return;
    const answer = await request();
    if ("message" in answer) return showRefusal(refusalNear(this.#picker), answer.message);
    this.#fetched = answer.rounds;
    this.#draw();
  }

  #draw() {
    const known = [...(this.#event?.rounds ?? []), ...this.#fetched];
    const round = known.find((each) => each.round === this.#picked);
    this.round = round;
    setText(byId("round-title"), round ? gameTitle(round.game) : gettext("Rooms"));
    setText(byId("round-about"), round ? optionsText(round) : "");
    byId("byes").hidden = !round?.byes.length;
    setText(byId("byes"), gettext("Bye: %(names)s", { names: namesText(round?.byes ?? []) }));

    const rooms = [...(round?.rooms ?? [])];
    // In a list that is cut short, the rooms that hold the round up come first.
    const isOver = (/** @type {EventRoom} */ room) => Number(room.stage === "ended");
    if (rooms.length > ROWS) rooms.sort((a, b) => isOver(a) - isOver(b));
    this.rooms.show(
      rooms.map((room) => ({
        names: room.players,
        pinned: room.players.includes(setup.user),
        make: () => this.#makeRoom(room),
      })),
    );
  }

  /** @param {EventRoom} room */
  #makeRoom(room) {
    const id = `room-${room.room}`;
    const actions = [...linksTo(room), ...this.#buttonsFor(room)];
    for (const action of actions) action.setAttribute("aria-describedby", id);
    const seats = [...room.players.keys()];
    seats.sort((a, b) => (room.teams?.[a] ?? 0) - (room.teams?.[b] ?? 0));
    if (seats.length > 2) seats.sort((a, b) => (room.points?.[b] ?? 0) - (room.points?.[a] ?? 0));
    return element(
      "li",
      {
        class: room.players.includes(setup.user) ? "own" : "",
        "data-key": `${this.#picked} ${room.room}`,
        "data-stage": room.stage,
      },
      element(
        "p",
        { class: "room-state" },
        element("b", { id }, gettext("Room %(room)s", { room: room.room })),
        " ",
        element("span", {}, stageText(room, this.#event?.state === "paused")),
      ),
      element("ul", { class: "seats" }, ...seats.map((seat) => makeSeat(room, seat))),
      element("p", { class: "room-actions" }, ...actions),
    );
  }
}

/**
 * @param {EventRoom} room
 * @param {boolean} isPaused
 */
function stageText({ stage, corrected, reason, match }, isPaused) {
  if (stage !== "ended" && isPaused) return gettext("Paused");
  if (stage === "waiting") return gettext("Waiting for its players");
  if (stage === "playing") return gettext("Playing");
  if (corrected) return gettext("Result set by the host");
  if (reason === "stopped") return gettext("Ended by the host");
  if (reason === "aborted") return gettext("Aborted");
  return match ? gettext("Finished") : gettext("Not played");
}

/** @param {EventRoom} room */
function linksTo({ stage, socket, match }) {
  const link = (/** @type {string} */ href, /** @type {string} */ text) => [
    element("a", { class: "button", href }, text),
  ];
  if (stage === "ended") {
    return match ? link(setup.matchPage.replace("ID", match), pgettext("noun", "Replay")) : [];
  }
  const code = socket?.split("/").at(-2);
  return code ? link(setup.watchPage.replace("CODE", code), gettext("Watch")) : [];
}

/**
 * @param {EventRoom} room
 * @param {number} seat
 */
function makeSeat(room, seat) {
  const { players, teams, points, points_before: before, ranks, no_shows: noShows } = room;
  const [name, team] = [players[seat], teams?.[seat] ?? null];
  const notes = [];
  if (team !== null && !isCooperative(room)) {
    notes.push(gettext("Team %(letter)s", { letter: teamLetter(team) }));
  }
  if (noShows.includes(name)) notes.push(gettext("did not come"));
  else if (ranks?.[seat] === null) notes.push(pgettext("state of a player", "forfeit"));
  if (points && before && before[seat] !== points[seat]) {
    notes.push(gettext("was %(points)s", { points: pointsText(before[seat]) }));
  }
  return element(
    "li",
    name === setup.user ? { "aria-current": "true" } : {},
    element(
      "span",
      { class: "who" },
      element("bdi", {}, shownName(name)),
      " ",
      element("small", {}, notes.join(" · ")),
    ),
    " ",
    element("b", { class: "points" }, points ? pointsText(points[seat]) : ""),
  );
}
