// A snap is about the top two cards of the pile. No topic has the second, but the page saw it go down.

import { feed } from "../../app/feed.js";

/** @type {{run: number, card: RuneCard} | null} The top card as the page found it. */
let found = null;

/**
 * Undefined when the page was not there to see it: a guess could cost a wrong snap.
 * @param {RuneCard} top
 * @returns {RuneCard | undefined}
 */
export function cardUnder(top) {
  const played = feed.events.filter(({ type, pile }) => type === "riposte" || (type === "played" && pile === "SCORE"));
  if (found?.run !== feed.run || !played.length) found = { run: feed.run, card: top };
  const pile = played.map(({ card }) => card);
  if (!pile.some(({ index }) => index === found?.card.index)) pile.unshift(found.card);
  // `pile/score` comes just before the event that tells of it.
  const place = pile.findIndex(({ index }) => index === top.index);
  return place < 0 ? pile.at(-1) : pile[place - 1];
}
