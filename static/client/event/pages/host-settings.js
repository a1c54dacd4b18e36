// The switches and fields with which a host changes a running event.

import { byId, dialog, setText } from "../../shared/dom.js";
import { gettext } from "../../shared/text.js";
import { setup } from "./feed.js";

/** @import { EventFeed } from "./feed.js" */
/** @import { EventSummary } from "../types.js" */

const CONFIRMATION_MS = 2000;

const switches = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-setting]")]);
const fields = {
  wait: /** @type {HTMLInputElement} */ (byId("wait")),
  title: /** @type {HTMLInputElement} */ (byId("new-title")),
};

export class Settings {
  /** @param {EventFeed} feed */
  constructor(feed) {
    for (const button of switches) {
      button.addEventListener("click", () => {
        feed.act(button, "settings", { [button.dataset.setting ?? ""]: !isOn(button) });
      });
    }
    const [plays, leave] = [byId("plays"), byId("confirm-leave")];
    plays.addEventListener("click", () => {
      if (isOn(plays)) dialog("leaving").showModal();
      else feed.act(plays, "join");
    });
    leave.addEventListener("click", () => feed.act(leave, "leave"));

    for (const [name, field] of Object.entries(fields)) {
      const form = /** @type {HTMLFormElement} */ (field.form);
      const button = /** @type {HTMLElement} */ (form.querySelector("button"));
      form.addEventListener("submit", async (event) => {
        event.preventDefault();
        const sent = field.value;
        const value = field.type === "number" ? field.valueAsNumber : sent;
        if ((await feed.act(form, "settings", { [name]: value })) !== "done") return;
        field.defaultValue = sent;
        if (field.value === sent) form.reset();
        setText(button, gettext("Saved"));
        setTimeout(() => setText(button, gettext("Save")), CONFIRMATION_MS);
      });
    }
  }

  /** @param {EventSummary} event */
  show(event) {
    byId("settings").hidden = false;
    for (const part of document.querySelectorAll("[data-until-finished]")) {
      part.toggleAttribute("hidden", event.state === "finished");
    }
    for (const button of switches) {
      const setting = /** @type {"locked" | "chat" | "listed"} */ (button.dataset.setting);
      button.setAttribute("aria-checked", `${event[setting]}`);
    }
    const own = event.standings.find(({ name }) => name === setup.user);
    byId("plays").setAttribute("aria-checked", `${own?.status === "active"}`);
    // A browser shows a new default only in a field in which nothing has been typed.
    fields.wait.defaultValue = `${event.wait}`;
    fields.title.defaultValue = event.title;
  }
}

/** @param {Element} button */
function isOn(button) {
  return button.getAttribute("aria-checked") === "true";
}
