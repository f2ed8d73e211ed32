import { pressable, spoken, unspoken } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { counted } from "../../ui/words.js";
import { deck, ruleList, signed, spot, timeoutRule } from "../pieces.js";
import { cardName, EFFECTS, meaning, runeCard, runeMark, wouldEarn } from "./cards.js";
import { isScore, lastScores, reason } from "./scoring.js";

/** @typedef {import("../../app/room-view.js").RoomView} RoomView */

const SLOTS = 3;
const EFFECT_KEYS = "QWE";

/** @param {RoomView} view @param {RuneCard} card */
function flight(view, card) {
  const { type, playerID = view.turn } = view.lastEvent((event) => event.card?.index === card.index) ?? {};
  return {
    key: card.index,
    "data-fly": `card ${card.index}`,
    "data-from": type === "riposte" ? "deck" : `seat ${playerID}`,
  };
}

/** @param {RoomView} view */
function pile(view) {
  /** @type {RuneCard | null} */
  const top = view.topic("pile/score");
  // `pile/under` changes first, and is then for a moment the same card.
  const under = view.topic("pile/under")?.index === top?.index ? null : view.topic("pile/under");
  return h(
    "div.score-pile",
    { class: { two: under } },
    under &&
      runeCard(under, {
        key: under.index,
        "data-fly": `card ${under.index}`,
        "aria-label": `Under it: rune ${cardName(under)}`,
      }),
    top && runeCard(top, { ...flight(view, top), "aria-label": `On top: rune ${cardName(top)}` }),
  );
}

/** @param {RoomView} view */
function snapButton(view) {
  const seconds = (view.playing && view.topic("snap/timer")) || 0;
  const props = {
    "aria-keyshortcuts": "Space",
    class: { open: seconds > 0 },
    vars: { left: seconds / (view.room.options.snapSeconds || 5) },
  };
  const face = [h("strong", null, "Snap"), seconds > 0 && unspoken("span.seconds", seconds)];
  return view.me
    ? pressable("snap", view.move("SNAP"), props, face, seconds === 0 && unspoken("kbd", "Space"))
    : h("div.snap", { class: props.class, vars: props.vars }, face);
}

/** @param {RoomView} view */
function slots(view) {
  /** @type {RuneCard[]} */
  const effects = view.topic("pile/effect") ?? [];
  return h(
    "ul.slots",
    { "aria-label": "Effects in play" },
    effects.map((card) =>
      h(
        `li.slot.rune-${card.rune}`,
        flight(view, card),
        h("strong", null, card.effect.name),
        h("span.meaning", null, explained(card)),
        h("small", null, `${counted(card.effect.duration, "turn")} left`),
      ),
    ),
    Array.from({ length: SLOTS - effects.length }, () => h("li.slot.vacant", null, "Effect slot")),
  );
}

/** Its meaning, with the rune drawn where the meaning names it. @param {RuneCard} card */
function explained({ effect, rune }) {
  const [before, after] = meaning(effect.name, "§").split("§");
  return after === undefined ? before : [runeMark(rune), spoken(`Rune ${rune.toUpperCase()}`), after];
}

/** @param {RoomView} view @param {RuneCard} card @param {number} place */
function heldCard(view, card, place) {
  const top = view.topic("pile/score");
  const points = top ? wouldEarn(card, top, view.topic("pile/effect") ?? []) : 0;
  const play = (/** @type {string} */ pile) => view.move("PLAY", { card: card.index, pile });
  const outcome = points ? `Score ${signed(points)}` : "No match";
  return h(
    "li",
    { key: card.index },
    pressable(
      "to-pile",
      play("SCORE"),
      { "aria-keyshortcuts": `${place + 1}` },
      spoken("Play to the pile:"),
      runeCard(card, { "data-fly": `card ${card.index}`, "data-from": "deck" }),
      h("span.outcome", { class: { earns: points } }, unspoken("kbd", place + 1), outcome),
    ),
    pressable(
      "to-slot",
      play("EFFECT"),
      { "aria-keyshortcuts": EFFECT_KEYS[place] },
      h(
        "strong",
        null,
        unspoken("kbd", EFFECT_KEYS[place]),
        "Use",
        spoken(card.effect.name),
        ` · ${counted(card.effect.duration, "turn")}`,
      ),
      h("span.meaning", null, explained(card)),
    ),
  );
}

