// Shows one frame of a replay: the board, the scoreboard, the time left and the feed.

import { byId } from "../shared/dom.js";
import { Board } from "../shared/game-view.js";
import { Match } from "../shared/match.js";
import { Scoreboard } from "../shared/scoreboard.js";
import { Sounds } from "../shared/sounds.js";
import { showTimeLeft } from "../shared/time.js";
import { Chronicle } from "./feed.js";

/** @import { Frame, Game, GameModule, Line } from "../types.js" */
/** @import { Replay, Replayed } from "./types.js" */

export class Screen {
  #scoreboard = new Scoreboard(byId("scoreboard"));
  #chronicle = new Chronicle(byId("feed"), byId("news"));
  #sounds = new Sounds(byId("mute"));
  #index = -1;
  #replay;
  #match;
  #board;

  /**
   * @param {Game} game
   * @param {GameModule} renderer
   * @param {Replay} replay
   */
  constructor(game, renderer, replay) {
    this.#replay = replay;
    this.#match = new Match(game, replay.match, replay.options);
    this.#match.meet(replay.players);
    this.#board = new Board(byId("stage"), renderer, {
      active: false,
      act: () => 0,
      tell: (text) => this.#chronicle.tell(text),
      play: (sound) => this.#chronicle.recording || this.#sounds.play(sound),
    });
    this.#rehearse();
  }

  /** Whose side is shown, from the next `show` on. */
  get seat() {
    return this.#match.seat;
  }

  set seat(seat) {
    if (seat === this.#match.seat) return;
    this.#match.seat = seat;
    this.#rehearse();
  }

  /**
   * @param {number} index
   * @param {boolean} jumped if so, nothing moves or is told on the way there
   */
  show(index, jumped) {
    if (index === this.#index) return;
    this.#index = index;
    if (jumped) this.#board.clear();
    this.#draw(index);
    this.#chronicle.showUpTo(index);
    this.#scoreboard.show(this.#lines());
    showTimeLeft(this.#match.summary.secondsLeft);
  }

  /** Only the renderer knows a game's news, so it gets every frame once before any is painted. */
  #rehearse() {
    this.#board.clear();
    this.#chronicle.record(this.#replay.frames.length, (index) => this.#draw(index));
    this.#board.clear();
    this.#index = -1;
  }

  /** @param {number} index */
  #draw(index) {
    const [match, { frames, secrets }] = [this.#match, this.#replay];
    /** @type {Frame & Replayed} */
    const frame = {
      ...frames[index],
      ending: frames.at(-1)?.view,
      ...(match.seat !== null && { secret: secrets?.[index]?.[match.seat] ?? null }),
    };
    match.advance(frame);
    match.summary = this.#board.draw(match, frame);
  }

  /** @returns {Line[]} */
  #lines() {
    const match = this.#match;
    const { game, summary } = match;
    const lines = [...match.players.values()]
      .filter(({ seat }) => !game.dropIn || !summary.scores.size || summary.scores.has(seat))
      .map((player) => ({
        ...player,
        own: player.seat === match.seat,
        score: summary.scores.get(player.seat),
        deciding: match.deciding.includes(player.seat),
        clock: match.clock(player.seat, false),
      }));
    return game.ticked ? lines.sort((a, b) => (b.score ?? 0) - (a.score ?? 0)) : lines;
  }
}
