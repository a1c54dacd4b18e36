// Draw offers and requests for takebacks: their buttons, the question that is open, and their lines
// in the feed.

import { repeats } from "../double-tap.js";
import { byId, dialog, setText } from "../shared/dom.js";
import { gettext } from "../shared/text.js";

/** @import { ProposalKind, ProposalState, Room } from "../types.js" */
/** @import { RoomState } from "./state.js" */

/** @type {ProposalKind[]} */
const KINDS = ["takeback", "draw"];

export class Proposals {
  #state;
  #send;
  #confirmation = dialog("draw-confirmation");
  /** The last click on one of these buttons. @type {MouseEvent | null} */
  #lastClick = null;

  /**
   * @param {RoomState} state
   * @param {(message: object) => void} send
   */
  constructor(state, send) {
    this.#state = state;
    this.#send = send;
    addEventListener("click", (click) => this.#dropSecondTap(click), { capture: true });
    // A button that is greyed out still sends its request, so that the refusal can say why.
    this.#onClick("propose-takeback", () => this.#request("offer", "takeback"));
    this.#onClick("propose-draw", () => {
      if (this.#mayOffer("draw")) this.#confirmation.showModal();
      else this.#request("offer", "draw");
    });
    this.#onClick("confirm-draw", () => this.#request("offer", "draw"));
    this.#onClick("accept-proposal", () => this.#request("accept", this.#open?.kind));
    this.#onClick("decline-proposal", () => this.#request("decline", this.#open?.kind));
  }

  show() {
    const { active, room } = this.#state;
    const kinds = active ? KINDS.filter((kind) => room.proposals[kind]) : [];
    byId("propose").hidden = !kinds.length;
    for (const kind of KINDS) {
      byId(`propose-${kind}`).hidden = !kinds.includes(kind);
      byId(`propose-${kind}`).setAttribute("aria-disabled", String(!this.#mayOffer(kind)));
    }
    if (!this.#mayOffer("draw")) this.#confirmation.close();

    const open = this.#open;
    byId("proposal").hidden = !open;
    byId("propose").classList.toggle("has-proposal", Boolean(open));
    if (!open) return;
    byId("proposal").classList.toggle("own", open.own);
    byId("accept-proposal").hidden = open.own;
    setText(byId("decline-proposal"), open.own ? gettext("Withdraw") : gettext("Decline"));
    // These name nobody, as a long name would leave a phone no space for the rest.
    const [own, rivals] =
      open.kind === "draw"
        ? [gettext("You offered a draw."), gettext("Your rival offers a draw.")]
        : [gettext("You asked for a takeback."), gettext("Your rival asks for a takeback.")];
    setText(byId("proposal-text"), open.own ? own : rivals);
  }

  /**
   * Yields a sentence for each proposal that has been made or has failed, and whether it asks the
   * user for an answer.
   * @param {Room} before
   */
  *changes(before) {
    const { room, active, match } = this.#state;
    for (const kind of KINDS) {
      const [was, now] = [before.proposals[kind], room.proposals[kind]];
      if (!now?.state || now.seat === null) continue;
      if (now.state === was?.state && now.seat === was.seat) continue;
      const asks = active && now.state === "open" && now.seat !== match.seat;
      const [name, rival] = [now.seat, 1 - now.seat].map((seat) => match.player(seat).name);
      yield { sentence: sentences(name, rival)[kind][now.state], asks };
    }
  }

  /** The proposal to show to a player. The rival's comes before their own. */
  get #open() {
    const { active, room, match } = this.#state;
    const open = KINDS.filter((kind) => active && room.proposals[kind]?.state === "open");
    const all = open.map((kind) => ({ kind, own: room.proposals[kind]?.seat === match.seat }));
    return all.find(({ own }) => !own) ?? all.at(0);
  }

  /** @param {ProposalKind} kind */
  #mayOffer(kind) {
    const { active, room, match } = this.#state;
    return active && room.proposals[kind]?.may_offer.some((seat) => seat === match.seat);
  }

  /**
   * @param {string} id
   * @param {() => void} listener
   */
  #onClick(id, listener) {
    byId(id).addEventListener("click", (click) => {
      this.#lastClick = click;
      listener();
    });
  }

  /**
   * Between two taps, a square of the board or a link that leaves the room may take a button's place.
   * @param {MouseEvent} click
   */
  #dropSecondTap(click) {
    if (!this.#lastClick || !repeats(click, this.#lastClick)) return;
    click.preventDefault();
    click.stopImmediatePropagation();
  }

  /**
   * @param {"offer" | "accept" | "decline"} type
   * @param {ProposalKind | undefined} kind
   */
  #request(type, kind) {
    const { frame } = this.#state.match;
    if (!kind || !frame || !("turn" in frame)) return;
    this.#send({ type, kind, turn: frame.turn, match: frame.match });
  }
}

/**
 * @param {string} name the player who made the proposal
 * @param {string} rival
 * @returns {Record<ProposalKind, Record<ProposalState, string>>}
 */
function sentences(name, rival) {
  return {
    draw: {
      open: gettext("%(name)s offers a draw.", { name }),
      declined: gettext("%(name)s declined the draw.", { name: rival }),
      withdrawn: gettext("%(name)s withdrew the draw offer.", { name }),
      lapsed: gettext("%(name)s plays on, so the draw offer is off.", { name: rival }),
    },
    takeback: {
      open: gettext("%(name)s asks for a takeback.", { name }),
      declined: gettext("%(name)s declined the takeback.", { name: rival }),
      withdrawn: gettext("%(name)s no longer asks for a takeback.", { name }),
      lapsed: gettext("Play went on, so the takeback is off."),
    },
  };
}
