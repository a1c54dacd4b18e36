// The match page's script. It fetches the replay, and connects its playback to the board and the
// controls.

import { byId, pageData } from "../shared/dom.js";
import { gettext } from "../shared/text.js";
import { ReplayControls } from "./controls.js";
import { setUpPlayOn } from "./play-on.js";
import { Playback } from "./playback.js";
import { Review } from "./review.js";
import { ReplayView } from "./view.js";

/** @import { Replay, ReplaySetup } from "./types.js" */

const FORMAT = 1;

try {
  await open(pageData("setup"));
} catch (error) {
  removeReplay(gettext("The replay could not be shown. Reload the page to try again."));
  throw error;
}

/** @param {ReplaySetup} setup */
async function open(setup) {
  const { game, replay: url, ownSeat, departures } = setup;
  const [response, renderer] = await Promise.all([fetch(url), import(game.renderer)]);
  if (response.status === 404)
    return removeReplay(gettext("This match’s replay has been deleted."));
  /** @type {Replay} */
  const replay = await response.json();
  if (replay.format !== FORMAT) throw new Error(`No replay of format ${FORMAT} at ${url}`);
  if (!replay.frames.length) return removeReplay(gettext("Nothing of this match was recorded."));

  const replayView = new ReplayView(game, renderer, replay, departures);
  const playback = new Playback(replay.frames, game.tickRate, (index, jumped) => {
    replayView.show(index, jumped);
    controls.show();
    review?.show();
  });
  const controls = new ReplayControls(replay, playback, replayView, ownSeat);
  const review =
    document.getElementById("review") && new Review(setup, replay, playback, replayView, controls);
  controls.seekToUrl();
  setUpPlayOn(replay, playback);
  byId("match").dataset.replay = "ready";
}

/**
 * Removes the replay from the page, leaving the result and an explanation.
 * @param {string} why
 */
function removeReplay(why) {
  byId("match").dataset.replay = "none";
  byId("no-replay").textContent = why;
  for (const part of document.querySelectorAll(".viewer, .side-panel")) part.remove();
}
