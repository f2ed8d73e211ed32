// The chat of the room that I attend, less the players whom I have muted on this device.

import { tabStorage } from "../net/storage.js";
import { prefer, preferences } from "../ui/preferences.js";

const KEPT = 100;

/** @param {string} playerID */
export const isMuted = (playerID) => preferences.muted.some((player) => player.playerID === playerID);

/** @param {Named} player @param {boolean} muted */
export function setMuted({ playerID, name }, muted) {
  const others = preferences.muted.filter((player) => player.playerID !== playerID);
  prefer({ muted: muted ? [...others, { playerID, name }] : others });
}

class Chat {
  code = "";
  unread = 0;
  /** @type {ChatLine[]} Those of muted players too, for a report. */
  all = [];

  get lines() {
    return this.all.filter(({ playerID }) => !isMuted(playerID));
  }

  /** @param {string} code */
  listenIn(code) {
    const kept = tabStorage.read("chat");
    this.code = code;
    this.all = kept?.code === code ? kept.lines : [];
    this.unread = 0;
  }

  /** A line may come twice: as it is said, and in the answer to CHAT. @param {ChatLine[]} lines @param {string} me */
  heard(lines, me) {
    const fresh = lines.filter(({ at }) => !this.all.some((known) => known.at === at));
    this.all = [...this.all, ...fresh].sort((a, b) => a.at - b.at).slice(-KEPT);
    this.unread += fresh.filter(({ playerID }) => playerID !== me && !isMuted(playerID)).length;
    tabStorage.write("chat", { code: this.code, lines: this.all });
  }
}

export const chat = new Chat();
