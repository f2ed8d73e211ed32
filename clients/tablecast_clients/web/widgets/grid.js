// A board of cells, and the pieces on it.

import { h } from "../ui/dom.js";
import { glyph } from "../ui/icons.js";
import { cardPicture, nameOfCard } from "./cards.js";
import { labelled, longestWord, paint, phrase, thing } from "./item.js";

/** @typedef {import("./item.js").Scene} Scene */

const MOST_OUTLINED = 24; // more cells that can be tapped are only tinted
const MOST_COLUMNS_FOR_ONE_TAP = 10; // narrower cells are easy to miss on a phone, so a second tap confirms

/** @type {Map<string, string>} Drawn, since a font's X and O look like letters. */
const STROKES = new Map([
  ["X", "M5 5l14 14M19 5L5 19"],
  ["O", "M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16z"],
]);

/** @param {Scene} scene @param {Widgets.Piece} piece */
function nameOfPiece(scene, { name, label, color, seat, shape }) {
  const owner = seat === undefined ? color : `${scene.player(seat).name}'s`;
  return name ?? [owner, label || shape].filter(Boolean).join(" ");
}

/** @param {Scene} scene @param {Widgets.Piece} piece */
function piecePicture(scene, piece) {
  const { id, shape, color, seat } = piece;
  // A seat's piece carries its player's initial, so that colour is not the only sign of whose it is.
  const label = piece.label || (seat === undefined || color ? "" : [...scene.player(seat).name][0].toUpperCase());
  const letter = { cross: "X", ring: "O", mark: label, disc: "", square: "" }[shape];
  const stroke = STROKES.get(letter);
  const painted = paint(piece);
  return h(
    `span.w-piece.as-${stroke ? "mark" : shape}`,
    {
      ...painted,
      key: `${id} ${color} ${seat} ${label}`, // a new key plays the animation of turning over
      vars: { ...painted.vars, letters: longestWord(label) },
      "data-fly": id && `widget ${id}`,
      "data-mark": stroke && letter,
    },
    stroke ? glyph(stroke, "w-stroke") : h("span", null, label),
  );
}

/** A piece outside a grid. @param {Scene} scene @param {Widgets.Piece} piece */
export const piece = (scene, piece) =>
  thing(scene, piece, { kind: "w-loose", name: nameOfPiece(scene, piece) }, piecePicture(scene, piece));

/** Cells are square, unless they hold words or playing cards. @param {Widgets.Cell[]} cells */
function cellShape(cells) {
  if (cells.some(({ content }) => [...(content?.label ?? "")].length > 3)) return "words";
  return cells.some(({ content }) => content?.type === "card") ? "cards" : "squares";
}

/** @param {Scene} scene @param {Widgets.Grid} grid */
export function grid(scene, { columns, style, label, cells }) {
  const rows = Math.ceil(cells.length / columns);

  /** @param {Widgets.Cell} cell @param {number} index */
  function draw(cell, index) {
    const { content, color } = cell;
    const [row, column] = [Math.floor(index / columns), index % columns];
    const what = content && (content.type === "card" ? nameOfCard(content) : nameOfPiece(scene, content));
    const name = phrase(what ?? "empty", color && `on ${color}`, `column ${column + 1}`, `row ${row + 1}`);
    const marked = cell.marked || content?.marked;
    return thing(
      scene,
      content?.taps ? content : cell,
      {
        kind: "w-cell",
        key: `${label ?? ""} ${index}`,
        name,
        marked,
        twice: columns > MOST_COLUMNS_FOR_ONE_TAP,
        "data-color": color,
        class: { dark: (row + column) % 2 === 1, empty: !content, first: column === 0, top: row === 0 },
      },
      content && (content.type === "card" ? cardPicture(content) : piecePicture(scene, content)),
    );
  }

  const open = cells.filter((cell) => scene.draft.invites(cell)).length > MOST_OUTLINED;
  const props = { class: { open }, vars: { columns, rows }, ...(!label && { role: "group", "aria-label": "Board" }) };
  return labelled("w-board", label, h(`div.w-grid.as-${style}.of-${cellShape(cells)}`, props, cells.map(draw)));
}
