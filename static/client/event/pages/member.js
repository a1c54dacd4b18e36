// An event's page for its members, and for those who are about to join.

import { byId, setText, setUpDialogs } from "../../shared/dom.js";
import { gettext, ngettext } from "../../shared/text.js";
import { pointsText } from "../points.js";
import { EventFeed, setup } from "./feed.js";
import { latestRound, RoundPanel, unendedRooms } from "./rounds.js";
import { showStandings } from "./standings.js";
import { roundOverText } from "./words.js";

/** @import { EventSummary, You } from "../types.js" */

const seatLink = /** @type {HTMLAnchorElement} */ (byId("seat"));
const rounds = new RoundPanel();
const feed = new EventFeed("?brief", draw, goToSeat);

setUpDialogs();
for (const [id, action] of [
  ["come-back", "join"],
  ["confirm-leave", "leave"],
]) {
  byId(id).addEventListener("click", () => feed.act(byId(id), action));
}

/** @param {string} url */
function goToSeat(url) {
  seatLink.href = url;
  // A hidden tab would take the seat from the one in use. It asks again when it is shown. Whoever
  // has just come here from that very room, perhaps after resigning, is not sent back either.
  if (document.hidden || document.referrer === seatLink.href) feed.redraw();
  else location.replace(url);
}

/**
 * @param {EventSummary} event
 * @param {You} you
 */
function draw(event, you) {
  const isOn = event.state !== "finished";
  const takesPart = you.status === "active" || you.status === "absent";
  const closed = whyClosed(event, you);
  const isSeated = you.status === "active" && hasSeat(event);
  const [headline, advice] = news(event, you);
  setText(byId("headline"), headline);
  setText(byId("advice"), isOn && !takesPart && closed ? closed : advice);
  byId("pause").hidden = !event.pause || you.status === "removed";
  setText(byId("pause"), event.pause ?? "");

  byId("door").hidden = !isOn || takesPart || closed !== "";
  if (byId("door").hidden) document.getElementById("turned-away")?.remove();
  seatLink.hidden = !isSeated || !seatLink.href;
  if (isSeated && document.hidden) document.title = gettext("Your match is ready");
  byId("come-back").hidden = !isOn || you.status !== "absent";
  byId("leave").hidden = !isOn || !takesPart;
  byId("host-page").hidden = !you.hosts;
  rounds.show(event);
  showStandings(event);
}

/** @param {EventSummary} event */
function hasSeat(event) {
  return unendedRooms(event).some(
    ({ players, no_shows }) => players.includes(setup.user) && !no_shows.includes(setup.user),
  );
}

/**
 * @param {EventSummary} event
 * @param {You} you
 * @returns why somebody who does not take part cannot join, or ""
 */
function whyClosed(event, { status, hosts }) {
  if (status === "removed") return gettext("Only the host can let you back in.");
  if (event.locked && !hosts) return gettext("The host has locked this event, so nobody can join.");
  if (status || event.standings.length < setup.memberLimit) return "";
  return ngettext(
    "This event is full. It takes %(count)s member.",
    "This event is full. It takes %(count)s members.",
    setup.memberLimit,
  );
}

/**
 * @param {EventSummary} event
 * @param {You} you
 * @returns {[string, string]} a headline, and a sentence on what to do or expect
 */
function news(event, you) {
  const { status } = you;
  if (status === "removed") return [gettext("The host removed you from the event"), ""];
  if (event.state === "finished") return [gettext("The event is over"), placeText(event)];
  if (status === "left") {
    return [
      gettext("You have left the event"),
      gettext("You keep your points, and can come back."),
    ];
  }
  const round = latestRound(event);
  if (!status) {
    const isOutsider = document.getElementById("other-account") !== null;
    if (isOutsider || whyClosed(event, you)) return [gettext("You can only watch"), ""];
    const late = gettext("It has begun. You will play from the next round.");
    return [gettext("You are invited"), round ? late : ""];
  }
  const missed = round?.rooms.some(({ no_shows }) => no_shows.includes(setup.user));
  if (status === "absent") {
    return [gettext("You missed a round"), gettext("You sit out until you say that you are back.")];
  }
  if (event.state === "paused") {
    return [gettext("The host has paused the event"), gettext("All clocks stand still.")];
  }
  const wait = gettext("Keep this page open. It takes you to your seat when a round starts.");
  if (!round) return [gettext("You are in!"), wait];
  if (missed) {
    return [gettext("You missed a round"), `${gettext("You are back in for the next.")} ${wait}`];
  }

  if (event.state === "between") {
    return [roundOverText(event, round.round), `${placeText(event)} ${wait}`];
  }
  if (hasSeat(event)) return [gettext("Your match is on"), ""];
  if (round.byes.includes(setup.user)) return [gettext("You have a bye this round"), wait];
  if (round.rooms.some(({ players }) => players.includes(setup.user))) {
    return [gettext("Others are still playing"), wait];
  }
  return [gettext("You play from the next round"), wait];
}

/** @param {EventSummary} event */
function placeText({ standings, rounds }) {
  const own = standings.find(({ name }) => name === setup.user);
  if (!own || !rounds.length) return "";
  const facts = { rank: own.rank, all: standings.length, points: pointsText(own.points) };
  return gettext("Your place: %(rank)s of %(all)s. Your points: %(points)s.", facts);
}
