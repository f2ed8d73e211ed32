// Why a round of Punto ended as it did.

import { named } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { counted, listed } from "../../ui/words.js";
import { board, cardName, colourMark } from "./board.js";

/** @typedef {import("../../app/room-view.js").RoomView} RoomView */
/** @typedef {import("./board.js").Line} Line */
/** @typedef {{stuck: string, card: string | null, decidedBy: string | null, lines: Record<string, Line[]>}} Count */
/** @typedef {{round: number, winner: string | null, reason: string, count?: Count}} Verdict */
/** @typedef {Verdict & {cells: number[][], board: PuntoBoard}} Result */

export const LAST_ROUND = 10;

/** @type {Record<string, string>} */
const WINS = {
  line: "with a line",
  lines: "with the most lines",
  sum: "with the fewest dots",
  count: "on the count of lines", // a game from an earlier release says no more
};

/** @param {RoomView} view @param {Verdict} result */
export function verdict(view, { round, winner, reason, count }) {
  if (winner) return `${view.who(winner)} won round ${round} ${WINS[count?.decidedBy ?? reason]}.`;
  if (!count) return `Nobody won round ${round}.`;
  const level = Object.values(count.lines).some((lines) => lines.length);
  return `Nobody won round ${round}: ${level ? "the best lines were level" : "no line was long enough"}.`;
}

/** @param {RoomView} view @param {Count} count */
export const stuck = (view, { stuck, card }) =>
  `${view.who(stuck)} had ${card ? `no place for ${cardName(card)}` : "no cards left"}`;

/** @param {Line[]} lines */
const tally = (lines) =>
  lines.length ? `${counted(lines.length, "line")}: ${listed(lines.map(({ sum }) => String(sum)))} dots` : "no lines";

/** @param {RoomView} view @param {Count} count @param {string | null} winner */
function countOfLines(view, count, winner) {
  const { line, colors } = view.topic("round");
  return [
    h("p", null, `${stuck(view, count)}, so lines of ${line - 1} were counted.`),
    h(
      "ul.tallies",
      null,
      Object.entries(count.lines).map(([playerID, lines]) =>
        h(
          "li",
          { class: { won: playerID === winner } },
          h("span", null, colors[playerID]?.map(colourMark)),
          named(view.nameOf(playerID)),
          h("span", null, tally(lines)),
        ),
      ),
    ),
  ];
}

/** The verdict with its reasons, and the board as the round ended. @param {RoomView} view @param {Result} result */
export const recap = (view, result) => [
  h(
    "div.punto-verdict",
    null,
    h("p.banner", null, verdict(view, result)),
    result.count && countOfLines(view, result.count, result.winner),
    result.round === LAST_ROUND && h("p", null, `Round ${LAST_ROUND} is the last, so the most rounds won decide the game.`),
  ),
  board(result.board, { winning: result.cells, lines: Object.values(result.count?.lines ?? {}).flat() }),
];
