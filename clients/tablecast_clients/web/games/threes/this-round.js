// The round in play at a scorekeeper: each player's points, who is awaited, and the way to the next round.

import { playerList } from "../../screens/players.js";
import { undoButton } from "../../screens/undo.js";
import { avatar, button, named, pressable, primaryButton, spoken } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { confirmFirst } from "../../ui/sheet.js";
import { isolated, listed } from "../../ui/words.js";
import { openDialog } from "./dialog.js";
import { onTheirWay, openEntry, scoredHand } from "./entry.js";
import { footnotes } from "./notes.js";
import { comeBack, goHome } from "./rows.js";
import { houseRules } from "./rules.js";
import { cutMark, entryOf, marked } from "./sheet.js";

/** @typedef {import("../../app/room-view.js").RoomView} RoomView */

/** @param {RoomView} view @param {ThreesScore} row @param {number} round @param {boolean} leads */
function playerLine(view, row, round, leads) {
  const entry = entryOf(row, round);
  const blank = view.me ? [icon("plus"), spoken("Enter points")] : "·";
  const saving = onTheirWay(row.playerID, round).length > 0 && [h("span.spinner"), spoken("Saving")];
  const content = [
    avatar(
      row,
      view.scoreboard.findIndex(({ playerID }) => playerID === row.playerID),
    ),
    h(
      "span.grow",
      null,
      h("strong", null, named(row.name)),
      h(
        "small",
        null,
        `Total ${row.score}${row.given?.length ? "*" : ""}`,
        entry.perfectCut && cutMark(houseRules(view.room.options)),
        leads && h("span.tag.ready", null, icon("crown"), "Leads"),
      ),
    ),
    h("span.points", { class: { blank: entry.points === null } }, saving || h("span", null, marked(entry) ?? blank)),
  ];
  return h(
    "li",
    { key: row.playerID },
    view.me
      ? pressable("player-line", () => openEntry(view, row, round), null, content)
      : h("div.player-line", null, content),
    scoredHand(view, row, round),
  );
}

/** @param {string} text @param {import("../../ui/dom.js").Child} control */
const aside = (text, control) => h("div.aside", null, h("p.grow.quiet", null, text), control);

/**
 * A row that holds up the round while its player is not here, or that has stopped.
 * @param {RoomView} view @param {ThreesScore} row
 */
function absentee(view, { playerID, name, rounds, retired }) {
  const mine = playerID === view.me;
  if (retired) {
    const back = comeBack(view, playerID);
    const text = mine ? "You have stopped playing." : `${isolated(name)} has stopped playing.`;
    return back && aside(text, button(back, mine ? "I am back" : [spoken(`${name} `), "Is back"]));
  }
  const { left, gone } = view.player(playerID) ?? {};
  if (!(left || gone) || rounds.at(-1) !== null) return null;
  return aside(
    `${isolated(name)} ${left ? "has left the room" : "is offline"}. Enter their points, unless they have stopped.`,
    button(goHome(view, playerID), spoken(`${name} `), "Has gone home"),
  );
}

/**
 * The empty cells that hold up the next round, a phrase for each round.
 * @param {ThreesScore[]} rows @param {number} current
 */
const awaited = (rows, current) =>
  Array.from({ length: current }, (_, place) => current - place).flatMap((round) => {
    const names = rows.filter(({ rounds }) => rounds[round - 1] === null).map(({ name }) => isolated(name));
    return names.length ? listed(names) + (round === current ? "" : ` in round ${round}`) : [];
  });

/** @param {RoomView} view @param {number} round @param {ThreesScore[]} rows */
function controls(view, round, rows) {
  const missing = awaited(rows, round);
  const last = round === houseRules(view.room.options).rounds;
  const complete = rows.every(({ rounds }) => rounds[round - 1] !== null);
  const finish = () =>
    confirmFirst(
      "Finish the game now?",
      `Round ${round} ${complete ? "counts" : "does not count, because points are missing"}. You can undo this.`,
      "Finish",
      () => view.send("FINISH"),
    );
  const next = () => view.send("NEXT_ROUND", { round });
  return [
    h(
      "p.quiet",
      { role: "status" },
      missing.length ? `Still to enter: ${missing.join("; ")}.` : "Everyone has points.",
    ),
    primaryButton(!missing.length && next, last ? "End the game" : "Next round"),
    undoButton(view),
    view.scoreboard.map((row) => absentee(view, row)),
    h(
      "div.actions",
      null,
      button(() => openDialog("Players", view, playerList), icon("person"), "Players"),
      !(last && complete) && button(finish, "Finish early"),
    ),
  ];
}

/** @param {RoomView} view @param {number} round */
export function thisRound(view, round) {
  /** @type {ThreesScore[]} */
  const rows = view.scoreboard.filter((row) => !row.retired);
  const lowest = Math.min(...rows.map(({ score }) => score));
  const contested = rows.some(({ score }) => score > lowest);
  return h(
    "section.panel.this-round",
    null,
    h("h2", null, `Points for round ${round}`),
    h(
      "ul.player-lines",
      { vars: { lines: Math.ceil(rows.length / 2) } },
      rows.map((row) => playerLine(view, row, round, contested && row.score === lowest)),
    ),
    // A television shows this panel in place of the sheet, so the sheet's notes stand here.
    view.attending ? view.me && controls(view, round, rows) : footnotes(view.scoreboard),
  );
}
