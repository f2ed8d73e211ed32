import { faceOf } from "../games/index.js";
import { segments } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/redraw.js";
import { openSheet } from "../ui/sheet.js";
import { games, titleOf } from "./catalogue.js";

/** The rules of one game, or a choice of them all. @param {string} [only] */
export function openRules(only) {
  let shown = only ?? games()[0]?.game;
  const choose = (/** @type {string} */ game) => {
    shown = game;
    redraw();
  };
  openSheet(only ? `How to play ${titleOf(only)}` : "Rules", () => [
    !only &&
      segments(
        "Game",
        games().map(({ game, title }) => [game, title]),
        shown,
        choose,
      ),
    h("div.rules", { key: shown }, faceOf(shown).rules()),
  ]);
}
