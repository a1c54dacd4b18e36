// A match's review. It asks for the review, shows the wait, and then lists the moves that lost most
// and says what the review makes of the move on show.

import { byId, element, setText } from "../shared/dom.js";
import { gettext, ngettext, shownName } from "../shared/text.js";
import { amount, ReviewGraph, swatch } from "./review-graph.js";

/** @import { Player, ReviewedMove } from "../types.js" */
/** @import { ReplayControls } from "./controls.js" */
/** @import { Playback } from "./playback.js" */
/** @import { Replay, ReplaySetup } from "./types.js" */
/** @import { ReplayView } from "./view.js" */

const POLL_MS = 500;
const POLL_IN_QUEUE_MS = 2000;
const MISTAKES_A_PLAYER = 3;

export class Review {
  #button = byId("review-button");
  #progress;
  /** If the match was played on from another, the moves before this turn were made there. */
  #firstTurn = Number(byId("review").dataset.firstTurn);
  /** @type {ReviewedMove[]} */
  #moves = [];
  /** @type {ReviewGraph | null} */
  #graph = null;
  #setup;
  #replay;
  #playback;
  #view;
  #controls;

  /**
   * @param {ReplaySetup} setup
   * @param {Replay} replay
   * @param {Playback} playback
   * @param {ReplayView} replayView
   * @param {ReplayControls} controls
   */
  constructor(setup, replay, playback, replayView, controls) {
    this.#progress = /** @type {HTMLProgressElement} */ (byId("review-progress"));
    this.#setup = setup;
    this.#replay = replay;
    this.#playback = playback;
    this.#view = replayView;
    this.#controls = controls;
    this.#button.removeAttribute("disabled");
    this.#button.addEventListener("click", () => this.#open());
    if (new URLSearchParams(location.search).has("review")) this.#open();
  }

