// The dialog that enters one player's round: as points, or as the hand for the host to score.

import { session } from "../../app/session.js";
import { note } from "../../screens/frame.js";
import { button, checkbox, field, form, pressable, primaryButton, segments, submitButton } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { redraw } from "../../ui/redraw.js";
import { closeSheet } from "../../ui/sheet.js";
import { toast } from "../../ui/toast.js";
import { counted, isolated, listed } from "../../ui/words.js";
import { isJoker, laidOut, RANKS } from "./cards.js";
import { openDialog, rowOf } from "./dialog.js";
import { cardPicker } from "./picker.js";
import { canChange, openRow } from "./rows.js";
import { bonus, houseRules, mostPoints, wildOf } from "./rules.js";
import { entryOf } from "./sheet.js";

/** @typedef {import("../../app/room-view.js").RoomView} RoomView */

const PAD_KEYS = 35;
const PAD_PAGES = 5; // higher points are typed

/** @type {Map<string, PlayingCard[]>} Hands that are not yet scored, so that closing the dialog loses none. */
const halfPicked = new Map();

/** The entries for a cell that the host has yet to confirm. @param {string} playerID @param {number} round */
export const onTheirWay = (playerID, round) =>
  (session.outbox?.commands ?? []).flatMap(({ command, message }) =>
    command === "RECORD" && message?.playerID === playerID && message.round === round ? message : [],
  );

/**
 * The melds behind a cell's points, if they were entered as cards.
 * @param {RoomView} view @param {ThreesScore} row @param {number} round
 */
export function scoredHand(view, row, round) {
  const { points, given } = entryOf(row, round);
  const entered = view.lastEvent(
    (event) =>
      event.type === "recorded" && event.playerID === row.playerID && event.round === round && event.points === points,
  );
  return entered?.melds && !given && laidOut({ melds: entered.melds, rest: entered.rest }, wildOf(round));
}

/**
 * @param {number} most @param {number | null} entered
 * @param {{page: number}} draft @param {(points: number) => void} save
 */
