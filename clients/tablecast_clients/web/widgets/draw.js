// Draws any widget. The simple ones are here; cards, grids and dice have modules of their own.

import { avatar, pressable } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { counted } from "../ui/words.js";
import { card, cards, pile } from "./cards.js";
import { dice, die } from "./dice.js";
import { grid, piece } from "./grid.js";
import { labelled, paint, phrase, thing } from "./item.js";

/** @typedef {import("./item.js").Scene} Scene */

/** @param {Scene} scene @param {Widgets.Counter} counter */
function counter(scene, counter) {
  const { label, value, of, seat } = counter;
  const outOf = of === undefined ? "" : ` of ${of}`;
  const whose = seat !== undefined && scene.player(seat).name;
  return thing(
    scene,
    counter,
    {
      kind: "w-counter",
      key: label,
      name: phrase(whose, `${label}: ${value === "" ? "blank" : value}${outOf}`),
      ...paint(counter),
    },
    h("strong", { key: value }, value, outOf && h("small", null, outOf)),
    h("span", null, whose && whose !== label && [h("bdi", null, whose), " · "], label),
  );
}

/** @param {Scene} scene @param {Widgets.Player} player */
function player(scene, player) {
  const { seat, team, note, cards: held } = player;
  const { name } = scene.player(seat);
  return thing(
    scene,
    player,
    { kind: "w-player", key: seat, name: phrase(name, team, note, held !== undefined && counted(held, "card")) },
    avatar({ name }, seat),
    h("span.w-who", null, h("bdi", null, name), note && h("small", null, note)),
    held !== undefined && h("span.w-held", null, h("span.card.back"), held),
  );
}

/** @param {Scene} scene @param {Widgets.Button} button */
const button = ({ draft }, button) =>
  pressable(
    "button.w-button",
    draft.action(button),
    { "aria-pressed": draft.chosen.includes(button) || null },
    button.label,
  );

/** @param {Scene} scene @param {Widgets.Group} group */
const group = (scene, { type, label, widgets }) =>
  labelled(
    `w-group`,
    label,
    h(
      `div.w-${type}`,
      null,
      widgets.map((widget) => draw(scene, widget)),
    ),
  );

/** @type {Record<string, ((scene: Scene, widget: any) => import("../ui/dom.js").Child) | undefined>} */
const DRAWERS = {
  button,
  card,
  cards,
  column: group,
  counter,
  dice,
  die,
  grid,
  piece,
  pile,
  players: (scene, /** @type {Widgets.Players} */ { players }) =>
    h(
      "div.w-players",
      null,
      players.map((each) => player(scene, each)),
    ),
  row: group,
  text: (_, /** @type {Widgets.Text} */ { text, style }) => h(`p.w-text.as-${style}`, { dir: "auto" }, text),
};

/** A type of widget that this page does not know is left out. @param {Scene} scene @param {Widgets.Widget} widget */
export const draw = (scene, widget) => DRAWERS[widget.type]?.(scene, widget);
