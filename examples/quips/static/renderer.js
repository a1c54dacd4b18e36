// Draws Quips on a player's phone, and on the big screen that the whole room watches.

import { element, isMuted, playerText, renderer, toggleMute } from "/static/client/kit.js";
import { fitted, wall } from "./wall.js";

/** @import { KitStage, TurnFrame } from "/static/client/types.js" */

/**
 * @typedef {object} View
 * @property {"write" | "vote" | "reveal" | "over"} phase
 * @property {number} round
 * @property {string} prompt
 * @property {string[]} ballot
 * @property {[seat: number, text: string, votes: number][]} answers
 * @property {[seat: number, cheer: string][]} cheers
 * @property {number[]} scores
 */
/** @typedef {TurnFrame<View, { answer: string | null, vote: number | null }>} Frame */

const CHEERS = { "😂": "Laugh", "👏": "Applaud", "😮": "Gasp" };
const PHASES = {
  write: { title: "Write", draw: writing },
  vote: { title: "Vote", draw: voting },
  reveal: { title: "The votes are in", draw: revealing },
  over: { title: "The last votes", draw: revealing },
};

export const mount = renderer((anyFrame, stage) => {
  const frame = /** @type {Frame} */ (anyFrame);
  const { phase, round, prompt } = frame.view;
  const { title, draw } = PHASES[phase];
  const heading = element(
    "header",
    { class: "prompt", "data-key": `prompt ${round}` },
    element("p", {}, `Round ${round} of ${stage.options.rounds} · ${title}`),
    element("h2", { "aria-live": "polite" }, prompt),
  );
  const attributes = { class: "quips", "data-phase": phase, "data-whole-screen": "" };
  return element("div", attributes, heading, ...draw(frame, stage));
});

/**
 * @param {Frame} frame
 * @param {KitStage} stage
 */
function writing({ view, offers, secret, waiting_on }, stage) {
  if (offers?.length) {
    const hint = `Up to ${offers[0].limit} characters`;
    const field = { "aria-label": "Your answer", placeholder: hint, enterkeyhint: "send" };
    const form = element(
      "form",
      { "data-offer": "say" },
      element("input", { ...field, autofocus: "" }),
      element("button", { class: "button primary" }, "Send"),
    );
    return [form];
  }
  const writers = view.scores.map((_, seat) => {
    const done = !waiting_on.includes(seat);
    const mark = { role: "img", "aria-label": done ? "is done" : "is writing" };
    const state = element("span", mark, done ? "✓" : "…");
    return element("li", { class: done ? "done" : "" }, name(stage, seat), state);
  });
  return [
    secret?.answer
      ? element("p", { class: "own-answer" }, playerText(stage, secret.answer, stage.seat))
      : element("p", { class: "hint" }, "Everybody is writing an answer."),
    element("ul", { class: "writers", tabindex: "0", "aria-label": "Players" }, ...writers),
  ];
}

/**
 * The ballot names no authors, and hiding only a muted player's answer would give its author away.
 * A reader who has muted somebody therefore chooses, in each round, whether to see the ballot.
 * @param {Frame} frame
 * @param {KitStage} stage
 */
function voting({ view, secret, legal }, stage) {
  if (stage.local.uncovered !== view.round && view.scores.some((_, seat) => isMuted(stage, seat))) {
    const uncover = () => {
      stage.local.uncovered = view.round;
    };
    return [
      element("p", { class: "hint" }, "One of these answers may be by somebody you have muted."),
      element("button", { class: "button", onclick: uncover }, "Show the answers"),
    ];
  }
  const answers = view.ballot.map((text, number) => {
    const words = fitted(playerText(stage, text, null));
    if (!secret) return element("div", { class: "answer" }, words);
    const chosen = String(secret.vote === number);
    const vote = { class: "answer", "data-action": `vote:${number}`, "aria-pressed": chosen };
    const own = text === secret.answer ? element("small", {}, "yours") : "";
    return element("button", vote, words, own);
  });
  const voted = secret && !legal?.length;
  const hint = voted ? "Your vote is in." : "Which is the best answer?";
  return [
    stage.bigScreen ? "" : element("p", { class: "hint" }, hint),
    wall(stage, "ballot", answers),
  ];
}

/**
 * @param {Frame} frame
 * @param {KitStage} stage
 */
function revealing({ view, optional = [] }, stage) {
  const best = Math.max(1, ...view.answers.map(([, , votes]) => votes));
  const cheers = new Map(view.cheers);
  const ranked = [...view.answers].sort((a, b) => b[2] - a[2]);
  // At the end the big screen also shows the standings, which leave space for only a few answers.
  const shown = stage.bigScreen && view.phase === "over" ? ranked.slice(0, 4) : ranked;
  const answers = shown.map(([seat, text, votes]) => {
    const cheer = cheers.get(seat) ?? "";
    const footer = element(
      "p",
      { class: "byline" },
      name(stage, seat),
      element("span", { class: "cheer", "data-key": cheer }, cheer),
      votes ? element("b", { class: "points" }, `+${100 * votes}`) : "",
      stage.bigScreen ? element("span", { class: "total" }, view.scores[seat]) : "",
      stage.bigScreen || seat === stage.seat ? "" : muteButton(stage, seat),
    );
    const classes = votes === best ? "answer signed best" : "answer signed";
    const words = fitted(playerText(stage, text, seat));
    return element("div", { class: classes }, words, footer);
  });
  const buttons = Object.entries(CHEERS)
    .filter(([cheer]) => optional.includes(`cheer:${cheer}`))
    .map(([cheer, label]) =>
      element(
        "button",
        { class: "button", "data-action": `cheer:${cheer}`, "aria-label": label },
        cheer,
      ),
    );
  return [
    answers.length
      ? wall(stage, "results", answers)
      : element("p", { class: "hint" }, "Nobody answered."),
    buttons.length ? element("div", { class: "buttons cheers" }, ...buttons) : "",
  ];
}

/**
 * @param {KitStage} stage
 * @param {number} seat
 */
function name(stage, seat) {
  const player = stage.player(seat);
  return element("bdi", { class: "author", style: `--colour: ${player.colour}` }, player.name);
}

/**
 * @param {KitStage} stage
 * @param {number} seat
 */
function muteButton(stage, seat) {
  const verb = isMuted(stage, seat) ? "Unmute" : "Mute";
  const label = `${verb} ${stage.player(seat).name}`;
  const onclick = () => toggleMute(stage, seat);
  return element("button", { class: "mute", "aria-label": label, onclick }, verb);
}
