// The match page: fetches the replay, and joins its playback to the board and the controls.

import { byId, pageData } from "../shared/dom.js";
import { gettext } from "../shared/text.js";
import { Transport } from "./controls.js";
import { Playback } from "./playback.js";
import { Screen } from "./view.js";

/** @import { Replay, ReplaySetup } from "./types.js" */

const FORMAT = 1;

try {
  await open(pageData("setup"));
} catch (error) {
  withdraw(gettext("The replay could not be shown. Reload the page to try again."));
  throw error;
}

/** @param {ReplaySetup} setup */
async function open({ game, replay: address }) {
  const [response, renderer] = await Promise.all([fetch(address), import(game.renderer)]);
  if (response.status === 404) return withdraw(gettext("This match’s replay has been deleted."));
  /** @type {Replay} */
  const replay = await response.json();
  if (replay.format !== FORMAT) throw new Error(`No replay of format ${FORMAT} at ${address}`);
  if (!replay.frames.length) return withdraw(gettext("Nothing of this match was recorded."));

  const screen = new Screen(game, renderer, replay);
  const playback = new Playback(replay.frames, game.tickRate, (index, jumped) => {
    screen.show(index, jumped);
    transport.show();
  });
  const transport = new Transport(replay, playback, screen);
  transport.followAddress();
  byId("match").dataset.replay = "ready";
}

/**
 * Leaves the result alone on the page.
 * @param {string} why
 */
function withdraw(why) {
  byId("match").dataset.replay = "none";
  byId("no-replay").textContent = why;
  for (const part of document.querySelectorAll(".viewer, .side")) part.remove();
}
