// The list of moves, with the button that copies their transcript.

import { copy, element } from "/static/client/shared/dom.js";
import { gettext, pgettext } from "/static/client/shared/text.js";

/** @import { Stage } from "/static/client/types.js" */
/** @import { View } from "./types.js" */

export class MoveList {
  #stage;
  #list = element("ol", { tabindex: "0", "aria-label": gettext("Moves") });
  #copy = element("button", {
    class: "button quiet",
    "aria-label": gettext("Copy the transcript"),
    title: gettext("Copy the transcript"),
  });
  /** @type {string | null} */
  #transcript = null;
  #listed = "";

  /**
   * @param {Stage} stage
   * @param {AbortSignal} signal
   */
  constructor(stage, signal) {
    this.#stage = stage;
    const resized = new ResizeObserver(() => this.#showLatest());
    resized.observe(this.#list);
    signal.addEventListener("abort", () => resized.disconnect());
    this.#copy.addEventListener("click", () => this.#copyTranscript());
    this.element = element(
      "div",
      { class: "reversi-moves" },
      this.#list,
      element("p", { class: "eyebrow", "aria-hidden": "true" }, gettext("Moves")),
      element("div", { class: "reversi-tools" }, this.#copy),
    );
  }

  /** @param {View} view */
  show(view) {
    if (view.transcript === this.#listed) return;
    this.#listed = view.transcript;
    this.#list.replaceChildren(...rounds(view));
    this.#showLatest();
  }

  /** @param {string} transcript what to copy; in a replay, this is the whole match */
  setTranscript(transcript) {
    if (transcript === this.#transcript) return;
    this.#transcript = transcript;
    this.#copy.classList.remove("done");
    this.#copy.hidden = !transcript;
  }

  #showLatest() {
    this.#list.scrollTo(this.#list.scrollWidth, this.#list.scrollHeight);
  }

  #copyTranscript() {
    const copied = copy(this.#transcript ?? "", this.#copy);
    this.#copy.classList.toggle("done", copied);
    this.#stage.tell(
      copied
        ? gettext("The transcript is copied.")
        : gettext("The browser would not copy the transcript."),
    );
  }
}

/**
 * Makes a list item for each of black's moves and white's reply. A pass is listed like a move, so
 * that each colour stays in its column.
 * @param {View} view
 */
function rounds({ transcript, passes }) {
  const squares = transcript.match(/../g) ?? [];
  const turns = squares.flatMap((square, index) => {
    const latest = index === squares.length - 1;
    const move = element("span", latest ? { "aria-current": "step" } : {}, square);
    if (!passes.includes(index + 1)) return [move];
    return [move, element("span", { class: "muted" }, pgettext("a turn with no move", "pass"))];
  });
  const number = () => element("small", { "aria-hidden": "true" }); // The style sheet fills it.
  return turns.flatMap((black, index) =>
    index % 2 ? [] : [element("li", {}, number(), black, " ", turns[index + 1] ?? "")],
  );
}
