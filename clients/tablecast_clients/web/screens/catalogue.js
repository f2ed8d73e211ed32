// The games that this host offers, and its rooms.

import { session } from "../app/session.js";
import { KNOWN_GAMES } from "../games/index.js";
import { counted } from "../ui/words.js";

export const HOUSE = "HOUSE";

/** @returns {GameInfo[]} */
export function games() {
  const place = (/** @type {GameInfo} */ { game }) => KNOWN_GAMES.indexOf(game) + 1 || Infinity;
  return session.topics.all("games/+").sort((a, b) => place(a) - place(b) || a.title.localeCompare(b.title));
}

/** @param {string} game @returns {string} */
export const titleOf = (game) => session.topics.json(`games/${game}`)?.title ?? game;

/** @param {GameInfo} info */
export const playerRange = ({ minPlayers, maxPlayers }) =>
  minPlayers === maxPlayers ? counted(minPlayers, "player") : `${minPlayers}–${maxPlayers} players`;

/** Whether JOIN would give a newcomer a seat. A scorekeeper takes late arrivals. @param {Room} room */
export function hasSeat({ game, status, players }) {
  /** @type {GameInfo | null} */
  const info = session.topics.json(`games/${game}`);
  const open = status === "waiting" || (status === "playing" && info?.online === false);
  return open && players.length < (info?.maxPlayers ?? 0);
}

/** Rooms with someone in them, those with people present first. @returns {Room[]} */
export function liveRooms() {
  const present = (/** @type {Room} */ room) =>
    room.players.some((player) => player.kind === "human" && player.present);
  /** @type {Room[]} */
  const rooms = session.topics.all("rooms/+");
  const live = rooms.filter((room) => room.players.length && ["waiting", "playing"].includes(room.status));
  return [...live.filter(present), ...live.filter((room) => !present(room))];
}
