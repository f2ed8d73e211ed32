// Threes with real cards: the page keeps the score.

import { session } from "../../app/session.js";
import { reopen } from "../../screens/entering.js";
import { undoButton } from "../../screens/undo.js";
import { button, named } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { counted } from "../../ui/words.js";
import { wildCard } from "./cards.js";
import { change, describe } from "./changes.js";
import { rowOf } from "./dialog.js";
import { openEntry } from "./entry.js";
import { newcomers } from "./newcomers.js";
import { reason } from "./notes.js";
import { race } from "./race.js";
import { leave, playerControls } from "./rows.js";
import { commonRules, houseRules } from "./rules.js";
import { openNewRoom, remember, settings } from "./setup.js";
import { scoreSheet } from "./sheet.js";
import { thisRound } from "./this-round.js";

/** @type {import("../index.js").Face} */
export const scorekeeper = {
  style: "scorekeeper",
  blurb: "Play with real cards, and keep the score on your phones.",
  art: () => [
    h(
      "span.notepad",
      null,
      ["12", "0", "30", "0", "7", "4", "12", "7", "34"].map((points) => h("span", null, points)),
    ),
    wildCard(7),
  ],
  rules: (options) => [
    commonRules(
      houseRules(options),
      "Someone who misses a round gets its highest points, until their own are entered.",
      "Someone who stops playing comes last, unless they come back.",
      "If you finish early, the last round counts only if everyone has points in it.",
    ),
    h(
      "p.quiet",
      null,
      "Any player can enter, correct or clear anyone's points, and Undo takes back the last change. Under Players you can add a latecomer, rename a guest, or say that someone has gone home.",
    ),
  ],

  felt(view) {
    /** @type {ThreesRound | null} */
    const round = view.topic("round");
    if (!round) return null;
    if (!view.playing) return h("p.banner", null, `The game ended in round ${round.number}`);
    /** @param {string} term @param {import("../../ui/dom.js").Child} value */
    const fact = (term, value) => h("div", null, h("dt", null, term), h("dd", null, value));
    return h(
      "div.round-call",
      { key: round.number },
      wildCard(round.wild),
      h(
        "dl",
        null,
        fact("Round", [round.number, h("small", null, ` of ${houseRules(view.room.options).rounds}`)]),
        fact("Cut", [round.cut, h("small", null, " cards")]),
        fact(`Dealer, ${counted(round.cards, "card")} each`, named(view.nameOf(round.dealer))),
      ),
    );
  },

  below(view) {
    const round = view.topic("round");
    const rules = houseRules(view.room.options);
    // A room that waits for the next game still shows the last sheet, which must be reopened to be changed.
    const closed = session.topics.json(`rooms/${view.room.code}`)?.status === "waiting";
    const { gameID } = view.room;
    /** @type {import("./sheet.js").Edit} */
    const edit = (row, number) => openEntry(view, row, number);
    if (!closed) remember(view);
    return [
      newcomers(view),
      closed
        ? gameID && button(() => reopen(gameID), icon("pencil"), "Correct the sheet")
        : !view.playing && undoButton(view),
      h(
        "div.records",
        null,
        view.playing && round && thisRound(view, round.number),
        scoreSheet(view.scoreboard, rules, view.me && !closed ? edit : undefined),
        race(view.scoreboard, rules),
      ),
    ];
  },

  summaryNote(view, playerID) {
    const row = rowOf(view, playerID);
    const why = row && reason(row);
    return why && `${why[0].toUpperCase()}${why.slice(1)}.`;
  },

  undoLabel: (undo, view) => `Undo ${change(undo, view)}`,
  describe,
  leave,
  openNewRoom: (info) => openNewRoom(info),
  playerControls,
  settings,
};
