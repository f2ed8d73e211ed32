// The score sheet of both forms of Threes: a column for each player, and a line for each round.

import { named, pressable, spoken, unspoken } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { redraw } from "../../ui/redraw.js";
import { RANKS } from "./cards.js";
import { footnotes } from "./notes.js";
import { bonus, wildOf } from "./rules.js";

/** @typedef {(row: ThreesScore, round: number) => void} Edit */

const COLUMN_REMS = 2.75;

/** How many players fit beside the round numbers. */
let fitting = Infinity;
addEventListener("resize", redraw);

/** @param {HTMLElement} element */
function measure({ clientWidth }) {
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const fits = Math.max(1, Math.floor(clientWidth / (COLUMN_REMS * rem)) - 1);
  if (!clientWidth || fits === fitting) return;
  fitting = fits;
  redraw();
}

/** Players who do not fit side by side go into further tables of about equal size. @param {ThreesScore[]} rows */
function sideBySide(rows) {
  const tables = Math.max(1, Math.ceil(rows.length / fitting));
  const size = Math.ceil(rows.length / tables);
  return Array.from({ length: tables }, (_, place) => rows.slice(place * size, (place + 1) * size));
}

/**
 * What was entered, whether or not an early finish left that round out.
 * @param {ThreesScore} row @param {number} round
 */
export function entryOf({ rounds, perfectCuts, given, uncounted }, round) {
  if (uncounted && round === rounds.length) return { ...uncounted, given: false, counts: false };
  const points = rounds[round - 1] ?? null;
  return { points, perfectCut: perfectCuts.includes(round), given: given?.includes(round) ?? false, counts: true };
}

/** An entry's points, with their mark. @param {ReturnType<typeof entryOf>} entry */
export function marked({ points, given, counts }) {
  if (points === null) return null;
  if (!counts) return [`(${points})`, spoken("not counted")];
  return [points, given && [unspoken("span", "*"), spoken("for a missed round")]];
}

/** @param {HouseRules} rules */
export const cutMark = (rules) => h("small.cut", null, icon("scissors"), spoken("perfect cut"), bonus(rules));

/** @param {ThreesScore} row @param {number} round @param {HouseRules} rules @param {Edit} [edit] */
function cell(row, round, rules, edit) {
  const entry = entryOf(row, round);
  const content = [
    marked(entry) ?? [unspoken("span", "·"), spoken("no points yet")],
    entry.perfectCut && cutMark(rules),
  ];
  return h(
    "td",
    { key: row.playerID, class: { out: entry.points === 0, pencilled: entry.given || !entry.counts } },
    edit ? pressable("entry", () => edit(row, round), null, spoken(`${row.name}, round ${round}:`), content) : content,
  );
}

/** @param {ThreesScore[]} rows @param {HouseRules} rules @param {Edit} [edit] */
function columns(rows, rules, edit) {
  const rounds = Array.from({ length: rows[0]?.rounds.length ?? 0 }, (_, place) => place + 1);
  /** @param {import("../../ui/dom.js").Child} heading @param {import("../../ui/dom.js").Child} cells */
  const line = (heading, cells) => h("tr", null, h("th", { scope: "row" }, heading), cells);
  const names = rows.map(({ name, retired }) =>
    h("th", { scope: "col", title: name, class: { retired } }, named(name)),
  );
  const totals = rows.map(({ score }) => h("td", null, score));
  return h(
    "table.score-sheet",
    null,
    h("thead", null, h("tr", null, h("th", { scope: "col" }, "Round"), names)),
    h(
      "tbody",
      null,
      rounds.map((round) =>
        line(
          [h("strong", null, round), h("small", null, ` ${RANKS[wildOf(round)]} wild`)],
          rows.map((row) => cell(row, round, rules, edit)),
        ),
      ),
    ),
    h("tfoot", null, line("Total", totals)),
  );
}

/** @param {ThreesScore[]} rows @param {HouseRules} rules @param {Edit} [edit] */
export const scoreSheet = (rows, rules, edit) =>
  h(
    "section.panel.sheet-panel",
    { class: { wide: rows.length > 5 } },
    h("h2", null, "Score sheet"),
    h(
      "div.stack",
      { patched: measure },
      sideBySide(rows).map((some) => columns(some, rules, edit)),
    ),
    footnotes(rows),
    edit && h("p.quiet", null, "Tap a cell to correct or clear it."),
  );
