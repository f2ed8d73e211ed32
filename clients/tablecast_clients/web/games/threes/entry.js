// The sheet that enters one player's round: as points, or as the hand for the host to score.

import { session } from "../../app/session.js";
import {
  checkbox,
  field,
  firstTap,
  form,
  pressable,
  primaryButton,
  segments,
  spoken,
  submitButton,
  unspoken,
} from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { redraw } from "../../ui/redraw.js";
import { closeSheet, openSheet } from "../../ui/sheet.js";
import { toast } from "../../ui/toast.js";
import { counted, isolated } from "../../ui/words.js";
import { cardName, playingCard, RANKS, suitMark, SUITS } from "./cards.js";
import { CUT_BONUS, wildOf } from "./common.js";

const HIGHEST_RANK = 13;
const COPIES = 2;
const PAD = 35;

/**
 * The player and round are fixed as it opens, and the draft lives here, so nothing that the others do
 * meanwhile changes what is being entered.
 * @param {string} room @param {ThreesScore} row @param {number} round
 */
export function openEntry(room, row, round) {
  const size = wildOf(round);
  const most = HIGHEST_RANK * size;
  const before = row.rounds[round - 1];
  const draft = { way: "points", page: Math.floor((before ?? 0) / PAD), cards: /** @type {PlayingCard[]} */ ([]) };

  /** @param {Partial<typeof draft>} changes */
  function change(changes) {
    Object.assign(draft, changes);
    redraw();
  }

  /** @param {object} result */
  const record = (result) => session.send("RECORD", { playerID: row.playerID, round, ...result }, { room });

  /** @param {number} points */
  function savePoints(points) {
    closeSheet();
    record({ points });
  }

  async function saveHand() {
    closeSheet();
    const reply = await record({ cards: draft.cards.map(({ rank, suit }) => RANKS[rank] + suit) });
    if (reply.ok) toast(`${isolated(row.name)}'s hand scores ${counted(reply.points, "point")}.`);
  }

  function pointsPad() {
    const numbers = (/** @type {number} */ page) =>
      Array.from({ length: Math.min(PAD, most + 1 - page * PAD) }, (_, place) => page * PAD + place);
    const pages = Array.from({ length: Math.floor(most / PAD) + 1 }, (_, page) => numbers(page));
    return [
      segments(
        "Range",
        pages.map((span, page) => [page, `${span[0]}–${span.at(-1)}`]),
        draft.page,
        (page) => change({ page }),
      ),
      h(
        "div.pad",
        { role: "group", "aria-label": "Points", "data-arrows": true },
        pages[draft.page].map((points) =>
          pressable(
            "key",
            firstTap(() => savePoints(points)),
            { class: { zero: points === 0 }, "aria-current": points === before },
            points,
          ),
        ),
      ),
      form(
        "inline",
        ({ points }) => savePoints(Number(points)),
        field("Or type the points", {
          name: "points",
          type: "number",
          inputmode: "numeric",
          min: 0,
          max: most,
          required: true,
          autofocus: matchMedia("(pointer: fine)").matches,
        }),
        submitButton("Save"),
      ),
    ];
  }

  function cardPicker() {
    const { cards } = draft;
    /** @param {PlayingCard} card */
    const key = (card) => {
      const held = cards.filter(({ rank, suit }) => rank === card.rank && suit === card.suit).length;
      const add = cards.length < size && held < COPIES && (() => change({ cards: [...cards, card] }));
      return pressable(
        `key.suit-${card.suit}`,
        add,
        { class: { picked: held } },
        spoken(cardName(card)),
        unspoken("span", RANKS[card.rank]),
        suitMark(card.suit),
      );
    };
    return [
      h(
        "div.picked-hand",
        { role: "group", "aria-label": "The hand" },
        Array.from({ length: size }, (_, place) =>
          cards[place]
            ? pressable(
                "held",
                () => change({ cards: cards.filter((_, other) => other !== place) }),
                null,
                spoken("Remove the"),
                playingCard(cards[place], size),
              )
            : h("span.card.vacant"),
        ),
      ),
      h(
        "div.picker",
        { "data-arrows": true },
        Object.keys(SUITS).map((suit) =>
          h(
            "div.pad",
            null,
            RANKS.slice(1).map((_, place) => key({ rank: place + 1, suit })),
          ),
        ),
      ),
      h(
        "div.stuck",
        null,
        primaryButton(
          cards.length === size && saveHand,
          cards.length === size ? "Score this hand" : `Pick ${counted(size - cards.length, "more card")}`,
        ),
      ),
    ];
  }

  const cut = (/** @type {{target: HTMLInputElement}} */ { target }) => record({ perfectCut: target.checked });
  openSheet(`${isolated(row.name)}, round ${round}`, () => [
    segments(
      "Enter",
      [
        ["points", "Points"],
        ["cards", "Pick the cards"],
      ],
      draft.way,
      (way) => change({ way }),
    ),
    h("div.stack", { key: draft.way }, draft.way === "points" ? pointsPad() : cardPicker()),
    checkbox(`Dealt with a perfect cut (−${CUT_BONUS})`, {
      key: "cut",
      checked: row.perfectCuts.includes(round),
      onchange: cut,
    }),
  ]);
}
