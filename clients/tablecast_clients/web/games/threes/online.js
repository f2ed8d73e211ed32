// Threes with cards that the host deals.

import { button, panel, pressable, primaryButton, spoken, unspoken } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { redraw } from "../../ui/redraw.js";
import { counted } from "../../ui/words.js";
import { deck, spot, timeoutRule } from "../pieces.js";
import { cardName, playingCard, wildCard } from "./cards.js";
import { race } from "./race.js";
import { MOST_TURNS, recap } from "./recap.js";
import { bonus, commonRules, houseRules } from "./rules.js";
import { openNewRoom, settings } from "./setup.js";
import { scoreSheet } from "./sheet.js";

/** @typedef {import("../../app/room-view.js").RoomView} RoomView */

const RECAP_SECONDS = 10;

/** A discard takes two taps, since the cards lie close. The choice holds for one offer of moves. */
let chosen = { offer: -1, index: -1 };
/** My hand before the draw, to tell which card is new. */
let heldBefore = new Set();

/** @param {RoomView} view @returns {PlayingCard[]} */
const handOf = (view) => view.own("hand") ?? [];

/** @param {RoomView} view */
const chosenCard = (view) =>
  chosen.offer === view.offer ? handOf(view).find(({ index }) => index === chosen.index) : undefined;

/** @param {RoomView} view */
const hasDrawn = (view) => handOf(view).length > view.topic("round")?.cards;

/** @param {RoomView} view */
function piles(view) {
  /** @type {ThreesRound | null} */
  const round = view.topic("round");
  if (!round) return null;
  const top = view.topic("pile/discard");
  const count = view.topic("deck") ?? 0;
  const { playerID } = view.lastEvent(({ type }) => type === "played" || type === "round_began") ?? {};
  const discard = top
    ? playingCard(top, round.wild, {
        key: top.index,
        "data-fly": `card ${top.index}`,
        "data-from": hasDrawnLast(view) ? null : `seat ${playerID}`,
      })
    : h("span.card.vacant");
  /** @param {string} pile @param {string} key @param {string} label @param {import("../../ui/dom.js").Child} card */
  const source = (pile, key, label, card) =>
    view.me ? pressable("draw", view.move("DRAW", { pile }), { "aria-keyshortcuts": key }, spoken(label), card) : card;
  return h(
    "div.middle",
    { "data-arrows": true },
    spot(`Round ${round.number} of ${houseRules(view.room.options).rounds}`, wildCard(round.wild)),
    spot(
      ["Deck", view.me ? unspoken("kbd", "D") : spoken(count)],
      source("DECK", "D", `Draw from the deck of ${count}`, deck(count)),
    ),
    spot(["Discards", view.me && unspoken("kbd", "T")], source("DISCARD", "T", "Take the discard:", discard)),
  );
}

/** Then the top discard was uncovered, not played. @param {RoomView} view */
const hasDrawnLast = (view) => view.lastEvent(({ type }) => type === "played" || type === "drew")?.type === "drew";

/** @param {RoomView} view */
function hand(view) {
  const cards = handOf(view);
  const drawn = hasDrawn(view);
  if (!drawn) heldBefore = new Set(cards.map(({ index }) => index));
  /** @type {{melds: number[][], rest: number[], points: number}} */
  const { melds, points } = view.own("melds") ?? { melds: [], points: 0 };
  const groups = melds.map((meld) => meld.flatMap((index) => cards.filter((card) => card.index === index)));
  const rest = cards.filter((card) => !groups.flat().includes(card));
  rest.sort((a, b) => a.rank - b.rank || a.suit.localeCompare(b.suit));

  /** @param {PlayingCard} card */
  function held(card) {
    const discard = view.move("PLAY", { card: card.index });
    const raised = chosenCard(view) === card;
    const choose = () => {
      chosen = { offer: view.offer ?? -1, index: card.index ?? -1 };
      redraw();
    };
    const fresh = drawn && heldBefore.size > 0 && !heldBefore.has(card.index);
    return pressable(
      "held",
      discard && (raised ? discard : choose),
      { key: card.index, "aria-pressed": raised },
      playingCard(card, view.topic("round")?.wild, { "data-fly": `card ${card.index}`, "data-from": "deck" }),
      fresh && h("span.fresh", null, "New"),
    );
  }

  /** @param {PlayingCard[]} members @param {string} caption @param {boolean} meld */
  const group = (members, caption, meld) =>
    members.length > 0 &&
    h(
      "div.group",
      { role: "group", "aria-label": caption, class: { meld } },
      h("div.fan", null, members.map(held)),
      h("span.caption", { "aria-hidden": true }, caption),
    );
  return h(
    "section.threes-hand",
    { "aria-label": "Your hand", "data-arrows": true, class: { many: view.topic("round")?.cards > 5 } },
    groups.map((meld) => group(meld, "Meld", true)),
    group(rest, `Left over: ${counted(points, "point")}`, false),
  );
}

