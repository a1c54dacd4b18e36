// The page from which a host runs an event.

import { setUpInvitations } from "../../room/invite.js";
import { byId, setUpDialogs } from "../../shared/dom.js";
import { EventFeed, setup } from "./feed.js";
import { Draft } from "./host-draft.js";
import { Members } from "./host-members.js";
import { Results } from "./host-results.js";
import { Settings } from "./host-settings.js";
import { Steering } from "./host-steering.js";
import { latestRound } from "./rounds.js";

/** @import { EventSummary } from "../types.js" */

let isGathering = true;
const feed = new EventFeed(
  "",
  (event, you) => {
    if (!you.hosts) return location.replace(setup.page);
    for (const part of parts) part.show(event);
    // The QR code gives way to the rooms, once. The host can open it again for a latecomer.
    if (isGathering && event.rounds.length) byId("invitation").removeAttribute("open");
    isGathering = !event.rounds.length;
    byId("invitation").hidden = event.state === "finished";
  },
  (url) => {
    // The host's other tabs and screens stay as they are, and their banners offer the seat.
    const round = feed.event && latestRound(feed.event);
    if (round?.round === steering.startedHere) location.replace(url);
  },
);
/** @type {Steering} */
const steering = new Steering(feed);
/** @type {{ show(event: EventSummary): void }[]} */
const parts = [steering, new Draft(feed), new Results(feed), new Members(feed), new Settings(feed)];

setUpDialogs();
setUpInvitations();
