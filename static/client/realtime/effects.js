// Short-lived decoration: bursts of sparks, and numbers that float away.

import { calm, DARK, disc, lettering, ring, TURN } from "./paint.js";

/** @import { Point } from "./drag.js" */
/** @import { Field } from "./field.js" */

const SPARKS = 9;

export class Effects {
  /** @type {{ ends: number, lasts: number, paint: (progress: number) => void }[]} */
  #running = [];
  #field;

  /** @param {Field} field */
  constructor(field) {
    this.#field = field;
  }

  /**
   * @param {Point} centre
   * @param {number} radius
   * @param {string} colour
   */
  burst(centre, radius, colour) {
    if (calm.matches) return;
    const { pen } = this.#field;
    const twist = Math.random() * TURN;
    this.#start(450, (progress) => {
      const reach = radius * (1 - (1 - progress) ** 3);
      pen.globalAlpha = 1 - progress;
      ring(pen, centre, reach * 0.7, (radius / 12) * (1 - progress), colour);
      for (let spark = 0; spark < SPARKS; spark++) {
        const angle = twist + (spark * TURN) / SPARKS;
        const [x, y] = [centre.x + Math.cos(angle) * reach, centre.y + Math.sin(angle) * reach];
        disc(pen, x, y, (radius / 10) * (1 - progress / 2), colour);
      }
    });
  }

  /**
   * @param {Point} centre
   * @param {string} text
   * @param {string} colour
   */
  float(centre, text, colour) {
    this.#start(900, (progress) =>
      lettering(this.#field, centre, 16, (pen) => {
        const rise = calm.matches ? 0 : -26 * progress;
        pen.globalAlpha = Math.min(1, 3 * (1 - progress));
        pen.lineWidth = 3;
        pen.lineJoin = "round";
        pen.strokeStyle = DARK;
        pen.strokeText(text, 0, rise);
        pen.fillStyle = colour;
        pen.fillText(text, 0, rise);
      }),
    );
  }

  paint() {
    const now = performance.now();
    this.#running = this.#running.filter(({ ends }) => ends > now);
    for (const { ends, lasts, paint } of this.#running) paint(1 - (ends - now) / lasts);
    this.#field.pen.globalAlpha = 1;
  }

  /**
   * @param {number} lasts
   * @param {(progress: number) => void} paint
   */
  #start(lasts, paint) {
    // A hidden tab paints nothing, so effects would pile up.
    if (!document.hidden) this.#running.push({ ends: performance.now() + lasts, lasts, paint });
  }
}
