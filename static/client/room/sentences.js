// The sentences that describe a room's status, its changes and a match's result.

import { gettext, messageText, ngettext } from "../shared/text.js";

/** @import { Result, Room } from "../types.js" */
/** @import { RoomState } from "./state.js" */

const lists = new Intl.ListFormat(document.documentElement.lang);

/** @param {{ name: string }[]} players */
function names(players) {
  if (players.length <= 3) return lists.format(players.map(({ name }) => name));
  return ngettext("%(count)s player", "%(count)s players", players.length);
}

/** @param {RoomState} state */
export function statusText(state) {
  const { room, match, ownSeat } = state;
  if (state.outage) return gettext("Waiting for the server");
  if (!state.synced) return gettext("Not connected");
  if (room.phase === "paused") return gettext("Paused until the players are back");
  if (room.phase === "countdown") return gettext("Get ready…");
  if (!state.running) return waitingText(state);
  if (state.ownTurn) return gettext("Your turn");
  const deciding = names(match.deciding.map((seat) => match.player(seat)));
  if (ownSeat?.playing) {
    return deciding ? gettext("Waiting for %(names)s", { names: deciding }) : gettext("Playing");
  }
  return deciding
    ? gettext("Watching: %(names)s to move", { names: deciding })
    : gettext("You are watching");
}

/** @param {RoomState} state */
function waitingText({ room, game, ownSeat, full, watching }) {
  if (room.reserved) {
    const awaited = room.seats.filter((seat) => !seat.connected);
    return gettext("Waiting for %(names)s to arrive", { names: names(awaited) });
  }
  if (!ownSeat && !full) return gettext("Watching: a seat is free");
  if (!ownSeat)
    return watching ? gettext("You are watching") : gettext("Watching: the room is full");
  const missing = game.fewest - room.seats.length;
  if (missing > 0) {
    return ngettext("Waiting for another player", "Waiting for %(count)s more players", missing);
  }
  const others = room.seats.filter((seat) => seat !== ownSeat && !seat.ready);
  if (ownSeat.ready && others.length)
    return gettext("Waiting for %(names)s", { names: names(others) });
  if (room.phase === "waiting") return gettext("Ready when you are");
  const wantRematch = room.seats.filter((seat) => seat !== ownSeat && seat.ready);
  if (!wantRematch.length) return gettext("Another match?");
  return ngettext("%(names)s wants a rematch", "%(names)s want a rematch", wantRematch.length, {
    names: names(wantRematch),
  });
}

/**
 * Yields a sentence for each change in the room. Joins and leaves are left out in a drop-in game,
 * whose renderer announces them itself.
 * @param {Room} before
 * @param {Room} after
 * @param {boolean} dropIn
 */
export function* roomChanges(before, after, dropIn) {
  for (const { name, connected, ready, playing } of after.seats) {
    const was = before.seats.find((seat) => seat.name === name);
    if (!was) {
      if (!dropIn) yield gettext("%(name)s sat down.", { name });
    } else if (was.connected && !connected) {
      yield gettext("%(name)s lost the connection.", { name });
    } else if (!was.connected && connected) {
      yield before.reserved
        ? gettext("%(name)s has arrived.", { name })
        : gettext("%(name)s is back.", { name });
    } else if (!was.ready && ready && after.phase === "finished") {
      yield gettext("%(name)s wants a rematch.", { name });
    } else if (was.playing && !playing && after.phase === "playing") {
      yield gettext("%(name)s is out.", { name });
    }
  }
  if (dropIn) return;
  for (const { name } of before.seats) {
    if (!after.seats.some((seat) => seat.name === name)) yield gettext("%(name)s left.", { name });
  }
  if (after.phase === "playing" && after.match !== before.match) yield gettext("The match is on.");
}

/**
 * @param {Result} result
 * @param {number | null} seat the reader's seat, or null for a spectator
 */
export function resultHeading({ reason, standings }, seat) {
  const winners = standings.filter(({ rank }) => rank === 1);
  if (reason === "aborted") return { heading: gettext("Match stopped"), won: false };
  if (standings.length === 1) return { heading: gettext("Round over"), won: false };
  if (winners.length === standings.length) return { heading: gettext("It’s a draw"), won: false };
  const won = winners.some((winner) => winner.seat === seat);
  const heading = won
    ? ngettext("You won!", "You share the win!", winners.length)
    : ngettext("%(names)s won", "%(names)s share the win", winners.length, {
        names: names(winners),
      });
  return { heading, won };
}

/** @param {Result} result */
export function resultReason(result) {
  return {
    finished: gettext("Played to the end."),
    resigned: gettext("By resignation."),
    timeout: gettext("A clock ran out."),
    abandoned: gettext("A player left and did not come back."),
    aborted: `${messageText(result)} ${gettext("It counts for nobody.")}`.trim(),
  }[result.reason];
}
