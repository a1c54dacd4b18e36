// Shows one frame of a replay: the board, the scoreboard, the time left and the feed.

import { byId, element } from "../shared/dom.js";
import { GameView } from "../shared/game-view.js";
import { Match } from "../shared/match.js";
import { Scoreboard } from "../shared/scoreboard.js";
import { Sounds } from "../shared/sounds.js";
import { withTeam } from "../shared/teams.js";
import { showTimeLeft } from "../shared/time.js";
import { ReplayFeed } from "./feed.js";

/** @import { Frame, Game, GameModule, ReviewedMove, ScoreboardEntry } from "../types.js" */
/** @import { Replay, Replayed, ReplaySetup } from "./types.js" */

export class ReplayView {
  #scoreboard = new Scoreboard(byId("scoreboard"));
  #sounds = new Sounds(byId("mute"));
  #index = -1;
  /** @type {ReviewedMove[]} */
  #review = [];
  #replay;
  #renderer;
  #feed;
  #match;
  #gameView;
  #departures;

  /**
   * @param {Game} game
   * @param {GameModule} renderer
   * @param {Replay} replay
   * @param {ReplaySetup["departures"]} departures
   */
  constructor(game, renderer, replay, departures) {
    this.#departures = departures;
    this.#replay = replay;
    this.#renderer = renderer;
    this.#match = this.#newMatch(game);
    this.#feed = new ReplayFeed(byId("feed"), byId("announcements"), replay.frames, (start, end) =>
      this.#linesOf(start, end),
    );
    this.#gameView = new GameView(byId("stage"), renderer, {
      active: false,
      act: () => 0,
      tell: (text) => this.#feed.announce(text),
      play: (sound) => this.#sounds.play(sound),
    });
  }

  /** The seat whose side is shown. A change takes effect at the next `show`. */
  get seat() {
    return this.#match.seat;
  }

  set seat(seat) {
    if (seat === this.#match.seat) return;
    this.#match.seat = seat;
    this.#feed.forget();
    this.#index = -1;
  }

  /** @param {ReviewedMove[]} moves the renderer is told of each with the frame that it is made from */
  setReview(moves) {
    this.#review = moves;
    this.#draw(this.#gameView, this.#match, this.#index);
  }

  /**
   * @param {number} index
   * @param {boolean} jumped if true, the frame is shown without animations or announcements
   */
  show(index, jumped) {
    const missing = !this.#replay.frames.at(index);
    byId("stage").ariaBusy = String(missing);
    if (missing || index === this.#index) return;
    this.#index = index;
    if (jumped) this.#gameView.clear();
    this.#draw(this.#gameView, this.#match, index);
    this.#feed.showUpTo(index);
    this.#scoreboard.show(this.#entries());
    const timeLeft = this.#match.timeLeft(false);
    showTimeLeft(timeLeft);
    byId("scores").classList.toggle("has-timer", Boolean(timeLeft));
  }

  /** @param {Game} game */
  #newMatch(game) {
    const match = new Match(game, this.#replay.match, this.#replay.options);
    match.addPlayers(this.#replay.players);
    return match;
  }

  /**
   * Runs frames through a second renderer, because only a renderer can word the lines of the feed,
   * and a jump has to show the earlier ones. That renderer is gone before anything is painted.
   * @param {number} start
   * @param {number} end
   */
  #linesOf(start, end) {
    /** @type {import("./feed.js").Line[]} */
    const lines = [];
    const match = Object.assign(this.#newMatch(this.#match.game), { seat: this.seat });
    const stage = element("div", { class: "unseen-stage" });
    let index = Math.max(0, start - 1); // A renderer finds what happened by comparing two frames.
    const gameView = new GameView(stage, this.#renderer, {
      active: false,
      act: () => 0,
      tell: (text) => void (index >= start && lines.push({ index, text })),
      play() {},
    });
    byId("stage").prepend(stage);
    try {
      for (; index < end; index++) this.#draw(gameView, match, index);
    } finally {
      gameView.clear();
      stage.remove();
    }
    return lines;
  }

  /**
   * @param {GameView} gameView
   * @param {Match} match
   * @param {number} index nothing is drawn if this frame is missing
   */
  #draw(gameView, match, index) {
    const { frames } = this.#replay;
    const stored = frames.at(index);
    if (!stored) return;
    const review = this.#review.find((move) => move.frame === index);
    /** @type {Frame & Replayed} */
    const frame = {
      ...stored.frame,
      ending: frames.ending?.view,
      ...(review && { review }),
      ...(match.seat !== null && { secret: stored.secrets?.[match.seat] ?? null }),
    };
    match.setFrame(frame);
    match.summary = gameView.draw(match, frame);
  }

  /** @returns {ScoreboardEntry[]} */
  #entries() {
    const match = this.#match;
    const { game, summary } = match;
    const departures = this.#index === this.#replay.frames.length - 1 ? this.#departures : {};
    const entries = [...match.players.values()]
      .filter(({ seat }) => !game.dropIn || !summary.scores.size || summary.scores.has(seat))
      .map((player) => ({
        ...withTeam(player, game),
        own: player.seat === match.seat,
        score: summary.scores.get(player.seat),
        note: departures[player.seat],
        deciding: match.deciding.includes(player.seat),
        clock: departures[player.seat] ? undefined : match.clock(player.seat, false),
      }));
    return game.ticked ? entries.sort((a, b) => (b.score ?? 0) - (a.score ?? 0)) : entries;
  }
}
