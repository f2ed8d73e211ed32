// Cards: alone, side by side, in my hand, and in piles.

import { cardName, RANKS, suitMark } from "../games/threes/cards.js";
import { h } from "../ui/dom.js";
import { counted } from "../ui/words.js";
import { labelled, longestWord, phrase, thing } from "./item.js";

/** @typedef {import("./item.js").Scene} Scene */

// The most cards in a row of my hand, so that each leaves room for a finger.
const ROW = { narrow: 7, wide: 14 };

/** @param {Widgets.Card} card */
export function nameOfCard({ faceDown, rank, suit, color, label, sign }) {
  if (faceDown) return "face-down card";
  if (rank && suit) return cardName({ rank: RANKS.indexOf(rank), suit });
  return [color, label, sign].filter(Boolean).join(" ") || "blank card";
}

/** @param {Widgets.Card} card @param {string} [from] The spot from which a new card flies in. */
export function cardPicture({ id, faceDown, rank, suit, color, label = "", sign }, from) {
  if (faceDown) return h("span.card.back", { key: "back" });
  const props = { key: `face ${id}`, "data-fly": id && `widget ${id}`, "data-from": from };
  if (rank && suit) {
    return h(
      `span.card.suit-${suit}`,
      props,
      h("span.corner", null, rank, suitMark(suit)),
      h("span.pip", null, suitMark(suit)),
    );
  }
  const short = [...label].length <= 2;
  return h(
    "span.card.w-own",
    { ...props, "data-color": color, class: { short }, vars: { letters: longestWord(label) } },
    h("span.corner", null, short && label, sign && h("span", null, sign)),
    h("span.w-words", null, short ? (sign ?? label) : label),
  );
}

/** @param {Scene} scene @param {Widgets.Card} card @param {number} [place] @param {boolean} [overlapped] */
export function card(scene, card, place = 0, overlapped = false) {
  const by = card.seat === undefined ? null : scene.player(card.seat);
  return thing(
    scene,
    card,
    { kind: "w-card", key: card.id ?? place, name: phrase(nameOfCard(card), by?.name, card.note), twice: overlapped },
    cardPicture(card, by ? `seat ${by.playerID}` : "deck"),
    by && h("bdi.w-by", null, by.name),
    card.note && h("bdi.w-by", null, card.note),
  );
}

/** @param {Scene} scene @param {Widgets.Cards} widget */
export function cards(scene, { layout: wanted, label, cards: all }) {
  const captioned = all.some(({ seat, note }) => note || seat !== undefined);
  const layout = wanted === "fan" && captioned ? "row" : wanted; // in a fan, the captions would overlap
  const backs = all.length > 0 && !captioned && all.every(({ faceDown, taps }) => faceDown && !taps);
  const evenRows = (/** @type {number} */ most) => Math.ceil(all.length / Math.ceil(all.length / most)) || 1;
  const props = {
    class: { backs, choosing: scene.draft.open && all.some(({ taps }) => taps) },
    vars: { narrow: evenRows(ROW.narrow), wide: evenRows(ROW.wide) },
    ...(backs && { role: "img", "aria-label": counted(all.length, "face-down card") }),
  };
  const shown = all.map((each, place) => card(scene, each, place, layout !== "row"));
  const vacancy = layout !== "hand" && h("span.card.vacant", { role: "img", "aria-label": "no cards" });
  return labelled(`w-cards.as-${layout}`, label, h("div.w-spread", props, all.length ? shown : vacancy));
}

/** @param {Scene} scene @param {Widgets.Pile} pile */
export function pile(scene, pile) {
  const { label, count, top } = pile;
  const faceUp = top && !top.faceDown ? top : null;
  const by = faceUp?.seat === undefined ? null : scene.player(faceUp.seat);
  const name = phrase(label ?? "Pile", counted(count, "card"), faceUp && `${nameOfCard(faceUp)} on top`);
  return thing(
    scene,
    top?.taps ? top : pile,
    { kind: "w-pile", key: label, name, class: { deep: count > 2 } },
    faceUp
      ? [cardPicture(faceUp, by ? `seat ${by.playerID}` : "deck"), count > 1 && h("span.w-depth", null, count)]
      : h(
          count ? "span.card.back" : "span.card.vacant",
          { "data-spot": count ? "deck" : null },
          h("span.count", null, count),
        ),
    label && h("span.w-label", null, label),
  );
}
