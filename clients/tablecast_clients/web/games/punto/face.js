import { button, panel } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { ruleList, timeoutRule } from "../pieces.js";
import { board, cardName, colourMark, extent, LIMIT, tile } from "./board.js";
import { LAST_ROUND, recap, stuck, verdict } from "./result.js";

/** @typedef {import("../../app/room-view.js").RoomView} RoomView */
/** @typedef {import("./result.js").Result} Result */

const RECAP_SECONDS = 4;
const EMPTY = { x: 0, y: 0, rows: [] };

/** @param {RoomView} view */
function heading(view) {
  const card = view.topic("card");
  const round = view.topic("round");
  const { width, height } = extent(view.topic("board") ?? EMPTY);
  const label = card && `${card.color}${card.value}`;
  return h(
    "div.punto-head",
    null,
    h(
      "div.turned",
      { "data-spot": "turned" },
      label && tile(label, { key: card.index, "aria-label": `Turned up: ${cardName(label)}` }),
    ),
    h(
      "p.grow",
      null,
      h("strong", null, view.turn === view.me ? "Your card" : `${view.nameOf(view.turn)}'s card`),
      h("small", null, `${view.topic("deck") ?? 0} to come`),
    ),
    h(
      "p.terms",
      null,
      h("strong", null, `Round ${round?.number} · ${round?.line} in a row`),
      h(
        "small",
        null,
        round?.neutral && [colourMark(round.neutral), " neutral · "],
        `${width ? `${width} × ${height} of` : "Up to"} ${LIMIT} × ${LIMIT}`,
      ),
    ),
  );
}

/** @type {import("../index.js").Face} */
export const punto = {
  style: "punto",
  blurb: "Line up your colour, and cover theirs.",
  art: () => ["B3", "R7", "Y5", "G9"].map((label) => tile(label)),

  rules: ({ turnSeconds }) => [
    ruleList(
      "Turn up your top card. Lay it beside any card, a corner will do, or on top of a card with fewer dots.",
      "All the cards must fit in a square of 6 × 6. A wall shows where the table has reached that size.",
      "A straight line of one of your colours wins the round: five cards with two players, four with more. It may run across, down or diagonally.",
      "If the player in turn has no card left, or no place for it, the lines that are one card short are counted. Whoever has the most wins the round.",
      "Between players with equally many, the line with the fewest dots wins, and then the next. If they are still level, or there are no lines, the round is drawn.",
      "Two players have two colours each. With three, the fourth colour is neutral and never wins.",
      `The first to win two rounds wins the game. Round ${LAST_ROUND} is the last in any case, and then the most rounds won decide.`,
      timeoutRule(turnSeconds, "plays your card at random"),
    ),
    h("p.quiet", null, "Punto is a game by Bernhard Weber. Keys: the arrows choose a cell, and Enter plays there."),
  ],

  felt(view) {
    /** @type {Result | null} */
    const result = view.topic("result");
    // A game that was claimed ends in the middle of a round, and keeps that round's board.
    const decidedGame = result?.round === view.topic("round")?.number;
    if (result && (decidedGame || view.recap(RECAP_SECONDS))) return recap(view, result);
    const last = view.lastEvent(({ type }) => type === "played" || type === "round_began");
    return [
      view.playing && heading(view),
      board(view.topic("board") ?? EMPTY, {
        play: (x, y) => view.move("PLAY", { x, y }),
        last: last && { x: last.x, y: last.y },
        live: true,
      }),
    ];
  },

  below(view) {
    /** @type {Result | null} */
    const result = view.topic("result");
    return (
      view.playing &&
      result &&
      !view.recap(RECAP_SECONDS) &&
      h("div.last-round", null, panel("Last round", recap(view, result)))
    );
  },

  prompt(view) {
    const proceed = view.recap(RECAP_SECONDS);
    if (proceed) return { control: view.attending && button(proceed, "Next round") };
    return { hint: view.status === "TURN" ? "Choose a marked cell." : undefined };
  },

  seatNote: (view, playerID) => view.topic("round")?.colors[playerID]?.map(colourMark),

  describe(event, view) {
    const { type, playerID, card, round, winner, reason, count } = event;
    switch (type) {
      case "played":
        return `${view.who(playerID)} played ${cardName(card.color + card.value)}.`;
      case "round_ended":
        return (count ? `${stuck(view, count)}. ` : "") + verdict(view, { round, winner, reason, count });
      default:
        return undefined;
    }
  },
};
