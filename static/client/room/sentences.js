// The sentences that describe a room's status, its changes and a match's result.

import { teamLetter } from "../shared/teams.js";
import { gettext, joined, listed, messageText, ngettext } from "../shared/text.js";

/** @import { Result, Room } from "../types.js" */
/** @import { RoomState } from "./state.js" */

/** @param {{ name: string }[]} players */
function names(players) {
  if (players.length <= 3) return listed(players.map(({ name }) => name));
  return ngettext("%(count)s player", "%(count)s players", players.length);
}

/** @param {RoomState} state */
export function statusText(state) {
  const { room, match, ownSeat } = state;
  if (state.outage) return gettext("Waiting for the server");
  if (!state.synced) return gettext("Not connected");
  if (state.inEvent && match.result) return gettext("The match is over");
  if (room.pause !== null) return gettext("Paused by the host");
  if (room.phase === "paused") return gettext("Paused until the players are back");
  if (room.phase === "countdown") return gettext("Get ready…");
  if (!state.running) return waitingText(state);
  if (state.ownTurn) return gettext("Your turn");
  if (match.deadline !== undefined && !match.deciding.length) {
    return gettext("Play goes on in a moment");
  }
  const deciding = names(match.deciding.map((seat) => match.player(seat)));
  if (ownSeat?.playing) {
    return deciding ? gettext("Waiting for %(names)s", { names: deciding }) : gettext("Playing");
  }
  if (!deciding) return watchingText(state);
  return state.projecting
    ? gettext("%(names)s to move", { names: deciding })
    : gettext("Watching: %(names)s to move", { names: deciding });
}

/** @param {RoomState} state */
function watchingText({ projecting, room }) {
  if (!projecting) return gettext("You are watching");
  return ngettext("%(count)s player", "%(count)s players", room.seats.length);
}

/** @param {RoomState} state */
function waitingText(state) {
  const { room, game, ownSeat, full, watching, isOwner } = state;
  if (room.challenger !== null && ownSeat && !ownSeat.ready) {
    return gettext("%(name)s challenges you", { name: room.challenger });
  }
  const undecided = room.seats.filter((seat) => !seat.ready);
  if (room.challenger !== null && undecided.length) {
    return gettext("Waiting for %(names)s to accept", { names: names(undecided) });
  }
  if (room.reserved) {
    const awaited = room.seats.filter((seat) => !seat.connected);
    return gettext("Waiting for %(names)s to arrive", { names: names(awaited) });
  }
  if (state.uneven) return gettext("The teams are uneven");
  if (room.held && (!ownSeat || ownSeat.ready || game.dropIn)) {
    return isOwner
      ? gettext("You are holding the start")
      : gettext("Waiting for %(name)s to start", { name: room.owner ?? "" });
  }
  if (state.projecting) return watchingText(state);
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
  const wantRematch = room.seats.filter((seat) => seat !== ownSeat && seat.ready && !seat.bot);
  if (!wantRematch.length) return gettext("Another match?");
  return ngettext("%(names)s wants a rematch", "%(names)s want a rematch", wantRematch.length, {
    names: names(wantRematch),
  });
}

/**
 * Says whether the match that is on, or else the next, is rated, and what the owner has set.
 * @param {RoomState} state
 */
export function termsText({ room, endedMatch, running, ended, inEvent }) {
  if (!room.capacity || ended || (inEvent && endedMatch)) return "";
  const why =
    room.why_unrated &&
    {
      not_queue: gettext("not from the queue"),
      guest: gettext("a guest is playing"),
      alone: gettext("there is no rival"),
      drop_in: gettext("players come and go"),
      rematch: gettext("rematches do not count"),
      event: gettext("it counts only in the event"),
      challenge: gettext("it is a friendly match"),
      played_on: gettext("played on from a position"),
    }[room.why_unrated];
  const unrated =
    endedMatch && !running
      ? gettext("Next match unrated: %(why)s", { why: why ?? "" })
      : gettext("Unrated: %(why)s", { why: why ?? "" });
  const terms = [
    room.locked && gettext("Locked"),
    room.held && gettext("Start held"),
    !room.chat && gettext("Chat off"),
    room.rated ? gettext("Rated") : unrated,
  ];
  return terms.filter(Boolean).join(" · ");
}

/**
 * Returns the sentence that stays over the board for as long as it is true, or "".
 * @param {RoomState} state
 */
export function warningText(state) {
  const { room, people } = state;
  if (room.pause !== null) return "";
  if (state.firstMoveDue) {
    const seconds = Math.round((state.firstMoveMs ?? 0) / 1000);
    return gettext("Make your first move within %(seconds)s s, or the match is called off.", {
      seconds,
    });
  }
  if (!state.reachable || !(room.phase === "paused" || (state.live && !state.ticking))) return "";
  const away = people.filter((seat) => !seat.connected);
  return gettext("Paused, as the connection to %(names)s was lost.", {
    names: names(away.length ? away : people),
  });
}