  /** Follows the playback to its present frame. */
  show() {
    if (!this.#graph) return;
    const { index, playing } = this.#playback;
    this.#graph.show(index);
    for (const button of byId("mistakes").querySelectorAll("button")) {
      button.ariaCurrent = String(button.value === String(index));
    }
    const number = this.#moves.findIndex(({ frame }) => frame === index);
    byId("verdict").ariaLive = playing ? "off" : "polite";
    byId("verdict").replaceChildren(element("span", {}, ...this.#verdict(number)));
  }

  async #open() {
    // A reload, the Back button and a copied link then all lead to the review.
    history.replaceState(null, "", `?review${location.hash}`);
    const hadFocus = document.activeElement === this.#button;
    this.#button.hidden = true;
    this.#progress.hidden = false;
    this.#showProgress({ done: 0, total: null, ahead: 0 });
    if (hadFocus) byId("review").focus({ preventScroll: true });
    byId("review").scrollIntoView({ block: "nearest" });
    const { moves, message } = await this.#fetch().catch(() => ({
      moves: undefined,
      message: gettext("The review could not be fetched. Check your connection, and try again."),
    }));
    this.#progress.hidden = true;
    this.#button.hidden = Boolean(moves);
    setText(byId("review-status"), message ?? "");
    // The journal of an aborted match may go further than its replay.
    if (moves) this.#showReview(moves.filter(({ frame }) => frame < this.#playback.last));
  }

  /** @returns {Promise<{ moves?: ReviewedMove[], message?: string }>} */
  async #fetch() {
    for (;;) {
      const response = await fetch(String(byId("review").dataset.url));
      const answer = await response.json();
      if (response.status !== 202) return answer;
      this.#showProgress(answer);
      await new Promise((wake) => setTimeout(wake, answer.ahead ? POLL_IN_QUEUE_MS : POLL_MS));
    }
  }

  /** @param {{ done: number, total: number | null, ahead: number }} progress */
  #showProgress({ done, total, ahead }) {
    if (total) this.#progress.value = done / total;
    else this.#progress.removeAttribute("value");
    const status = ahead
      ? ngettext(
          "Waiting for %(count)s other review…",
          "Waiting for %(count)s other reviews…",
          ahead,
        )
      : gettext("Reviewing the moves…");
    setText(byId("review-status"), status);
  }

  /** @param {ReviewedMove[]} moves */
  #showReview(moves) {
    if (!moves.length) return setText(byId("review-status"), gettext("Nobody made a move."));
    const { players } = this.#replay;
    const { game, ownSeat } = this.#setup;
    const madeHere = moves.filter(({ turn }) => turn >= this.#firstTurn);
    const mistakes = players.flatMap(({ seat }) => worst(madeHere, seat));
    this.#moves = moves;
    this.#graph = new ReviewGraph(game, this.#replay, moves, mistakes, (frame) =>
      this.#controls.goTo(frame),
    );
    byId("mistakes").append(...players.flatMap((player) => this.#summary(player, madeHere)));
    byId("match").classList.add("reviewed");
    this.#view.setReview(moves);
    // Somebody who has not chosen a moment is shown where the match was lost.
    const [slip] = [...worst(madeHere, ownSeat), ...worst(madeHere, null)];
    const untouched = !location.hash && this.#playback.index === this.#playback.last;
    if (slip && untouched) this.#controls.goTo(slip.frame);
    this.show();
    showBoard();
  }

  /**
   * @param {Player} player
   * @param {ReviewedMove[]} moves
   */
  #summary(player, moves) {
    const own = moves.filter(({ seat }) => seat === player.seat);
    if (!own.length) return [];
    const loss = amount(own.reduce((sum, move) => sum + move.loss, 0) / own.length);
    const buttons = worst(own, null).map((move) => this.#mistakeButton(move));
    return element(
      "li",
      {},
      element(
        "p",
        {},
        swatch(player),
        element("bdi", {}, shownName(player.name)),
        element("small", { class: "muted" }, gettext("Average loss %(loss)s", { loss })),
      ),
      buttons.length
        ? element("div", { class: "buttons" }, ...buttons)
        : element("small", { class: "muted" }, gettext("No better move was found.")),
    );
  }

  /** @param {ReviewedMove} move */
  #mistakeButton(move) {
    const button = element(
      "button",
      { class: "button", value: String(move.frame) },
      element("bdi", {}, move.action),
      " ",
      element("b", { dir: "ltr" }, `−${amount(move.loss)}`),
    );
    button.addEventListener("click", () => {
      this.#controls.goTo(move.frame);
      showBoard();
    });
    return button;
  }

  /** @param {number} index of the move that is made from the frame on show, or -1 */
  #verdict(index) {
    if (index < 0) return [gettext("Choose a point on the graph to see the move made there.")];
    const { seat, action, best, loss, turn } = this.#moves[index];
    const name =
      turn < this.#firstTurn ? gettext("an earlier player") : this.#replay.players[seat].name;
    // The two actions are put in afterwards, as elements in the colours of their marks.
    const facts = {
      number: index + 1,
      name,
      loss: amount(loss),
      action: "\0action\0",
      best: "\0best\0",
    };
    const sentence = loss
      ? gettext(
          "Move %(number)s: here %(name)s played %(action)s and lost %(loss)s. %(best)s was better.",
          facts,
        )
      : gettext("Move %(number)s: here %(name)s played %(best)s, and nothing was better.", facts);
    return sentence.split("\0").map((part, place) => {
      if (place % 2 === 0) return part;
      return element("bdi", { class: part }, part === "best" ? best : action);
    });
  }
}

/**
 * The moves that lost most, worst first.
 * @param {ReviewedMove[]} moves
 * @param {number | null} seat null stands for anybody
 */
function worst(moves, seat) {
  return moves
    .filter((move) => move.loss > 0 && (seat === null || move.seat === seat))
    .sort((a, b) => b.loss - a.loss)
    .slice(0, MISTAKES_A_PLAYER);
}

/** On a phone, the list of moves is too far below the board for both to be in sight. */
function showBoard() {
  byId("stage").parentElement?.scrollIntoView({ block: "nearest" });
}
