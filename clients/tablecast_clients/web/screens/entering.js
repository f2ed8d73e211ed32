// The ways into a room, and the question before one of them costs me a place in another.

import { myRooms } from "../app/queries.js";
import { session } from "../app/session.js";
import { primaryButton } from "../ui/controls.js";
import { confirmFirst } from "../ui/sheet.js";
import { isolated } from "../ui/words.js";
import { HOUSE, infoOf, kickedFrom } from "./catalogue.js";

/**
 * Asks first if I sit in a waiting room with an owner, since going elsewhere gives that seat up.
 * @param {() => unknown} enter @param {string} [code] The room that I am going to, if it is known.
 */
export function goElsewhere(enter, code) {
  const { room, attendance, me } = session;
  if (room?.status !== "waiting" || room.quick || room.code === code || attendance?.type !== "PLAYER") return enter();
  const consequence =
    room.owner === me?.id
      ? "It stays open, under My games in the lobby. When you go back you are its owner again."
      : "You give up your seat there.";
  return confirmFirst(`Step out of ${isolated(room.name)}?`, consequence, "Step out", enter);
}

const book = () => session.ask("BOOK");

/** @param {string} room @param {string} [key] */
export const takeSeat = (room, key) =>
  goElsewhere(async () => {
    const reclaim = myRooms().some(({ code, status }) => code === room && status === "waiting") || undefined;
    const reply = await session.send("JOIN", { room, key, reclaim });
    // At the house table, READY takes a free seat or books one in the next game.
    if (reply.ok && room === HOUSE && session.attendance?.type === "SPECTATOR") session.send("READY");
  }, room);

/** Enters a room whose game is over, for the next one. @param {string} room @param {string} [key] */
export const joinNextGame = (room, key) =>
  goElsewhere(async () => {
    const reply = await session.send("JOIN", { room, key });
    if (reply.ok && session.attendance?.type === "SPECTATOR") book();
  }, room);

/** @param {string} room @param {string} [key] */
export const watch = (room, key) => goElsewhere(() => session.send("JOIN", { room, key, spectate: true }), room);

/** @param {string} game */
export const quickMatch = (game) => goElsewhere(() => session.send("JOIN", { game }));

/** Goes to a finished score sheet, to correct it. @param {string} gameID */
export function reopen(gameID) {
  const here = session.room?.gameID === gameID ? session.room.code : undefined;
  return goElsewhere(() => session.ask("REOPEN", { gameID }), here);
}

/** Whether a newcomer could play in the next game of a room whose last is over. @param {Room} room */
export function hasSeatNextGame(room) {
  const staying = room.players.filter(({ left }) => !left);
  const over = room.status === "finished" || room.status === "abandoned";
  return over && !kickedFrom(room) && staying.length < (infoOf(room.game)?.maxPlayers ?? 0);
}

/** For a spectator. @param {Room} room */
export const nextGameButton = (room) => hasSeatNextGame(room) && primaryButton(book, "Join the next game");
