// The top of the host's page: where the event stands, and the button for what comes next.

import { byId, dialog, setText } from "../../shared/dom.js";
import { GamePicker } from "../../shared/game-picker.js";
import { gettext, ngettext } from "../../shared/text.js";
import { refusalNear, setup } from "./feed.js";
import { latestRound, unendedRooms } from "./rounds.js";
import { gameTitle, optionsText, roundOverText } from "./words.js";

/** @import { EventFeed } from "./feed.js" */
/** @import { EventSummary } from "../types.js" */

export class Steering {
  /** The number of the round that was started from this page. */
  startedHere = 0;

  #feed;
  /** Only a party has one. @type {GamePicker | null} */
  #picker = null;
  /** The round for which the host has picked a game, so that none is suggested. */
  #pickedFor = 0;
  #shownDraft = "";
  #shownNews = "";
  /** What the main button does. @type {(() => void) | null} */
  #next = null;
  /** The action that found no fair pairing. */
  #refused = "";

  /** @param {EventFeed} feed */
  constructor(feed) {
    this.#feed = feed;
    const onClick = (/** @type {Element} */ button, /** @type {(b: Element) => void} */ act) =>
      button.addEventListener("click", () => act(button));
    onClick(byId("next"), () => this.#next?.());
    onClick(byId("check"), (button) => this.#pair(button, "draft"));
    onClick(byId("pair-again"), (button) => this.#pair(button, "draft"));
    onClick(byId("repeat"), (button) => this.#pair(button, this.#refused, true));
    for (const button of document.querySelectorAll("[data-finish]")) {
      onClick(button, () => feed.act(button, "finish"));
    }
    const pauseForm = /** @type {HTMLFormElement} */ (byId("pause-form"));
    pauseForm.addEventListener("submit", async (event) => {
      event.preventDefault();
      const message = /** @type {HTMLInputElement} */ (byId("pause-message")).value;
      if ((await feed.act(pauseForm, "pause", { message })) === "done") pauseForm.reset();
    });

    const gameForm = document.getElementById("game-form");
    if (!(gameForm instanceof HTMLFormElement)) return;
    this.#picker = new GamePicker(gameForm);
    gameForm.addEventListener("submit", (event) => event.preventDefault());
    gameForm.addEventListener("change", () => {
      this.#pickedFor = this.#nextNumber();
      if (feed.event?.draft) this.#pair(byId("pair-again"), "draft");
      feed.redraw();
    });
  }

  /** @param {EventSummary} event */
  show(event) {
    const unended = unendedRooms(event).length;
    const isOn = event.state !== "finished";
    const [headline, advice] = news(event);
    // Once the event has moved on, an earlier refusal may no longer be true.
    if (headline + advice !== this.#shownNews) refusalNear(byId("next")).hidden = true;
    this.#shownNews = headline + advice;
    setText(byId("headline"), headline);
    setText(byId("advice"), advice);
    byId("pause").hidden = !event.pause;
    setText(byId("pause"), event.pause ?? "");

    const [label, next] = this.#mainButton(event);
    this.#next = next;
    setText(byId("next"), label);
    byId("next").setAttribute("aria-disabled", `${!next}`);
    byId("steering").hidden = !isOn;
    byId("check").hidden = unended > 0 || event.draft !== null;
    setText(
      byId("check"),
      isComplete(event) ? gettext("Pair another round") : gettext("Check pairings first"),
    );
    byId("ask-pause").hidden = event.state === "paused";
    byId("finish-early").hidden = !unended;
    if (!isOn) for (const id of ["pausing", "finishing", "exhausted"]) dialog(id).close();
    if (this.#picker) this.#showGame(event, this.#picker, isOn && !unended);
  }

  /**
   * @param {EventSummary} event
   * @returns {[string, (() => void) | null]}
   */
  #mainButton(event) {
    const button = byId("next");
    const unended = unendedRooms(event).length;
    if (event.state === "paused")
      return [gettext("Resume"), () => this.#feed.act(button, "resume")];
    if (unended) {
      return [ngettext("%(count)s room is playing", "%(count)s rooms are playing", unended), null];
    }
    if (isComplete(event) && !event.draft) {
      return [gettext("Finish the event"), () => dialog("finishing").showModal()];
    }
    const label = gettext("Start round %(round)s", { round: this.#nextNumber() });
    return [label, () => this.#pair(button, "rounds")];
  }

  #nextNumber() {
    return ((this.#feed.event && latestRound(this.#feed.event)?.round) ?? 0) + 1;
  }

  /**
   * @param {Element} button
   * @param {string} action "draft" only pairs the round, and "rounds" starts it
   */
  async #pair(button, action, repeat = false) {
    if (action === "rounds") this.startedHere = this.#nextNumber();
    const body = { ...this.#picker?.chosen, repeat };
    const outcome = await this.#feed.act(button, action, body, "no_pairings");
    // If only the answer was lost, the round has started all the same.
    if (!["done", "busy", "unreachable"].includes(outcome)) this.startedHere = 0;
    if (outcome === "done") document.getElementById("next-game")?.removeAttribute("open");
    if (outcome === "done" && action === "draft" && button.id === "check") {
      byId("draft").hidden = false;
      byId("draft-title").focus();
    }
    if (outcome === "no_pairings") {
      this.#refused = action;
      dialog("exhausted").showModal();
    }
  }

  /**
   * @param {EventSummary} event
   * @param {GamePicker} picker
   * @param {boolean} isOffered
   */
  #showGame(event, picker, isOffered) {
    const { draft } = event;
    const drafted = draft ? JSON.stringify([draft.game, draft.options]) : "";
    if (draft && drafted !== this.#shownDraft) picker.choose(draft.game, draft.options);
    if (!draft && this.#pickedFor !== this.#nextNumber()) {
      picker.choose(suggestedGame(event, picker.games));
    }
    this.#shownDraft = drafted;
    byId("next-game").hidden = !isOffered;
    setText(byId("next-game-title"), gameTitle(picker.chosen.game));
    setText(byId("next-game-options"), optionsText(picker.chosen));
  }
}

/** @param {EventSummary} event */
function activeNames({ standings }) {
  return new Set(standings.filter(({ status }) => status === "active").map(({ name }) => name));
}

/**
 * After a party's first game comes the one that fits and was played longest ago, or never.
 * @param {EventSummary} event
 * @param {string[]} games
 */
function suggestedGame(event, games) {
  if (!event.rounds.length && games.includes(event.game ?? "")) return event.game ?? "";
  const players = activeNames(event).size;
  const fitting = games.filter((game) => (setup.games[game]?.fewest ?? 0) <= players);
  const played = event.rounds.map(({ game }) => game);
  return fitting.sort((a, b) => played.lastIndexOf(a) - played.lastIndexOf(b))[0] ?? games[0];
}

/**
 * Whether this is a round robin in which all who still play have met as often as they should.
 * @param {EventSummary} event
 */
function isComplete(event) {
  const active = activeNames(event);
  if (event.format !== "round_robin" || active.size < 2) return false;
  /** @type {Map<string, number>} */
  const met = new Map();
  for (const { players } of event.rounds.flatMap(({ rooms }) => rooms)) {
    const pair = JSON.stringify([...players].sort());
    if (players.every((name) => active.has(name))) met.set(pair, (met.get(pair) ?? 0) + 1);
  }
  const done = [...met.values()].filter((times) => times >= (event.double ? 2 : 1));
  return done.length === (active.size * (active.size - 1)) / 2;
}

/**
 * @param {EventSummary} event
 * @returns {[string, string]} a headline, and a sentence below it
 */
function news(event) {
  if (event.state === "finished") return [gettext("The event is over"), ""];
  if (event.state === "paused") return [gettext("Paused"), gettext("All clocks stand still.")];
  const round = latestRound(event);

  if (round && event.state === "playing") {
    const all = round.rooms.length;
    const progress = { count: all - unendedRooms(event).length, all };
    const facts = { round: round.round, rounds: event.planned_rounds ?? 0 };
    return [
      facts.rounds
        ? gettext("Round %(round)s of %(rounds)s is on", facts)
        : gettext("Round %(round)s is on", facts),
      gettext("Results so far: %(count)s of %(all)s.", progress),
    ];
  }
  if (isComplete(event)) return [gettext("Everybody has played everybody"), ""];
  const headline = round ? roundOverText(event, round.round) : gettext("Waiting for players");
  const players = activeNames(event).size;
  if (players < 2) return [headline, gettext("A round needs two players. Share the code below.")];
  if (event.format !== "round_robin") {
    return [headline, ngettext("%(count)s player is in.", "%(count)s players are in.", players)];
  }
  const rounds = (players - 1 + (players % 2)) * (event.double ? 2 : 1);
  const length = ngettext(
    "With %(players)s it takes %(count)s round.",
    "With %(players)s it takes %(count)s rounds.",
    rounds,
    { players: ngettext("%(count)s player", "%(count)s players", players) },
  );
  return [headline, length];
}
