// What a room's owner does: adds bots, and removes bots and people.

import { dialog } from "../shared/dialogs.js";
import { byId, setText } from "../shared/dom.js";
import { Scoreboard } from "../shared/scoreboard.js";
import { waitingLines } from "./scoreboard-entries.js";

/** @import { Refusal, Send } from "../types.js" */
/** @import { Visit } from "./state.js" */

export class Owner {
  #visit;
  #send;
  #seating = dialog("seating");
  #refusal = byId("seating-refusal");
  #inPanel = new Scoreboard(byId("seats"), (name) => this.askToRemove(name));
  #inDialog = new Scoreboard(byId("seating-list"), (name) => this.askToRemove(name));
  /** Whom the question is about. */
  #unwanted = "";

  /**
   * @param {Visit} visit
   * @param {Send} send
   */
  constructor(visit, send) {
    this.#visit = visit;
    this.#send = send;
    for (const button of document.querySelectorAll(".add-bot button")) {
      const level = button.getAttribute("value");
      button.addEventListener("click", () => send({ type: "add_bot", level }));
    }
    byId("remove").addEventListener("click", () => send({ type: "remove", name: this.#unwanted }));
    this.#seating.addEventListener("click", () => {
      this.#refusal.hidden = true;
    });
  }

  /** Both lists of seats. Others see the panel's too, without its buttons. */
  showSeats() {
    const visit = this.#visit;
    const lines = waitingLines(visit).map((line) => ({
      ...line,
      removable: visit.mayRemove(line.name),
    }));
    this.#inPanel.show(visit.room.phase === "waiting" ? lines : []);
    this.#inDialog.show(visit.owns ? lines : []);
    byId("seating-fixed").hidden = !visit.running || visit.game.dropIn;
  }

  /**
   * A bot can be added again, so it goes without a question.
   * @param {string} name
   */
  askToRemove(name) {
    const bot = this.#visit.room.seats.find((seat) => seat.bot && seat.name === name);
    if (bot) {
      this.#send({ type: "remove_bot", seat: bot.seat });
      return;
    }
    this.#unwanted = name;
    setText(byId("removal-name"), name);
    dialog("removal").showModal();
  }

  /**
   * @param {Refusal} refusal
   * @returns whether it is shown here, as the dialog would hide a toast
   */
  refused({ message }) {
    if (!this.#seating.open) return false;
    this.#refusal.hidden = false;
    setText(this.#refusal, message);
    return true;
  }
}