/**
 * Yields a sentence for each change that the room's owner has made, and for a new owner.
 * @param {Room} before
 * @param {RoomState} state
 */
export function* ownerChanges(before, { room, name: ownName, ownSeat, watching, running }) {
  const name = room.owner ?? "";
  if (room.owner !== null && room.owner !== before.owner) {
    yield name === ownName
      ? gettext("You are now the room’s owner.")
      : gettext("%(name)s is now the room’s owner.", { name });
  }
  if (room.locked !== before.locked) {
    yield room.locked
      ? gettext("%(name)s locked the room.", { name })
      : gettext("%(name)s unlocked the room.", { name });
  }
  const starting = running && (before.phase === "waiting" || before.phase === "finished");
  if (room.held && !before.held) yield gettext("%(name)s is holding the start.", { name });
  else if (before.held && !room.held && !starting) {
    yield gettext("The start is no longer held.");
  }
  const hadSeat = !watching && before.seats.some((seat) => seat.name === ownName);
  if (hadSeat && !ownSeat && starting) {
    yield gettext("The match started without you, so you are watching.");
  }
}

/**
 * Yields a sentence for each change in the room. Joins and leaves are left out in a drop-in game,
 * whose renderer announces them itself.
 * @param {Room} before
 * @param {Room} after
 * @param {boolean} dropIn
 */
export function* roomChanges(before, after, dropIn) {
  for (const { name, team, connected, ready, playing } of after.seats) {
    const was = before.seats.find((seat) => seat.name === name);
    if (!was) {
      if (!dropIn) yield gettext("%(name)s sat down.", { name });
    } else if (typeof team === "number" && team !== was.team && after.phase === "waiting") {
      yield gettext("%(name)s joined team %(letter)s.", { name, letter: teamLetter(team) });
    } else if (was.connected && !connected) {
      yield gettext("%(name)s lost the connection.", { name });
    } else if (!was.connected && connected) {
      yield before.reserved
        ? gettext("%(name)s has arrived.", { name })
        : gettext("%(name)s is back.", { name });
    } else if (!was.ready && ready && before.challenger !== null) {
      yield gettext("%(name)s accepted.", { name });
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
  const won = winners.some((winner) => winner.seat === seat);
  if (standings.every(({ team }) => team === 0)) {
    if (!winners.length) return { heading: gettext("The game won"), won };
    return { heading: won ? gettext("You won together!") : gettext("Won together"), won };
  }
  // One person may have moved for every side.
  if (new Set(standings.map(({ name }) => name)).size === 1)
    return { heading: gettext("Round over"), won: false };
  if (winners.length === standings.length) return { heading: gettext("It’s a draw"), won: false };
  const teams = new Set(winners.flatMap(({ team }) => (team == null ? [] : teamLetter(team))));
  if (teams.size) {
    const heading = won
      ? ngettext("Your team won!", "Your team shares the win!", teams.size)
      : ngettext("Team %(letters)s won", "Teams %(letters)s share the win", teams.size, {
          letters: listed(teams),
        });
    return { heading, won };
  }
  const heading = won
    ? ngettext("You won!", "You share the win!", winners.length)
    : ngettext("%(names)s won", "%(names)s share the win", winners.length, {
        names: names(winners),
      });
  return { heading, won };
}

/**
 * @param {Result} result
 * @param {boolean} dropIn
 */
export function resultReason(result, dropIn) {
  const { reason, standings, left = [] } = result;
  if (result.detail_key === "decided_by_host") return messageText(result);
  if (reason === "aborted") {
    return `${messageText(result)} ${gettext("It counts for nobody.")}`.trim();
  }
  if (dropIn) return gettext("These are the last round’s standings.");
  /** @param {Result["reason"]} why */
  const who = (why) =>
    names(standings.filter(({ seat }) => left.some((it) => it.seat === seat && it.reason === why)));
  const [resigned, late, away] = [who("resigned"), who("timeout"), who("abandoned")];
  const sentences = [
    reason === "finished" && gettext("Played to the end."),
    reason === "agreed" && gettext("The players agreed to a draw."),
    reason === "stopped" && gettext("The host ended it, and the scores decided."),
    resigned && gettext("%(names)s resigned.", { names: resigned }),
    late && gettext("%(names)s ran out of time.", { names: late }),
    away && gettext("%(names)s left and did not come back in time.", { names: away }),
  ];
  // A result that was stored by Playhall 0.1.0 does not say who left.
  return sentences.filter(Boolean).join(" ") || gettext("It ended early.");
}

/**
 * Lists the first three of a round, and the reader if they came lower.
 * @param {Result} result
 * @param {number | null} ownSeat
 */
export function podium({ standings }, ownSeat) {
  const places = standings
    .filter(({ seat }, place) => place < 3 || seat === ownSeat)
    .map(({ rank, name, score }) =>
      gettext("%(rank)s. %(name)s (%(score)s)", { rank, name, score }),
    );
  return joined(places);
}
