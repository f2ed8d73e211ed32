// Any other game: its topics laid out as they come, and a button for each move that the host lists.

import { session } from "../app/session.js";
import { button, panel } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { inWords } from "../ui/words.js";
import { ruleList } from "./pieces.js";

// The page shows these for every game.
const COMMON_PUBLIC = /^(turn|deadline|scoreboard|summary|events|players\/.*)$/;
const COMMON_PRIVATE = /^(score|status|moves|reply|chat)$/;

/** @param {unknown} value @returns {string} */
export function inline(value) {
  if (Array.isArray(value)) return value.map(inline).join(" ");
  if (value && typeof value === "object")
    return Object.entries(value)
      .map(([key, item]) => `${key} ${inline(item)}`)
      .join(", ");
  return String(value ?? "");
}

/** A list of rows, or a square number of single marks, is most likely a board. @param {unknown} value */
function asGrid(value) {
  if (
    Array.isArray(value) &&
    value.length &&
    value.every((row) => Array.isArray(row) && row.length === value[0].length)
  ) {
    return /** @type {unknown[][]} */ (value);
  }
  const marks =
    typeof value === "string" && !/[a-z]{2}|\d\d/.test(value) ? [...value] : Array.isArray(value) ? value : [];
  const side = Math.sqrt(marks.length);
  if (side < 3 || !Number.isInteger(side) || marks.some((mark) => inline(mark).length > 1)) return null;
  return Array.from({ length: side }, (_, row) => marks.slice(row * side, (row + 1) * side));
}

/** @param {unknown} value */
function shown(value) {
  const grid = asGrid(value);
  if (grid) {
    const rows = grid.map((row) =>
      h(
        "tr",
        null,
        row.map((cell) => h("td", null, inline(cell))),
      ),
    );
    // A move on a flat board is likely to name a cell by its place.
    const props = { vars: { columns: grid[0].length }, class: { numbered: grid !== value } };
    return h("table.grid", props, h("tbody", null, rows));
  }
  return (Array.isArray(value) ? value : [value]).map((item) => h("span.token", null, inline(item)));
}

/** @param {string} root @param {RegExp} common */
function topicsUnder(root, common) {
  const names = session.topics.names(`${root}/+/#`).map((topic) => topic.slice(root.length + 1));
  const own = names.filter((name) => !common.test(name)).sort();
  return (
    own.length > 0 &&
    h(
      "dl.topics",
      null,
      own.map((name) =>
        h(
          "div",
          { key: name },
          h("dt", null, inWords(name)),
          h("dd", null, shown(session.topics.json(`${root}/${name}`))),
        ),
      ),
    )
  );
}

/** @type {import("./index.js").Face} */
export const unknown = {
  style: "unknown",
  blurb: "A game that this host has added.",
  art: () => [0, 1, 2].map(() => h("span.card.back")),
  rules: () =>
    ruleList(
      "This page has no rules for this game: ask whoever runs the host.",
      "The table shows all that the game makes public.",
      "On your turn there is a button for each move that you may make.",
    ),
  felt: (view) => topicsUnder(`rooms/${view.room.code}`, COMMON_PUBLIC),

  below(view) {
    const mine = view.me && topicsUnder(`sessions/${view.me}`, COMMON_PRIVATE);
    /** @type {Command[]} */
    const listed = view.own("moves")?.moves ?? [];
    const buttons = listed.map((move) =>
      button(
        view.moves.length > 0 && view.action(move),
        `${inWords(move.command)} ${inline(move.message)}`.trim(),
      ),
    );
    return [
      buttons.length > 0 && h("div.moves", { role: "group", "aria-label": "Your moves", "data-arrows": true }, buttons),
      mine && panel("Only you see this", mine),
    ];
  },

  describe({ type, playerID, ...facts }, view) {
    const told = inline(facts);
    const deed = playerID ? `${view.who(playerID)} ${inWords(type).toLowerCase()}` : inWords(type);
    return `${deed}${told && `: ${told}`}.`;
  },
};
