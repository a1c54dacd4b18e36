// Shows one frame of a replay: the board, the scoreboard, the time left and the feed.

import { byId } from "../shared/dom.js";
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
  #feed = new ReplayFeed(byId("feed"), byId("announcements"));
  #sounds = new Sounds(byId("mute"));
  #index = -1;
  /** @type {ReviewedMove[]} */
  #review = [];
  #replay;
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
    this.#match = new Match(game, replay.match, replay.options);
    this.#match.addPlayers(replay.players);
    this.#gameView = new GameView(byId("stage"), renderer, {
      active: false,
      act: () => 0,
      tell: (text) => this.#feed.add(text),
      play: (sound) => this.#feed.recording || this.#sounds.play(sound),
    });
    this.#recordFeed();
  }

  /** The seat whose side is shown. A change takes effect at the next `show`. */
  get seat() {
    return this.#match.seat;
  }

  set seat(seat) {
    if (seat === this.#match.seat) return;
    this.#match.seat = seat;
    this.#recordFeed();
  }

  /** @param {ReviewedMove[]} moves the renderer is told of each with the frame that it is made from */
  setReview(moves) {
    this.#review = moves;
    this.#draw(this.#index);
  }

  /**
   * @param {number} index
   * @param {boolean} jumped if true, the frame is shown without animations or announcements
   */
  show(index, jumped) {
    if (index === this.#index) return;
    this.#index = index;
    if (jumped) this.#gameView.clear();
    this.#draw(index);
    this.#feed.showUpTo(index);
    this.#scoreboard.show(this.#entries());
    showTimeLeft(this.#match.timeLeft(false));
  }

  /**
   * Runs every frame through the renderer in advance, because only the renderer can word the lines
   * of the feed, and a jump has to show all the earlier ones.
   */
  #recordFeed() {
    this.#gameView.clear();
    this.#feed.record(this.#replay.frames.length, (index) => this.#draw(index));
    this.#gameView.clear();
    this.#index = -1;
  }

  /** @param {number} index */
  #draw(index) {
    const [match, { frames, secrets }] = [this.#match, this.#replay];
    const review = this.#review.find((move) => move.frame === index);
    /** @type {Frame & Replayed} */
    const frame = {
      ...frames[index],
      ending: frames.at(-1)?.view,
      ...(review && { review }),
      ...(match.seat !== null && { secret: secrets?.[index]?.[match.seat] ?? null }),
    };
    match.setFrame(frame);
    match.summary = this.#gameView.draw(match, frame);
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
