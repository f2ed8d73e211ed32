// Why a row of the sheet stands as it does. The sheet, the summary and the television all use these words.

import { h } from "../../ui/dom.js";
import { isolated, listed } from "../../ui/words.js";

/** @param {number[]} rounds In rising order. */
export function roundsInWords(rounds) {
  if (rounds.length === 1) return `round ${rounds[0]}`;
  const unbroken = rounds.length > 2 && rounds[rounds.length - 1] - rounds[0] === rounds.length - 1;
  return `rounds ${unbroken ? `${rounds[0]} to ${rounds.at(-1)}` : listed(rounds.map(String))}`;
}

/** Fit to follow the player's name. @param {ThreesScore} row */
export function reason({ retired, given }) {
  const missed =
    given?.length &&
    `missed ${roundsInWords(given)}, and so has ${given.length > 1 ? "the highest points of each" : "its highest points"}`;
  if (retired) return `stopped playing, and so comes last${missed ? `; also ${missed}` : ""}`;
  return missed || undefined;
}

/** @param {ThreesScore[]} rows */
function uncountedRound(rows) {
  if (!rows.some(({ uncounted }) => uncounted)) return null;
  const missing = rows.filter(({ retired, uncounted }) => !retired && uncounted?.points == null);
  const names = listed(missing.map(({ name }) => isolated(name)));
  return `Round ${rows[0].rounds.length} is in brackets because it is not complete. It counts once there are points for ${names}.`;
}

/** @param {ThreesScore[]} rows */
export function footnotes(rows) {
  const notes = [
    ...rows.map((row) => reason(row) && `${row.given?.length ? "* " : ""}${isolated(row.name)} ${reason(row)}.`),
    uncountedRound(rows),
  ].filter(Boolean);
  return (
    notes.length > 0 &&
    h(
      "ul.footnotes",
      null,
      notes.map((note) => h("li", null, note)),
    )
  );
}
