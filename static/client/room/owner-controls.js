// The controls with which a room's owner adds bots, and removes bots and people.

import { byId, dialog, setText } from "../shared/dom.js";
import { Scoreboard } from "../shared/scoreboard.js";
import { messageText } from "../shared/text.js";
import { seatEntries } from "./scoreboard-entries.js";

/** @import { ErrorMessage, Send } from "../types.js" */
/** @import { RoomState } from "./state.js" */

export class OwnerControls {
  #state;
  #send;
  #seating = dialog("seating");
  #refusal = byId("seating-refusal");
  #inPanel = new Scoreboard(byId("seats"), (name) => this.askToRemove(name));
  #inDialog = new Scoreboard(byId("seating-list"), (name) => this.askToRemove(name));
  /** The name of the person whom the confirmation dialog asks about. */
  #nameToRemove = "";

  /**
   * @param {RoomState} state
   * @param {Send} send
   */
  constructor(state, send) {
    this.#state = state;
    this.#send = send;
    for (const button of document.querySelectorAll(".add-bot button")) {
      const level = button.getAttribute("value");
      button.addEventListener("click", () => send({ type: "add_bot", level }));
    }
    byId("remove").addEventListener("click", () =>
      send({ type: "remove", name: this.#nameToRemove }),
    );
    this.#seating.addEventListener("click", () => {
      this.#refusal.hidden = true;
    });
  }

  /** Updates the seats in the waiting panel, which everybody sees, and in the owner's dialog. */
  showSeats() {
    const state = this.#state;
    const entries = seatEntries(state).map((entry) => ({
      ...entry,
      removable: state.mayRemove(entry.name),
    }));
    this.#inPanel.show(state.room.phase === "waiting" ? entries : []);
    this.#inDialog.show(state.isOwner ? entries : []);
    byId("seating-fixed").hidden = !state.running || state.game.dropIn;
  }

  /**
   * Removes a bot at once, since it can be added again. Removing a person needs confirmation.
   * @param {string} name
   */
  askToRemove(name) {
    const bot = this.#state.room.seats.find((seat) => seat.bot && seat.name === name);
    if (bot) {
      this.#send({ type: "remove_bot", seat: bot.seat });
      return;
    }
    this.#nameToRemove = name;
    setText(byId("removal-name"), name);
    dialog("removal").showModal();
  }

  /**
   * @param {ErrorMessage} error
   * @returns whether the error was shown in the open dialog, which would cover a toast
   */
  showError(error) {
    if (!this.#seating.open) return false;
    this.#refusal.hidden = false;
    setText(this.#refusal, messageText(error));
    return true;
  }
}
