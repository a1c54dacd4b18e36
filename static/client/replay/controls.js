// A replay's buttons, slider and keys. The page's URL is kept pointing at the frame being shown.

import { byId, copy, element, setText } from "../shared/dom.js";
import { gettext, pgettext, shownName } from "../shared/text.js";
import { minutesAndSeconds } from "../shared/time.js";

/** @import { Position, Replay } from "./types.js" */
/** @import { Playback } from "./playback.js" */
/** @import { ReplayView } from "./view.js" */

const URL_DELAY_MS = 300; // Browsers limit how often a page may change its URL.
const CONFIRMATION_MS = 2500;

export class ReplayControls {
  #slider;
  #speed;
  #seats;
  #urlTimer = 0;
  #confirmationTimer = 0;
  // This is true while the focus is where a click or a tap left it.
  #clicked = false;
  #ownSeat;
  #replay;
  #playback;
  #view;
  #failed;

  /**
   * @param {Replay} replay
   * @param {Playback} playback
   * @param {ReplayView} replayView
   * @param {number | null} ownSeat
   * @param {(error: unknown) => void} failed called if a frame cannot be fetched
   */
  constructor(replay, playback, replayView, ownSeat, failed) {
    this.#slider = /** @type {HTMLInputElement} */ (byId("seek"));
    this.#speed = /** @type {HTMLSelectElement} */ (byId("speed"));
    this.#seats = /** @type {HTMLSelectElement} */ (byId("seats"));
    this.#failed = failed;
    this.#ownSeat = ownSeat;
    this.#replay = replay;
    this.#playback = playback;
    this.#view = replayView;
    this.#slider.max = String(playback.last);
    playback.speed = Number(this.#speed.value);
    for (const { seat, name } of replay.players) {
      this.#seats.append(element("option", { value: String(seat) }, shownName(name)));
    }

    this.#on("play", "click", () => (playback.playing ? playback.pause() : playback.play()));
    this.#on("back", "click", () => playback.step(-1));
    this.#on("forward", "click", () => playback.step(1));
    this.#on("seek", "input", () => this.goTo(this.#slider.valueAsNumber));
    this.#on("seats", "change", () => this.#changeSeat());
    this.#on("speed", "change", () => {
      playback.speed = Number(this.#speed.value);
    });
    byId("share").addEventListener("click", () => this.#copyLink());
    addEventListener("pointerdown", () => {
      this.#clicked = true;
    });
    addEventListener("keydown", (event) => this.#handleKey(event), { capture: true });
    addEventListener("hashchange", () => this.#seekToUrl());
    for (const control of document.querySelectorAll(".replay-controls :disabled")) {
      control.removeAttribute("disabled");
    }
  }

  async #seekToUrl() {
    const { hash } = location;
    const position = await positionInUrl(this.#replay, this.#ownSeat).catch(this.#failed);
    if (position && hash === location.hash) this.showPosition(position);
  }

  /** @param {Position} position */
  showPosition({ index, seat }) {
    this.#view.seat = seat;
    this.#seats.value = String(seat ?? "");
    this.#playback.seek(index);
    this.#playback.pause();
  }

  /** @param {number} index */
  goTo(index) {
    this.#playback.pause(); // Otherwise playback would move the slider while it is being dragged.
    this.#playback.seek(index);
    this.#updateUrlSoon();
  }

  show() {
    const { index, last, playing } = this.#playback;
    const [now, end] = [this.#timeLabel(index), this.#timeLabel(last)];
    this.#slider.valueAsNumber = index;
    this.#slider.ariaValueText = gettext("%(now)s of %(end)s", { now, end });
    setText(byId("position"), `${now} / ${end}`);
    // A fixed width keeps the slider from changing size as the digits change.
    byId("position").style.minInlineSize = `${2 * end.length + 2}ch`;
    byId("viewpoint").hidden = !this.#replay.frames.hasSecrets;
    byId("back").ariaDisabled = String(index === 0);
    byId("forward").ariaDisabled = String(index === last);
    byId("play").classList.toggle("playing", playing);
    setText(
      byId("play-label"),
      playing ? pgettext("a replay", "Pause") : pgettext("a replay", "Play"),
    );
    if (playing && index === last) this.#updateUrlSoon();
  }

  /** @param {number} index */
  #timeLabel(index) {
    const seconds = this.#playback.secondsAt(index);
    return seconds === null ? String(index) : minutesAndSeconds(Math.floor(seconds));
  }

  /**
   * @param {string} id
   * @param {string} type
   * @param {() => void} act
   */
  #on(id, type, act) {
    byId(id).addEventListener(type, () => {
      act();
      this.#updateUrlSoon();
    });
  }

  #changeSeat() {
    this.#view.seat = this.#seats.value ? Number(this.#seats.value) : null;
    this.#playback.seek(this.#playback.index);
  }

  /** @param {KeyboardEvent} event */
  #handleKey(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog")) return;
    const id = { ArrowLeft: "back", ArrowRight: "forward", " ": "play" }[event.key];
    if (!id) this.#clicked = false;
    // Somebody who went to a control or into the board by keyboard means to use its own keys.
    const usesKey = id === "play" ? "button, select, summary" : "input, select, #stage *";
    if (!id || (!this.#clicked && target.matches(usesKey))) return;
    event.preventDefault();
    event.stopPropagation();
    if (this.#clicked) target.blur(); // Otherwise releasing Space could press a clicked button.
    if (id !== "play" || !event.repeat) byId(id).click();
  }

  #updateUrlSoon() {
    clearTimeout(this.#urlTimer);
    this.#urlTimer = setTimeout(() => this.#updateUrl(), URL_DELAY_MS);
  }

  #updateUrl() {
    const position = { index: this.#playback.index, seat: this.#view.seat };
    history.replaceState(null, "", formatFragment(position));
  }

  #copyLink() {
    this.#playback.pause();
    this.#updateUrl();
    this.say(
      copy(location.href, byId("share"))
        ? gettext("The link to this moment is copied.")
        : gettext("Copy the link from the address bar."),
    );
  }

  /** @param {string} text it is shown for a moment, beside the controls */
  say(text) {
    const confirmation = byId("copy-confirmation");
    confirmation.textContent = text;
    clearTimeout(this.#confirmationTimer);
    this.#confirmationTimer = setTimeout(() => confirmation.replaceChildren(), CONFIRMATION_MS);
  }
}

/**
 * Reads a URL fragment such as `#frame=120&seat=1`, and fetches that frame. If the frame or the
 * seat is missing or invalid, it defaults to the last frame or to a spectator's view.
 * @param {Replay} replay
 * @param {number | null} ownSeat without a fragment, players see their own side
 * @returns {Promise<Position>}
 */
export async function positionInUrl({ frames, players }, ownSeat) {
  const fields = new URLSearchParams(location.hash.slice(1).toLowerCase() || `seat=${ownSeat}`);
  const [frame, turn, seat] = ["frame", "turn", "seat"].map((name) =>
    parseWholeNumber(fields.get(name) ?? ""),
  );
  const wanted = frame ?? (turn === null ? -1 : await frames.findTurn(turn));
  const index = wanted >= 0 && wanted < frames.length ? wanted : frames.length - 1;
  await frames.fetch(index);
  const seated = players.some((player) => player.seat === seat);
  // A game may have no secrets left at its end.
  if (seated && !frames.hasSecrets) await frames.fetch(0);
  return { index, seat: seated && frames.hasSecrets ? seat : null };
}

/** @param {Position} position */
function formatFragment({ index, seat }) {
  return seat === null ? `#frame=${index}` : `#frame=${index}&seat=${seat}`;
}

/**
 * Ignores trailing characters, because a link copied from a sentence may end with a full stop.
 * @param {string} text
 */
function parseWholeNumber(text) {
  const number = Number.parseInt(text, 10);
  return number >= 0 ? number : null;
}