function pointsPad(most, entered, draft, save) {
  const numbers = (/** @type {number} */ page) =>
    Array.from({ length: Math.min(PAD_KEYS, most + 1 - page * PAD_KEYS) }, (_, place) => page * PAD_KEYS + place);
  const pages = Array.from({ length: Math.min(PAD_PAGES, Math.floor(most / PAD_KEYS) + 1) }, (_, page) =>
    numbers(page),
  );
  const shown = Math.min(draft.page, pages.length - 1);
  const turnTo = (/** @type {number} */ page) => {
    draft.page = page;
    redraw();
  };
  const key = (/** @type {number} */ points) =>
    pressable("key", () => save(points), { class: { zero: points === 0 }, "aria-current": points === entered }, points);
  return [
    pages.length > 1 &&
      segments(
        "Range",
        pages.map((span, page) => [page, span.length > 1 ? `${span[0]}–${span.at(-1)}` : `${span[0]}`]),
        shown,
        turnTo,
      ),
    h("div.pad", { role: "group", "aria-label": "Points", "data-arrows": true }, pages[shown].map(key)),
    form(
      "inline",
      ({ points }) => save(Number(points)),
      field(`Or type the points, up to ${most}`, {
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

/**
 * A round has one perfect cut, so giving it to a second player asks first.
 * @param {RoomView} view @param {ThreesScore} row @param {number} round
 * @param {{askingCut: boolean}} draft @param {(entry: object) => unknown} record
 */
function perfectCut(view, row, round, draft, record) {
  const holder = view.scoreboard.find((other) => entryOf(other, round).perfectCut);
  const rival = holder?.playerID !== row.playerID && holder;
  /** @param {boolean} asking @param {boolean} [cut] */
  const settle = (asking, cut) => {
    draft.askingCut = asking;
    if (cut !== undefined) record({ perfectCut: cut });
    redraw();
  };
  if (rival && draft.askingCut) {
    return h(
      "div",
      { mounted: (/** @type {Element} */ node) => node.scrollIntoView({ block: "nearest" }) },
      note(
        `${isolated(rival.name)} has the perfect cut of round ${round}, and a round has only one.`,
        button(() => settle(false), `Leave it with ${isolated(rival.name)}`),
        primaryButton(() => settle(false, true), `Move it to ${isolated(row.name)}`),
      ),
    );
  }
  const sent = onTheirWay(row.playerID, round).filter((entry) => "perfectCut" in entry);
  const checked = sent.at(-1)?.perfectCut ?? entryOf(row, round).perfectCut;
  return checkbox(`Dealt with a perfect cut (${bonus(houseRules(view.room.options))})`, {
    patched: (/** @type {HTMLInputElement} */ box) => (box.checked = checked),
    onchange: () => (rival && !checked ? settle(true) : settle(false, !checked)),
  });
}

/**
 * The player and round are fixed as it opens, and the draft lives here, so nothing that the others do
 * meanwhile changes what is being entered.
 * @param {RoomView} opened @param {ThreesScore} openedRow @param {number} round
 */
export function openEntry(opened, openedRow, round) {
  const { playerID, name } = openedRow;
  const rules = houseRules(opened.room.options);
  const cell = `${opened.room.gameID} ${playerID} ${round}`;
  const cards = halfPicked.get(cell) ?? [];
  halfPicked.set(cell, cards);
  const page = Math.floor((entryOf(openedRow, round).points ?? 0) / PAD_KEYS);
  const draft = { way: cards.length ? "cards" : "points", page, askingCut: false };

  /** @param {string} way */
  function enterBy(way) {
    draft.way = way;
    redraw();
  }

  /** @param {object} entry */
  async function record(entry) {
    const reply = await opened.send("RECORD", { playerID, round, ...entry });
    const awaited = reply.waitsFor?.map((/** @type {string} */ other) => opened.nameOf(other));
    if (awaited) toast(`Saved. Round ${round} counts once there are points for ${listed(awaited)}.`);
    return reply;
  }

  /** @param {object} entry */
  async function save(entry) {
    closeSheet();
    if ((await record(entry)).ok) halfPicked.delete(cell);
  }

  /**
   * This round's list shows the melds. An earlier round has no list, so the dialog stays to show them.
   * @param {RoomView} view
   */
  async function scoreHand(view) {
    if (view.playing && view.topic("round")?.number === round && !openedRow.retired) closeSheet();
    else enterBy("points");
    const reply = await record({
      cards: cards.map((card) => (isJoker(card) ? "joker" : RANKS[card.rank] + card.suit)),
    });
    if (!reply.ok) return;
    cards.length = 0;
    if (!reply.waitsFor) toast(`${isolated(name)}'s hand scores ${counted(reply.points, "point")}.`);
  }

  openDialog(`${isolated(name)}, round ${round}`, opened, (view) => {
    const row = rowOf(view, playerID);
    if (!row || round > row.rounds.length) return null;
    const { points, given } = entryOf(row, round);
    const deal = { size: wildOf(round), players: view.scoreboard.length, jokers: rules.jokers };
    const byPoints = () => [
      points !== null &&
        !given &&
        h(
          "div.scored",
          null,
          h("strong", null, counted(points, "point")),
          button(() => save({ clear: true }), "Clear"),
          scoredHand(view, row, round),
        ),
      given &&
        h("p.quiet", null, `${isolated(name)} missed this round, and has its highest points until you enter others.`),
      pointsPad(mostPoints(round, rules), points, draft, (points) => save({ points })),
    ];
    return [
      segments(
        "Enter",
        [
          ["points", "Points"],
          ["cards", "Pick the cards"],
        ],
        draft.way,
        enterBy,
      ),
      h(
        "div.stack",
        { key: draft.way },
        draft.way === "points" ? byPoints() : cardPicker(cards, deal, () => scoreHand(view)),
      ),
      perfectCut(view, row, round, draft, record),
      draft.way === "points" &&
        canChange(view, playerID) &&
        button(() => openRow(view, row), icon("person"), "Change this player"),
    ];
  });
}
