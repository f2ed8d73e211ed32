// The tables that the hosts list for the lobby and the big screen. The lists do not grow with the number of rooms.

import { session } from "../app/session.js";
import { HOUSE } from "./catalogue.js";

export const TABLE_TOPICS = ["rooms/_lobby/+", `rooms/${HOUSE}`];

// As many as one host lists. With several shards, each has such a list.
const MOST_OPEN = 20;
const MOST_LIVE = 12;

/** The people who are at a table, by which each host ranks its games. @param {Room} room */
const crowd = ({ players, spectators }) =>
  players.filter(({ kind, present }) => kind === "human" && present).length + spectators;

/** Each shard's first room, then each shard's second, and so on. @param {Room[][]} lists */
const interleaved = (lists) =>
  lists
    .flatMap((rooms) => rooms.map((room, place) => ({ room, place })))
    .sort((a, b) => a.place - b.place)
    .map(({ room }) => room);

/**
 * `rooms` has those with a free seat first, and `liveliest` the running games first. `waiting` counts every room
 * with a free seat, `playing` every game at which a person is present, and `unlisted` the rooms that were left out.
 */
export function tables() {
  /** @type {Lobby[]} */
  const lobbies = session.topics.all("rooms/_lobby/+");
  const open = interleaved(lobbies.map((lobby) => lobby.open)).slice(0, MOST_OPEN);
  const live = interleaved(lobbies.map((lobby) => lobby.live))
    .sort((a, b) => crowd(b) - crowd(a))
    .slice(0, MOST_LIVE);
  const waiting = lobbies.reduce((sum, lobby) => sum + lobby.waiting, 0);
  const playing = lobbies.reduce((sum, lobby) => sum + lobby.playing, 0);
  /** @type {Room | null} */
  const house = session.topics.json(`rooms/${HOUSE}`);
  return {
    house,
    rooms: [...open, ...live],
    liveliest: [...live, ...open],
    waiting,
    playing: playing + Number(house?.status === "playing"),
    unlisted: waiting + playing - open.length - live.length,
  };
}
