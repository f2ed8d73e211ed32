// What both forms of Threes share: the rules and the score sheet.

import { named, pressable, scroller, spoken, unspoken } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { ruleList } from "../pieces.js";
import { RANKS } from "./cards.js";

export const ROUNDS = 11;
export const CUT_BONUS = 20;

/** A round's wild rank, which is also its size of hand. @param {number} round */
export const wildOf = (round) => round + 2;

export const commonRules = () =>
  ruleList(
    "There are 11 rounds. The first deals three cards and threes are wild; the last deals thirteen and kings are wild.",
    "On your turn, draw from the deck or the discard pile, then discard a card.",
    "A meld is three or more cards of one rank, or a run of three or more in one suit. A wild card stands for any card. The ace is low.",
    "Meld your whole hand and you go out. The others each have one last turn.",
    "Cards left outside a meld count against you, from 1 for an ace to 13 for a king. The lowest total wins.",
    "A dealer who cuts exactly the cards that the deal needs takes 20 off their total.",
  );

/** @typedef {(row: ThreesScore, round: number) => void} Edit */

/** @param {ThreesScore[]} rows @param {Edit} [edit] */
export function scoreSheet(rows, edit) {
  const rounds = Array.from({ length: rows[0]?.rounds.length ?? 0 }, (_, place) => place + 1);

  /** @param {ThreesScore} row @param {number} round */
  function cell(row, round) {
    const points = row.rounds[round - 1];
    const cut = row.perfectCuts.includes(round);
    const content = [
      points ?? [unspoken("span", "·"), spoken("no points yet")],
      cut && h("small.cut", null, icon("scissors"), spoken("perfect cut"), `−${CUT_BONUS}`),
    ];
    return h(
      "td",
      { key: row.playerID, class: { out: points === 0 } },
      edit
        ? pressable("entry", () => edit(row, round), null, spoken(`${row.name}, round ${round}:`), content)
        : content,
    );
  }

  return h(
    "section.panel.sheet-panel",
    { class: { wide: rows.length > 5 } },
    h("h2", null, "Score sheet"),
    scroller(
      "Points by round",
      h(
        "table.score-sheet",
        null,
        h(
          "thead",
          null,
          h(
            "tr",
            null,
            h("th", { scope: "col" }, "Wild"),
            rows.map((row) => h("th", { scope: "col", class: { retired: row.retired } }, named(row.name))),
          ),
        ),
        h(
          "tbody",
          null,
          rounds.map((round) =>
            h(
              "tr",
              null,
              h("th", { scope: "row" }, spoken(`Round ${round}, wild `), RANKS[wildOf(round)]),
              rows.map((row) => cell(row, round)),
            ),
          ),
        ),
        h(
          "tfoot",
          null,
          h(
            "tr",
            null,
            h("th", { scope: "row" }, "Total"),
            rows.map((row) => h("td", null, row.score)),
          ),
        ),
      ),
    ),
    edit && h("p.quiet", null, "Tap a cell to correct it."),
  );
}
