// A replay's controls, and the page's address, which follows them.

import { copy } from "../shared/clipboard.js";
import { byId, element, setText } from "../shared/dom.js";
import { gettext } from "../shared/text.js";
import { minutesAndSeconds } from "../shared/time.js";
import { readMoment, writeMoment } from "./moment.js";

/** @import { Playback } from "./playback.js" */
/** @import { Screen } from "./view.js" */
/** @import { Replay } from "./types.js" */

const SETTLING_MS = 300; // browsers limit how often an address may change
const CONFIRMATION_MS = 2500;

export class Transport {
  #bar = /** @type {HTMLInputElement} */ (byId("seek"));
  #speed = /** @type {HTMLSelectElement} */ (byId("speed"));
  #seats = /** @type {HTMLSelectElement} */ (byId("seats"));
  #settling = 0;
  #confirming = 0;
  #replay;
  #playback;
  #screen;

  /**
   * @param {Replay} replay
   * @param {Playback} playback
   * @param {Screen} screen
   */
  constructor(replay, playback, screen) {
    this.#replay = replay;
    this.#playback = playback;
    this.#screen = screen;
    this.#bar.max = String(playback.last);
    playback.speed = Number(this.#speed.value);
    if (replay.secrets) this.#offerSeats();

    this.#on("play", "click", () => (playback.playing ? playback.pause() : playback.play()));
    this.#on("back", "click", () => playback.step(-1));
    this.#on("forward", "click", () => playback.step(1));
    this.#on("seek", "input", () => this.#seek(this.#bar.valueAsNumber));
    this.#on("seats", "change", () => this.#takeSeat());
    this.#on("speed", "change", () => {
      playback.speed = Number(this.#speed.value);
    });
    byId("share").addEventListener("click", () => this.#copyLink());
    addEventListener("keydown", (event) => this.#press(event));
    addEventListener("hashchange", () => this.followAddress());
    for (const control of document.querySelectorAll(".transport :disabled")) {
      control.removeAttribute("disabled");
    }
  }

  followAddress() {
    const { index, seat } = readMoment(location.hash, this.#replay);
    this.#screen.seat = seat;
    this.#seats.value = String(seat ?? "");
    this.#playback.seek(index);
    this.#playback.pause();
  }

  show() {
    const { index, last, playing } = this.#playback;
    const [now, end] = [this.#position(index), this.#position(last)];
    this.#bar.valueAsNumber = index;
    this.#bar.ariaValueText = gettext("%(now)s of %(end)s", { now, end });
    setText(byId("position"), `${now} / ${end}`);
    byId("position").style.minInlineSize = `${2 * end.length + 2}ch`; // or the bar would twitch
    byId("back").ariaDisabled = String(index === 0);
    byId("forward").ariaDisabled = String(index === last);
    byId("play").classList.toggle("playing", playing);
    setText(byId("play-label"), playing ? gettext("Pause") : gettext("Play"));
    if (playing && index === last) this.#noteMomentSoon();
  }

  /** @param {number} index */
  #position(index) {
    const ticked = "tick" in this.#replay.frames[index];
    const seconds = Math.floor(this.#playback.times[index] / 1000);
    return ticked ? minutesAndSeconds(seconds) : String(index);
  }

  /**
   * @param {string} id
   * @param {string} type
   * @param {() => void} act
   */
  #on(id, type, act) {
    byId(id).addEventListener(type, () => {
      act();
      this.#noteMomentSoon();
    });
  }

  /** @param {number} index */
  #seek(index) {
    this.#playback.pause(); // or the thumb would run off from under the finger
    this.#playback.seek(index);
  }

  #offerSeats() {
    for (const { seat, name } of this.#replay.players) {
      this.#seats.append(element("option", { value: String(seat) }, name));
    }
    byId("viewpoint").hidden = false;
  }

  #takeSeat() {
    this.#screen.seat = this.#seats.value ? Number(this.#seats.value) : null;
    this.#playback.seek(this.#playback.index);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const [before, after] = document.dir === "rtl" ? ["forward", "back"] : ["back", "forward"];
    const id = { ArrowLeft: before, ArrowRight: after, " ": "play" }[event.key];
    // Controls and the board's own parts keep the keys that they have a use for.
    const theirs = id === "play" ? "button, select, #stage *" : "input, select, #stage *";
    if (!id || target.matches(theirs)) return;
    event.preventDefault();
    if (id !== "play" || !event.repeat) byId(id).click();
  }

  #noteMomentSoon() {
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.#noteMoment(), SETTLING_MS);
  }

  #noteMoment() {
    const moment = { index: this.#playback.index, seat: this.#screen.seat };
    history.replaceState(null, "", writeMoment(moment));
  }

  #copyLink() {
    this.#playback.pause();
    this.#noteMoment();
    const confirmation = byId("shared");
    confirmation.textContent = copy(location.href, byId("share"))
      ? gettext("The link to this moment is copied.")
      : gettext("Copy the link from the address bar.");
    clearTimeout(this.#confirming);
    this.#confirming = setTimeout(() => confirmation.replaceChildren(), CONFIRMATION_MS);
  }
}
