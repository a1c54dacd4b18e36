// Short synthesised sounds, and the button that mutes them.

import { storage } from "./storage.js";

/** @import { Sound } from "../types.js" */

const MUTED = "playhall.muted";
const VOLUME = 0.12;

/** @type {Record<Sound, { wave: OscillatorType, seconds: number, hertz: number[] }>} */
const TUNES = {
  move: { wave: "triangle", seconds: 0.06, hertz: [294] },
  turn: { wave: "sine", seconds: 0.09, hertz: [587, 784] },
  score: { wave: "sine", seconds: 0.05, hertz: [880, 1175] },
  bonus: { wave: "sine", seconds: 0.05, hertz: [880, 1109, 1319, 1760] },
  hit: { wave: "sawtooth", seconds: 0.06, hertz: [147, 98] },
  count: { wave: "sine", seconds: 0.1, hertz: [523] },
  win: { wave: "triangle", seconds: 0.12, hertz: [523, 659, 784, 1047] },
  lose: { wave: "triangle", seconds: 0.16, hertz: [392, 330, 262] },
};

export class Sounds {
  /** @type {AudioContext | undefined} */
  #audio;
  #muted = storage().getItem(MUTED) === "true";

  /** @param {HTMLElement} muteButton */
  constructor(muteButton) {
    muteButton.setAttribute("aria-pressed", String(this.#muted));
    muteButton.addEventListener("click", () => {
      this.#muted = !this.#muted;
      storage().setItem(MUTED, String(this.#muted));
      muteButton.setAttribute("aria-pressed", String(this.#muted));
      this.play("turn");
    });
    // Browsers allow audio only after a user's gesture. Some also count the click on the previous
    // page of the same site.
    if (document.referrer.startsWith(location.origin)) this.#startAudio();
    for (const gesture of ["pointerup", "keydown"]) {
      addEventListener(gesture, () => this.#startAudio(), { capture: true });
    }
  }

  /** @param {Sound} sound */
  play(sound) {
    const audio = this.#audio;
    // A suspended context would queue its sounds, and play them all at once when it resumed.
    if (this.#muted || audio?.state !== "running") return;
    const { wave, seconds, hertz } = TUNES[sound];
    for (const [place, frequency] of hertz.entries()) {
      const start = audio.currentTime + place * seconds;
      const end = start + seconds * 2;
      const tone = new OscillatorNode(audio, { type: wave, frequency });
      const loudness = new GainNode(audio, { gain: 0 });
      loudness.gain.setValueAtTime(0, start);
      loudness.gain.linearRampToValueAtTime(VOLUME, start + 0.005);
      loudness.gain.exponentialRampToValueAtTime(0.001, end);
      tone.connect(loudness).connect(audio.destination);
      tone.start(start);
      tone.stop(end);
    }
  }

  #startAudio() {
    this.#audio ??= new AudioContext();
    this.#audio.resume();
  }
}
