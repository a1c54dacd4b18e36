// Shows the teams in the waiting panel, and lets people change teams before and between matches.

import { byId, element } from "../shared/dom.js";
import { Scoreboard } from "../shared/scoreboard.js";
import { teamLetter } from "../shared/teams.js";
import { gettext } from "../shared/text.js";
import { seatEntries } from "./scoreboard-entries.js";

/** @import { Send } from "../types.js" */
/** @import { OwnerControls } from "./owner-controls.js" */
/** @import { RoomState } from "./state.js" */

export class TeamChoice {
  #state;
  #teams;

  /**
   * @param {RoomState} state
   * @param {OwnerControls} owner
   * @param {Send} send
   */
  constructor(state, owner, send) {
    this.#state = state;
    this.#teams = Array.from({ length: state.game.teams }, (_, team) => {
      const letter = teamLetter(team);
      const [inPanel, besideResult] = [0, 1].map(() => {
        const label = gettext("Join team %(letter)s", { letter });
        const button = element("button", { class: "button", hidden: "" }, label);
        button.addEventListener("click", () => send({ type: "sit", seat: state.seatIn(team) }));
        return button;
      });
      const title = gettext("Team %(letter)s", { letter });
      const list = element("ul", { class: "scoreboard", "aria-label": title });
      const heading = element("h3", { class: "eyebrow" }, title);
      byId("teams").append(element("div", { class: "team-column" }, heading, list, inPanel));
      byId("next-steps").append(besideResult);
      return { inPanel, besideResult, list: new Scoreboard(list, (n) => owner.askToRemove(n)) };
    });
    byId("seats").hidden = true;
  }

  show() {
    const state = this.#state;
    const entries = (state.waiting ? seatEntries(state) : []).map((entry) => ({
      ...entry,
      shownTeam: undefined,
      removable: state.mayRemove(entry.name),
    }));
    for (const [team, { inPanel, besideResult, list }] of this.#teams.entries()) {
      list.show(entries.filter((entry) => entry.team === team));
      inPanel.hidden = state.seatIn(team) === undefined;
      besideResult.hidden = inPanel.hidden || state.waiting;
    }
    byId("uneven").hidden = !state.uneven;
  }
}
