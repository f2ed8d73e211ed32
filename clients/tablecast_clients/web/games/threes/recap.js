// A round of online Threes that has ended: why it did, each hand, and how the points came about.

import { named } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { counted } from "../../ui/words.js";
import { laidOut } from "./cards.js";
import { bonus, cost, houseRules, wildOf } from "./rules.js";

/** @typedef {import("../../app/room-view.js").RoomView} RoomView */

export const MOST_TURNS = 30;

/** A result that an older host stored does not say who went out. @param {RoomView} view @param {ThreesResult} result */
function ending(view, { out, hands }) {
  if (out) return `${view.who(out)} went out.`;
  return hands.every(({ rest }) => rest.length) && `Nobody went out in ${MOST_TURNS} turns each.`;
}

/** @param {ThreesHand} hand @param {number} round @param {HouseRules} rules */
const sum = ({ rest, points }, round, rules) =>
  rest.length > 1 && h("small", null, `${rest.map((card) => cost(card, round, rules)).join(" + ")} = ${points}`);

/**
 * The next round is dealt as this one ends, so its perfect cut is already in a total.
 * @param {RoomView} view @param {number} round @param {HouseRules} rules
 */
const cuts = (view, round, rules) =>
  [round, round + 1].flatMap((number) => {
    const dealer = view.scoreboard.find(({ perfectCuts }) => perfectCuts.includes(number));
    if (!dealer) return [];
    const includes = number === round ? "includes" : "already includes";
    const whose = dealer.playerID === view.me ? "your" : "their";
    const cut = `${view.who(dealer.playerID)} cut perfectly when dealing round ${number}`;
    return `${cut}, so ${whose} total ${includes} ${bonus(rules)}.`;
  });

/** @param {RoomView} view @param {ThreesResult} result */
export function recap(view, result) {
  const { round, hands } = result;
  const rules = houseRules(view.room.options);
  const mineFirst = [...hands].sort((a, b) => Number(b.playerID === view.me) - Number(a.playerID === view.me));
  return [
    h("p.recap-note", null, [ending(view, result), ...cuts(view, round, rules)].filter(Boolean).join(" ")),
    h(
      "ul.shown-hands",
      { class: { longer: round > 1 } },
      mineFirst.map((hand) =>
        h(
          "li",
          null,
          h("p", null, named(view.nameOf(hand.playerID)), h("strong", null, counted(hand.points, "point"))),
          laidOut(hand, wildOf(round)),
          sum(hand, round, rules),
        ),
      ),
    ),
  ];
}