/** @type {import("../index.js").Face} */
export const resnappt = {
  style: "resnappt",
  blurb: "Match runes, bend the rules, and snap first.",

  art: () =>
    [
      ["b", "Prism"],
      ["a", "Guard"],
      ["d", "Double"],
    ].map(([rune, name], index) => runeCard({ index, rune, value: [4, 9, 7][index], effect: { name, duration: 3 } })),

  rules: ({ snapSeconds, wrongSnapPenalty, turnSeconds }) => [
    ruleList(
      "Your turn begins with three cards in hand. The highest score at the end wins.",
      "First use as many cards as you like as effects, while one of the three slots is free. An effect holds for everyone.",
      "Then play one card to the pile, or pass. If its rune matches the card under it, you earn its value.",
      `Now the others have ${counted(snapSeconds, "second")} to snap. On a match, the first to snap earns half the card's value, rounded up. A wrong snap costs ${wrongSnapPenalty ? "as much" : "nothing"}.`,
      "Once the deck is empty, everyone has one last turn, and a snap earns the full value: the Final Countdown.",
      "The game also ends when everyone has passed twice since a card was last played.",
      timeoutRule(turnSeconds, "passes for you"),
    ),
    h("h3", null, "Effects"),
    h(
      "dl.facts",
      null,
      EFFECTS.map((name) => [h("dt", null, name), h("dd", null, meaning(name, "Its rune"))]),
    ),
    h(
      "p.quiet",
      null,
      "Keys: 1, 2 and 3 play to the pile, Q, W and E use an effect, P passes, and the space bar snaps.",
    ),
  ],

  felt: (view) => [
    view.playing && view.topic("deck") === 0 && h("p.banner", null, "Final Countdown: snaps pay in full"),
    h(
      "div.middle",
      null,
      spot(["Deck", spoken(`: ${counted(view.topic("deck") ?? 0, "card")}`)], deck(view.topic("deck") ?? 0)),
      spot("Pile", pile(view)),
      snapButton(view),
    ),
    slots(view),
    lastScores(view),
  ],

  below(view) {
    /** @type {RuneCard[]} */
    const hand = view.own("hand") ?? [];
    return (
      view.playing &&
      view.me &&
      h(
        "ul.rune-hand",
        { "aria-label": "Your hand", "data-arrows": true },
        hand.map((card, place) => heldCard(view, card, place)),
        !hand.length && h("li.quiet", null, "Your hand is empty."),
      )
    );
  },

  prompt(view) {
    const control =
      view.me &&
      pressable("button", view.move("PASS"), { "aria-keyshortcuts": "P" }, "Pass", unspoken("kbd", "P"));
    if (view.status === "SNAP") return { title: "Do they match?", hint: "Snap if the top two runes do.", control };
    if (view.status === "TURN") return { hint: "Use effects, then play a card.", control };
    return { title: view.topic("snap/timer") || view.turn === view.me ? "The others may snap" : undefined, control };
  },

  describe(event, view) {
    const who = view.who(event.playerID);
    const { card, points } = event;
    switch (event.type) {
      case "played":
        if (event.pile === "EFFECT") return `${who} used ${card.effect.name}.`;
        if (!points) return `${who} played ${cardName(card)}.${isScore(event) ? ` ${reason(event)}` : ""}`;
        return `${who} played ${cardName(card)} for ${counted(points, "point")}. ${reason(event)}`.trim();
      case "passed":
        return `${who} passed${event.emptyHand ? " with an empty hand" : ""}.`;
      case "duplicated":
        return `${who} got ${signed(points)} by Duplication.`;
      case "riposte":
        return `Riposte: the deck played ${cardName(card)}.`;
      case "snapped":
        return `${who} snapped${event.right ? "" : " wrongly"}${points ? `: ${signed(points)}` : ""}. ${reason(event)}`.trim();
      case "game_ended":
        return event.reason === "passes" ? "Everyone has passed twice." : "Everyone has had their last turn.";
      case "final_round":
        return "The final round began.";
      default:
        return undefined;
    }
  },
};
