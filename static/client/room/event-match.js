// What the room page does in an event: it shows the host's pause, and takes a player back to the
// event when the match is over.

import { byId, setText } from "../shared/dom.js";

/** @import { RoomState } from "./state.js" */

const RESULT_SHOWN_MS = 5000;

export class EventMatch {
  #state;
  #url;
  #returnTimer = 0;

  /**
   * @param {RoomState} state
   * @param {string | null} url the page to return to, if the user is a player
   */
  constructor(state, url) {
    this.#state = state;
    this.#url = url;
  }

  /** @param {boolean} replaced whether another tab has taken the seat over */
  show(replaced) {
    const { room, match, ended } = this.#state;
    const over = ended || match.result !== null;
    byId("pause").hidden = room.pause === null || over;
    setText(byId("pause-message"), room.pause ?? "");

    const url = this.#url;
    if (url && over && !replaced) {
      this.#returnTimer ||= setTimeout(() => location.replace(url), RESULT_SHOWN_MS);
    } else {
      clearTimeout(this.#returnTimer);
      this.#returnTimer = 0;
    }
  }
}
