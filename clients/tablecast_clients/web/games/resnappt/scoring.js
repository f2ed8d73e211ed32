// Why a card or a snap earned what it did: in words, and as the cards that decided it.

import { named } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { signed } from "../pieces.js";
import { cardName, runeMark } from "./cards.js";

/** @typedef {import("../../app/room-view.js").RoomView} RoomView */

/** @param {RoomEvent} event */
const matched = ({ right, points }) => right ?? points > 0;

/** @param {RoomEvent} event */
function arithmetic({ card, doubles, halved, points }) {
  const steps = " × 2".repeat(doubles) + (halved ? " ÷ 2" : "");
  if (!steps || !points) return "";
  const why = [
    doubles > 0 && (doubles > 1 ? `${doubles} Doubles` : "Double"),
    halved && (doubles || card.value % 2 === 0 ? "snap" : "snap, rounded up"),
  ];
  return `: ${card.value}${steps} = ${Math.abs(points)} (${why.filter(Boolean).join(", ")})`;
}

/**
 * Such as "B6 matched B3: 6 × 2 = 12 (Double)". Empty for a game from an earlier release, which does not say.
 * @param {RoomEvent} event A card played to the pile, or a snap.
 */
export function reason(event) {
  const { card, under, effect } = event;
  if (!under) return "";
  const by = effect ? ` because of ${effect.effect.name}` : "";
  return `${cardName(card)} ${matched(event) ? "matched" : "did not match"} ${cardName(under)}${by}${arithmetic(event)}.`;
}

/** Whether the event changed a score, or an effect kept it from that. @param {RoomEvent} event */
export const isScore = ({ type, under, points, effect }) => under && (type === "snapped" || points || effect);

/** @param {RuneCard} card */
const smallCard = (card) => h(`span.chip.rune-${card.rune}`, null, runeMark(card.rune), card.value);

/** @param {RoomView} view @param {RoomEvent} event */
function score(view, event) {
  const { type, playerID, card, under, effect, doubles, points } = event;
  const who = view.who(playerID);
  const what = `${type === "snapped" ? "snap " : ""}${signed(points)}`;
  return h(
    "li",
    { key: `${type} ${card.index}` },
    h("p", null, named(who), h("strong", null, what)),
    h(
      "p",
      { role: "img", "aria-label": reason(event) },
      smallCard(card),
      matched(event) ? "=" : "≠",
      smallCard(under),
      effect && h(`span.chip.effect.rune-${effect.rune}`, null, effect.effect.name, runeMark(effect.rune)),
      doubles > 0 && points !== 0 && h("span.chip.effect", null, "Double", doubles > 1 && ` ×${doubles}`),
    ),
  );
}

/** The last two scores keep their cards in sight, since the pile and the slots soon move on. @param {RoomView} view */
export function lastScores(view) {
  const last = view.lastEvent(isScore);
  const before = view.lastEvent((event) => event !== last && isScore(event));
  return h(
    "ol.last-scores",
    { "aria-label": "The last scores" },
    [before, last].map((event) => event && score(view, event)),
  );
}
