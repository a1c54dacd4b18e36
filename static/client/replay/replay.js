// The match page's script. It opens the replay, and connects its playback to the board and the
// controls.

import { byId, pageData } from "../shared/dom.js";
import { gettext } from "../shared/text.js";
import { positionInUrl, ReplayControls } from "./controls.js";
import { Frames, ReplayDeletedError } from "./frames.js";
import { setUpPlayOn } from "./play-on.js";
import { Playback } from "./playback.js";
import { Review } from "./review.js";
import { ReplayView } from "./view.js";

/** @import { ReplaySetup } from "./types.js" */

try {
  await open(pageData("setup"));
} catch (error) {
  if (error instanceof ReplayDeletedError) removeReplay(deleted());
  else {
    removeReplay(gettext("The replay could not be shown. Reload the page to try again."));
    throw error;
  }
}

/** @param {ReplaySetup} setup */
async function open(setup) {
  const { game, ownSeat, departures } = setup;
  const frames = new Frames(setup.parts);
  if (!frames.length) return removeReplay(gettext("Nothing of this match was recorded."));
  const replay = { ...setup.replay, frames };
  const [renderer, position] = await Promise.all([
    import(game.renderer),
    positionInUrl(replay, ownSeat),
    frames.open(),
  ]);

  /** @param {unknown} error why a part could not be fetched */
  function failed(error) {
    const lost = gettext("The replay could not be fetched. Check your connection, and try again.");
    controls.say(error instanceof ReplayDeletedError ? deleted() : lost);
  }

  /** @type {(index: number, jumped: boolean) => void} */
  const changed = (index, jumped) => {
    replayView.show(index, jumped);
    controls.show();
    review?.show();
  };
  const replayView = new ReplayView(game, renderer, replay, departures);
  const playback = new Playback(frames, game.tickRate, changed, failed);
  const controls = new ReplayControls(replay, playback, replayView, ownSeat, failed);
  const review =
    document.getElementById("review") && new Review(setup, replay, playback, replayView, controls);
  controls.showPosition(position);
  await setUpPlayOn(replay, playback, failed).catch(failed);
  byId("match").dataset.replay = "ready";
}

function deleted() {
  return gettext("This match’s replay has been deleted.");
}

/**
 * Removes the replay from the page, leaving the result and an explanation.
 * @param {string} why
 */
function removeReplay(why) {
  document.body.classList.remove("replay-page");
  byId("match").dataset.replay = "none";
  byId("no-replay").textContent = why;
  for (const part of document.querySelectorAll(".viewer, .side-panel")) part.remove();
}
