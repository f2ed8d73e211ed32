// Threes with real cards: the page keeps the score.

import { session } from "../../app/session.js";
import { avatar, button, named, pressable, primaryButton, spoken } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { confirmFirst } from "../../ui/sheet.js";
import { counted, isolated, listed } from "../../ui/words.js";
import { wildCard } from "./cards.js";
import { commonRules, CUT_BONUS, ROUNDS, scoreSheet } from "./common.js";
import { openEntry } from "./entry.js";
import { race } from "./race.js";

/** @typedef {import("../../app/room-view.js").RoomView} RoomView */

/** An entry that the host has yet to confirm. @param {string} playerID @param {number} round */
const onItsWay = (playerID, round) =>
  session.outbox?.commands.some(
    ({ command, message }) => command === "RECORD" && message?.playerID === playerID && message.round === round,
  );

/** @param {RoomView} view @param {ThreesRound} round */
function thisRound(view, { number }) {
  const { code } = view.room;
  /** @type {ThreesScore[]} */
  const rows = view.scoreboard.filter((row) => !row.retired);
  const lowest = Math.min(...rows.map(({ score }) => score));
  const missing = rows.filter((row) => row.rounds[number - 1] === null).map(({ name }) => isolated(name));

  /** @param {ThreesScore} row */
  function line(row) {
    const points = row.rounds[number - 1];
    const leads = row.score === lowest && rows.some(({ score }) => score > lowest);
    const blank = view.me ? [icon("plus"), spoken("Enter points")] : "·";
    const content = [
      avatar(row, view.scoreboard.indexOf(row)),
      h(
        "span.grow",
        null,
        h("strong", null, named(row.name)),
        h("small", null, `Total ${row.score}`, leads && h("span.tag.ready", null, icon("crown"), "Leads")),
      ),
      h(
        "span.points",
        { class: { blank: points === null } },
        onItsWay(row.playerID, number) ? [h("span.spinner"), spoken("Saving")] : (points ?? blank),
      ),
    ];
    return h(
      "li",
      { key: row.playerID },
      view.me
        ? pressable("player-line", () => openEntry(code, row, number), null, content)
        : h("div.player-line", null, content),
    );
  }

  const next = () => session.send("NEXT_ROUND", { round: number }, { room: code });
  const finish = () =>
    confirmFirst("Finish the game now?", "The rounds for which everyone has points will count.", "Finish", () =>
      session.send("FINISH", undefined, { room: code }),
    );
  return h(
    "section.panel.this-round",
    null,
    h("h2", null, `Points for round ${number}`),
    h("ul", null, rows.map(line)),
    view.me && [
      h("p.quiet", { role: "status" }, missing.length ? `Still to enter: ${listed(missing)}.` : "Everyone has points."),
      h(
        "div.actions",
        null,
        number < ROUNDS && button(finish, "Finish early"),
        primaryButton(!missing.length && next, number < ROUNDS ? "Next round" : "End the game"),
      ),
    ],
  );
}

/** @type {import("../index.js").Face} */
export const scorekeeper = {
  style: "scorekeeper",
  blurb: "Real cards on your table, the sums on your phones.",
  art: () => [
    h(
      "span.notepad",
      null,
      ["12", "0", "30", "0", "7", "4", "12", "7", "34"].map((points) => h("span", null, points)),
    ),
    wildCard(7),
  ],
  rules: () => [
    commonRules(),
    h(
      "p.quiet",
      null,
      "Anyone with a seat can enter or correct anyone's points. Add a latecomer under Players, in the room's menu.",
    ),
  ],

  felt(view) {
    /** @type {ThreesRound | null} */
    const round = view.topic("round");
    /** @param {string} term @param {import("../../ui/dom.js").Child} value */
    const fact = (term, value) => h("div", null, h("dt", null, term), h("dd", null, value));
    return (
      round &&
      h(
        "div.round-call",
        { key: round.number },
        wildCard(round.wild),
        h(
          "dl",
          null,
          fact("Round", [round.number, h("small", null, ` of ${ROUNDS}`)]),
          fact("Cut", round.cut),
          fact(`Dealer, ${counted(round.cards, "card")} each`, named(view.nameOf(round.dealer))),
        ),
      )
    );
  },

  below(view) {
    const round = view.topic("round");
    /** @type {import("./common.js").Edit} */
    const edit = (row, number) => openEntry(view.room.code, row, number);
    return h(
      "div.records",
      null,
      view.playing && round && thisRound(view, round),
      scoreSheet(view.scoreboard, view.me ? edit : undefined),
      race(view.scoreboard),
    );
  },

  describe(event, view) {
    const name = view.nameOf(event.playerID);
    switch (event.type) {
      case "recorded":
        if (event.points !== undefined)
          return `${view.who(event.by)} entered ${event.points} for ${name} in round ${event.round}.`;
        return event.perfectCut ? `${name} cut perfectly: −${CUT_BONUS}.` : `${name}'s perfect cut was taken back.`;
      case "round_began":
        return `Round ${event.round} began.`;
      case "ended_early":
        return `${view.who(event.playerID)} ended the game early.`;
      case "retired":
        return `${name} retired.`;
      default:
        return undefined;
    }
  },
};
