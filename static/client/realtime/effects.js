// Short visual effects: bursts of sparks, and numbers that float away.

import { isolated } from "../shared/text.js";
import { DARK, disc, FULL_CIRCLE, paintText, reducedMotion, ring } from "./paint.js";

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
    if (reducedMotion.matches) return;
    const { ctx } = this.#field;
    const twist = Math.random() * FULL_CIRCLE;
    this.#start(450, (progress) => {
      const reach = radius * (1 - (1 - progress) ** 3);
      ctx.globalAlpha = 1 - progress;
      ring(ctx, centre, reach * 0.7, (radius / 12) * (1 - progress), colour);
      for (let spark = 0; spark < SPARKS; spark++) {
        const angle = twist + (spark * FULL_CIRCLE) / SPARKS;
        const [x, y] = [centre.x + Math.cos(angle) * reach, centre.y + Math.sin(angle) * reach];
        disc(ctx, x, y, (radius / 10) * (1 - progress / 2), colour);
      }
    });
  }

  /**
   * @param {Point} centre
   * @param {string} text
   * @param {string} colour
   * @param {number} [size] in CSS pixels, which a projector enlarges
   */
  float(centre, text, colour, size = 16) {
    this.#start(900, (progress) =>
      paintText(this.#field, centre, size * this.#field.textScale, (ctx) => {
        const rise = reducedMotion.matches ? 0 : -26 * progress;
        ctx.globalAlpha = Math.min(1, 3 * (1 - progress));
        ctx.lineWidth = 3;
        ctx.lineJoin = "round";
        ctx.strokeStyle = DARK;
        ctx.strokeText(isolated(text), 0, rise);
        ctx.fillStyle = colour;
        ctx.fillText(isolated(text), 0, rise);
      }),
    );
  }

  paint() {
    const now = performance.now();
    this.#running = this.#running.filter(({ ends }) => ends > now);
    for (const { ends, lasts, paint } of this.#running) paint(1 - (ends - now) / lasts);
    this.#field.ctx.globalAlpha = 1;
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