/** A game that was claimed ends in the middle of a round, and keeps that round's piles. @param {RoomView} view */
const showingResult = (view) =>
  view.topic("result") && (view.topic("result").round === view.topic("round")?.number || view.recap(RECAP_SECONDS));

/** @type {import("../index.js").Face} */
export const threes = {
  style: "threes",
  blurb: "Eleven rounds of rummy, with a wild card that climbs.",
  art: () =>
    [
      { rank: 11, suit: "H" },
      { rank: 3, suit: "S" },
      { rank: 13, suit: "H" },
    ].map((card) => playingCard(card, 3)),
  rules: (options) => [
    commonRules(
      houseRules(options),
      houseRules(options).perfectCut && "The host cuts for the dealer, and one cut in eleven is perfect.",
      "When the deck runs out, the discards are shuffled into a new one.",
      `If nobody goes out in ${MOST_TURNS} turns each, the round ends and every hand is scored.`,
      timeoutRule(options.turnSeconds, "draws and discards for you"),
    ),
    h(
      "p.quiet",
      null,
      "The host finds your best melds, and you go out as soon as they hold your whole hand. Keys: D draws, T takes the discard, the arrows choose a card, and Enter twice discards it.",
    ),
  ],

  felt(view) {
    const result = view.topic("result");
    if (showingResult(view)) return [h("p.banner", null, `Hands after round ${result.round}`), recap(view, result)];
    const out = view.text("out");
    return [out && h("p.banner", null, `${view.who(out)} went out: one last turn each`), piles(view)];
  },

  below(view) {
    const result = view.topic("result");
    const rules = houseRules(view.room.options);
    return [
      view.playing && view.me && hand(view),
      h(
        "div.records",
        null,
        result &&
          !showingResult(view) &&
          h("div.last-round", null, panel(`Hands after round ${result.round}`, recap(view, result))),
        scoreSheet(view.scoreboard, rules),
        race(view.scoreboard, rules),
      ),
    ];
  },

  prompt(view) {
    const proceed = view.recap(RECAP_SECONDS);
    if (proceed) return { control: view.attending && button(proceed, "Next round") };
    if (view.status !== "TURN") return {};
    if (!hasDrawn(view)) return { hint: "Draw from the deck or the discards." };
    const card = chosenCard(view);
    return {
      hint: card ? `Discard the ${cardName(card)}?` : "Choose a card to discard.",
      control: card && primaryButton(view.move("PLAY", { card: card.index }), "Discard"),
    };
  },

  seatNote: (view, playerID) =>
    view.text("out") === playerID ? "Out" : view.topic("round")?.dealer === playerID && "Dealer",

  openNewRoom: (info) => openNewRoom(info),
  settings,

  describe(event, view) {
    const who = view.who(event.playerID);
    switch (event.type) {
      case "drew":
        return event.card ? `${who} took the ${cardName(event.card)}.` : `${who} drew from the deck.`;
      case "played":
        return `${who} discarded the ${cardName(event.card)}.`;
      case "went_out":
        return `${who} went out.`;
      case "perfect_cut":
        return `${who} cut perfectly for round ${event.round}: ${bonus(houseRules(view.room.options))}.`;
      case "refilled":
        return "The discards were shuffled into a new deck.";
      case "round_ended": {
        const points = Object.entries(event.points).map(([playerID, points]) => `${view.nameOf(playerID)} ${points}`);
        return `Round ${event.round} ended: ${points.join(", ")}.`;
      }
      case "round_began":
        return `Round ${event.round} was dealt.`;
      default:
        return undefined;
    }
  },
};
