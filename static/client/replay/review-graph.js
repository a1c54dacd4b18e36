// The graph of who was ahead. It takes the place of the seek bar, which stays under it for the
// keyboard and for screen readers.

import { element } from "../kit/elements.js";
import { byId, setText } from "../shared/dom.js";
import { joined, numberFormat } from "../shared/text.js";

/** @import { Game, Player, ReviewedMove } from "../types.js" */
/** @import { Replay } from "./types.js" */

/** @typedef {{ frame: number, lead: number }} Point */

const SNAP_PIXELS = { mouse: 5, finger: 14 }; // A press this near a mistake's dot is meant for it.
const HEADROOM = 1.12; // This keeps the highest dot inside the graph.

export class ReviewGraph {
  #element = byId("graph");
  #cursor = element("span", { class: "cursor" });
  #last;
  /** With two sides, there is one line: the first side's lead. Otherwise each side has its own. */
  #lines;
  /** With two sides, these are beside their names and show the lead. @type {Element[]} */
  #leads = [];
  #height;

  /**
   * @param {Game} game
   * @param {Replay} replay
   * @param {ReviewedMove[]} moves at least one
   * @param {ReviewedMove[]} mistakes these get a dot
   * @param {(frame: number) => void} goTo
   */
  constructor(game, { players, frames }, moves, mistakes, goTo) {
    const count = game.teams || players.length;
    const sides = players.slice(0, count);
    const sign = (/** @type {ReviewedMove} */ { seat }) => (count === 2 && seat % 2 ? -1 : 1);
    const before = (/** @type {ReviewedMove} */ move) => sign(move) * (move.value + move.loss);
    this.#last = frames.length - 1;
    this.#lines = (count === 2 ? [null] : sides).map((side) => {
      const own = moves.filter(({ seat }) => !side || seat % count === side.seat);
      const end = own
        .slice(-1)
        .map((move) => ({ frame: this.#last, lead: sign(move) * move.value }));
      return [...own.map((move) => ({ frame: move.frame, lead: before(move) })), ...end];
    });
    this.#height = scaleFor(this.#lines.flat());
    this.#element.classList.toggle("has-lines", count !== 2);
    this.#element.append(
      ...(count === 2 ? this.#areas(sides, players, game) : [this.#plainLines(sides)]),
      this.#cursor,
      ...mistakes.map((move) => this.#dot(move.frame, before(move))),
    );
    this.#listen(mistakes, goTo);
  }

  /** @param {number} frame */
  show(frame) {
    this.#cursor.style.setProperty("--along", String(frame / this.#last));
    const lead = this.#lines[0].findLast((point) => point.frame <= frame)?.lead ?? 0;
    for (const [side, label] of this.#leads.entries()) {
      const own = side ? -lead : lead;
      setText(label, own > 0 ? `+${amount(own)}` : "");
    }
  }

  /**
   * The same shape is drawn twice, and the styles cut each to its side's half.
   * @param {Player[]} sides
   * @param {Player[]} players
   * @param {Game} game
   */
  #areas(sides, players, game) {
    const [line] = this.#lines;
    const points = `${line[0].frame},0 ${this.#points(line)} ${this.#last},0`;
    return sides.flatMap(({ seat, colour }) => {
      const half = seat ? "lower" : "upper";
      const members = players.filter((player) => player.seat % (game.teams || 2) === seat);
      this.#leads.push(element("b"));
      const names = joined(members.map(({ name }) => name));
      return [
        this.#drawing(half, element("polygon", { points, fill: colour })),
        element(
          "p",
          { class: half },
          swatch(members[0]),
          element("bdi", { dir: document.dir || "ltr" }, names),
          this.#leads[seat],
        ),
      ];
    });
  }

  /** @param {Player[]} sides */
  #plainLines(sides) {
    const lines = sides.map(({ colour }, side) =>
      element("polyline", { points: this.#points(this.#lines[side]), stroke: colour }),
    );
    return this.#drawing("whole", ...lines);
  }

  /**
   * @param {string} part
   * @param {Element[]} shapes
   */
  #drawing(part, ...shapes) {
    const viewBox = `0 -1 ${this.#last} 2`;
    return element("svg", { class: part, viewBox, preserveAspectRatio: "none" }, shapes);
  }

  /** @param {Point[]} line */
  #points(line) {
    return line.map(({ frame, lead }) => `${frame},${-this.#height(lead)}`).join(" ");
  }

  /**
   * @param {number} frame
   * @param {number} lead
   */
  #dot(frame, lead) {
    const style = `--along: ${frame / this.#last}; --height: ${this.#height(lead)}`;
    return element("span", { class: "dot", style });
  }

  /**
   * @param {ReviewedMove[]} mistakes
   * @param {(frame: number) => void} goTo
   */
  #listen(mistakes, goTo) {
    const graph = this.#element;
    let pressedAt = 0;
    /** @param {PointerEvent} event */
    const follow = ({ clientX, pointerType }) => {
      const { left, width } = graph.getBoundingClientRect();
      const exact = ((clientX - left) / width) * this.#last;
      const pixelsTo = (/** @type {number} */ frame) =>
        (Math.abs(frame - exact) * width) / this.#last;
      const [dot] = mistakes.map(({ frame }) => frame).sort((a, b) => pixelsTo(a) - pixelsTo(b));
      const reach = pointerType === "mouse" ? SNAP_PIXELS.mouse : SNAP_PIXELS.finger;
      const snaps = Math.abs(clientX - pressedAt) < reach && pixelsTo(dot) < reach;
      goTo(snaps ? dot : Math.round(exact));
    };
    graph.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      pressedAt = event.clientX;
      graph.setPointerCapture(event.pointerId);
      // A finger may be starting to scroll the page, so it counts once it is lifted or dragged.
      if (event.pointerType === "mouse") follow(event);
    });
    graph.addEventListener("pointermove", (event) => {
      const dragged = Math.abs(event.clientX - pressedAt) >= SNAP_PIXELS.finger;
      const counts = dragged || event.pointerType === "mouse";
      if (counts && graph.hasPointerCapture(event.pointerId)) follow(event);
    });
    graph.addEventListener("pointerup", (event) => {
      if (graph.hasPointerCapture(event.pointerId)) follow(event);
    });
  }
}

/**
 * Returns a function from a lead to a height between -1 and 1. Large leads are compressed, as one
 * lopsided ending would otherwise flatten the rest of the match.
 * @param {Point[]} points
 */
function scaleFor(points) {
  const sizes = points.map(({ lead }) => Math.abs(lead)).sort((a, b) => b - a);
  const largest = sizes[0] || 1;
  const usual = sizes[sizes.length >> 2] || largest;
  return (/** @type {number} */ lead) =>
    Math.asinh(lead / usual) / Math.asinh(largest / usual) / HEADROOM;
}

/**
 * Writes a value briefly, whether the game counts in hundreds or in hundredths.
 * @param {number} value
 */
export function amount(value) {
  const digits = value < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 };
  return numberFormat(digits).format(value);
}

/** @param {Player} player */
export function swatch({ colour }) {
  return element("span", { class: "swatch", style: `--colour: ${colour}` });
}
