// The form for a new room of Threes. It offers the rules and the players of my last game, which this browser keeps.

import { session } from "../../app/session.js";
import { browserStorage } from "../../net/storage.js";
import { newRoomForm } from "../../screens/new-room.js";
import { button, checkbox } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { openSheet } from "../../ui/sheet.js";
import { isGuest } from "./rows.js";
import { differences, houseRules } from "./rules.js";

/** @typedef {import("../../app/room-view.js").RoomView} RoomView */
/** @typedef {import("../../ui/dom.js").Child} Child */
/** @typedef {{options?: Record<string, any>, players?: {name: string, guest: boolean}[]}} LastGame */

const HOUSE_RULES = [
  "facePoints",
  "acePoints",
  "wildPoints",
  "cutBonus",
  "jokers",
  "jokerPoints",
  "acesHigh",
  "perfectCut",
];

/** @param {string} game @returns {LastGame} */
const lastGame = (game) => browserStorage.read(`last.${game}`) ?? {};

/** @param {Record<string, any>} options */
const rulesAmong = (options) =>
  Object.fromEntries(Object.entries(options).filter(([name]) => name === "rounds" || HOUSE_RULES.includes(name)));

/** Keeps the sheet that I sit at, for the next one. @param {RoomView} view */
export function remember({ room, me }) {
  if (!me) return;
  const others = room.players.filter(({ playerID }) => playerID !== me && !room.kicked?.includes(playerID));
  const players = others.map((player) => ({ name: player.plainName ?? player.name, guest: isGuest(player) }));
  const sheet = { options: rulesAmong(room.options), players };
  if (JSON.stringify(sheet) !== JSON.stringify(lastGame(room.game))) browserStorage.write(`last.${room.game}`, sheet);
}

/** @param {NonNullable<LastGame["players"]>} players */
const lastPlayers = (players) =>
  players.length > 0 &&
  h(
    "fieldset.last-players",
    null,
    h("legend", null, "Last time's players"),
    h("p.quiet", null, "Those you tick are added as guests. Anyone with a phone joins by the link."),
    players.map(({ name, guest }, place) => checkbox(name, { name: `guest.${place}`, checked: guest })),
  );

/** @param {GameInfo} info @param {LastGame} [last] */
export function openNewRoom(info, last = lastGame(info.game)) {
  const { options: preset = {}, players = [] } = last;
  const kept = differences(houseRules(preset));

  /** @param {Record<string, Child>} byName */
  const fields = ({ admit, ...byName }) => [
    lastPlayers(players),
    admit &&
      checkbox(
        "Newcomers ask to join",
        { name: "ask", checked: true },
        "Once the game has begun, they watch until a player lets them in.",
      ),
    h(
      "div.options",
      null,
      Object.keys(byName)
        .filter((name) => !HOUSE_RULES.includes(name))
        .map((name) => byName[name]),
    ),
    h(
      "details.house-rules",
      // A browser cannot point at a bad value in a folded field.
      {
        mounted: (/** @type {HTMLDetailsElement} */ fold) =>
          fold.addEventListener("invalid", () => (fold.open = true), true),
      },
      h(
        "summary",
        null,
        "House rules",
        h("small", null, kept.length ? `As last time: ${kept.join(" · ")}` : "Card points, jokers and high aces"),
      ),
      h(
        "div.options",
        null,
        HOUSE_RULES.map((name) => byName[name]),
      ),
      kept.length > 0 && button(() => openNewRoom(info, { players }), "Start again from the standard rules"),
    ),
  ];

  /** @param {Record<string, string>} values */
  const options = ({ ask }) => (info.options.properties?.admit ? { admit: ask ? "ask" : "open" } : {});

  /** @param {Record<string, any>} chosen @param {Record<string, string>} values */
  function created(chosen, values) {
    browserStorage.write(`last.${info.game}`, { options: rulesAmong(chosen), players });
    for (const [place, { name }] of players.entries()) {
      if (values[`guest.${place}`]) session.send("ADD_GUEST", { name });
    }
  }

  openSheet(`New room: ${info.title}`, () => newRoomForm(info, { preset, fields, options, created }));
}

/** A room's options in words. @param {Record<string, any>} options */
export function settings(options) {
  const changed = differences(houseRules(options));
  return [
    ...(changed.length ? changed : ["Standard rules"]),
    ...(options.admit === "ask" ? ["Newcomers ask to join"] : []),
    ...(options.turnSeconds ? [`${options.turnSeconds} s a turn`] : []),
  ];
}
