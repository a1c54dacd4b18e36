// Announces joins, leaves and crashes, in the feed and with sounds.

import { gettext } from "/static/client/realtime.js";
import { HEAD_ON, JOINED, LEFT } from "./view.js";

/** @import { Stage } from "/static/client/types.js" */
/** @import { GameEvent } from "./view.js" */

/**
 * @param {Stage} stage
 * @param {GameEvent[]} events
 */
export function announce(stage, events) {
  for (const event of events) {
    const { kind, seat } = event;
    if (!events.some((earlier) => isSameCrash(earlier, event))) stage.tell(describe(stage, event));
    if (seat === stage.seat && kind !== JOINED && kind !== LEFT) stage.play("hit");
  }
}

/**
 * A head-on crash makes an event for each snake. This finds the second, so that it is announced
 * once.
 * @param {GameEvent} earlier
 * @param {GameEvent} event
 */
function isSameCrash(earlier, event) {
  const both = earlier.kind === HEAD_ON && event.kind === HEAD_ON;
  return (
    both && earlier.id < event.id && earlier.seat === event.other && earlier.other === event.seat
  );
}

/**
 * @param {Stage} stage
 * @param {GameEvent} event
 */
function describe(stage, { kind, seat, other }) {
  const names = { name: stage.player(seat).name, other: stage.player(other).name };
  const [own, met] = [seat === stage.seat, other === stage.seat];
  if (kind === JOINED) return own ? gettext("You joined.") : gettext("%(name)s joined.", names);
  if (kind === LEFT) return gettext("%(name)s left.", names);
  if (kind === HEAD_ON) {
    if (!own && !met) return gettext("%(name)s and %(other)s crashed head-on.", names);
    return gettext("You and %(other)s crashed head-on.", { other: own ? names.other : names.name });
  }
  if (seat === other) {
    return own ? gettext("You ran into yourself.") : gettext("%(name)s got in a knot.", names);
  }
  if (own) return gettext("You ran into %(other)s.", names);
  if (met) return gettext("%(name)s ran into you. You score!", names);
  return gettext("%(name)s ran into %(other)s.", names);
}
