import { button, panel } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { counted } from "../../ui/words.js";
import { ruleList } from "../pieces.js";
import { board, cardName, colourMark, extent, LIMIT, tile } from "./board.js";

/** @typedef {import("../../app/room-view.js").RoomView} RoomView */
/** @typedef {{round: number, winner: string | null, reason: string, cells: number[][], board: PuntoBoard}} Result */

const RECAP_SECONDS = 4;
const EMPTY = { x: 0, y: 0, rows: [] };

/** @param {RoomView} view @param {{round: number, winner: string | null, reason: string}} result */
function verdict(view, { round, winner, reason }) {
  if (!winner) return `Nobody won round ${round}.`;
  return `${view.who(winner)} won round ${round} ${reason === "line" ? "with a line" : "on the count of lines"}.`;
}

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
      h("small", null, `${counted(view.topic("deck") ?? 0, "card")} to come`),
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

  rules: () => [
    ruleList(
      "Turn up your top card. Lay it beside any card, a corner will do, or on top of a card with fewer dots.",
      "All the cards must fit in a square of 6 × 6. A wall shows where the table has reached that size.",
      "A straight line of one of your colours wins the round: five cards with two players, four with more. It may run across, down or diagonally.",
      "If the player in turn cannot play, whoever has the most lines that are one card short takes the round. Between equals, the line with the fewest dots wins.",
      "Two players have two colours each. With three, the fourth colour is neutral and never wins.",
      "The first to win two rounds wins the game.",
    ),
    h("p.quiet", null, "Punto is a game by Bernhard Weber. Keys: the arrows choose a cell, and Enter plays there."),
  ],

  felt(view) {
    /** @type {Result | null} */
    const result = view.topic("result");
    const ended = result && (view.room.status === "finished" || view.recap(RECAP_SECONDS));
    if (ended) {
      return [
        h("div.punto-head", null, h("p.banner", null, verdict(view, result))),
        board(result.board, { line: result.cells }),
      ];
    }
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
      h(
        "div.last-round",
        null,
        panel("Last round", h("p", null, verdict(view, result)), board(result.board, { line: result.cells })),
      )
    );
  },

  prompt(view) {
    const proceed = view.recap(RECAP_SECONDS);
    if (proceed) return { control: view.attending && button(proceed, "Next round") };
    return { hint: view.status === "TURN" ? "Choose a marked cell." : undefined };
  },

  seatNote: (view, playerID) => view.topic("round")?.colors[playerID]?.map(colourMark),

  describe(event, view) {
    if (event.type === "played")
      return `${view.who(event.playerID)} played ${cardName(event.card.color + event.card.value)}.`;
    if (event.type === "round_ended")
      return verdict(view, { round: event.round, winner: event.winner, reason: event.reason });
    return undefined;
  },
};
