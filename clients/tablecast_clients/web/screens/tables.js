// The tables that the hosts list for the lobby and the big screen. The lists do not grow with the number of rooms.

import { session } from "../app/session.js";
import { HOUSE } from "./catalogue.js";

export const TABLE_TOPICS = ["rooms/_lobby/+", `rooms/${HOUSE}`];

/** A running score sheet is in both lists. @param {Room[]} rooms */
const eachOnce = (rooms) => [...new Map(rooms.map((room) => [room.code, room])).values()];

/**
 * `rooms` has those with a free seat first, and `liveliest` the running games first. `waiting` counts every room
 * with a free seat, and `unlisted` the rooms that were left out.
 */
export function tables() {
  /** @type {Lobby[]} */
  const lobbies = session.topics.all("rooms/_lobby/+");
  const open = lobbies.flatMap((lobby) => lobby.open);
  const live = lobbies.flatMap((lobby) => lobby.live);
  const waiting = lobbies.reduce((sum, lobby) => sum + lobby.waiting, 0);
  const playing = lobbies.reduce((sum, lobby) => sum + lobby.playing, 0);
  return {
    house: /** @type {Room | null} */ (session.topics.json(`rooms/${HOUSE}`)),
    rooms: eachOnce([...open, ...live]),
    liveliest: eachOnce([...live, ...open]),
    waiting,
    unlisted: waiting + playing - open.length - live.length,
  };
}
