// The controls with which a room's owner adds bots, removes bots and people, holds the start and
// locks the room.

import { byId, dialog, setText } from "../shared/dom.js";
import { Scoreboard } from "../shared/scoreboard.js";
import { messageText, ngettext } from "../shared/text.js";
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
  #watchers = new Scoreboard(byId("watcher-list"), (name) => this.askToRemove(name));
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
    for (const button of document.querySelectorAll("[data-switch]")) {
      const type = button.getAttribute("data-switch");
      button.addEventListener("click", () => send({ type, on: button.ariaPressed !== "true" }));
    }
    byId("remove").addEventListener("click", () =>
      send({ type: "remove", name: this.#nameToRemove }),
    );
    this.#seating.addEventListener("click", () => {
      this.#refusal.hidden = true;
    });
  }

  /** Updates the seats in the waiting panel, which everybody sees, and the owner's dialog. */
  show() {
    const state = this.#state;
    const { room } = state;
    const entries = seatEntries(state).map((entry) => ({
      ...entry,
      removable: state.mayRemove(entry.name),
    }));
    this.#inPanel.show(state.waiting ? entries : []);
    this.#inDialog.show(state.isOwner ? entries : []);
    byId("seating-fixed").hidden = !state.running || state.game.dropIn;
    for (const button of document.querySelectorAll("[data-switch]")) {
      const on = button.getAttribute("data-switch") === "hold" ? room.held : room.locked;
      button.ariaPressed = String(on);
    }
    const watchers = (state.isOwner ? room.watchers : []).map((name, seat) => {
      const own = name === state.name;
      return { seat, name, colour: "transparent", own, removable: !own };
    });
    this.#watchers.show(watchers);
    const unnamed = room.spectators - room.watchers.length;
    byId("watchers").hidden = room.spectators === 0;
    byId("unnamed-watchers").hidden = unnamed <= 0;
    setText(
      byId("unnamed-watchers"),
      ngettext("%(count)s page with no name", "%(count)s pages with no name", unnamed),
    );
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
