// What has happened and been said in the room on screen. The host keeps neither, so the page does.

import { tabStorage } from "../net/storage.js";

const KEPT = 100;

/** @typedef {{key: string, event: RoomEvent}} Happening */

class Feed {
  code = "";
  /** @type {Happening[]} */
  happenings = [];
  /** @type {ChatLine[]} */
  chat = [];
  unread = 0;
  /** The host's clock less this device's, in milliseconds. */
  skew = 0;
  /** @type {Map<string, string>} So that those who have left keep their names in the log. */
  names = new Map();
  #seq = -1;

  /** @param {string} code */
  follow(code) {
    if (code === this.code) return;
    this.code = code;
    this.happenings = [];
    this.names = new Map();
    this.#seq = -1;
  }

  /** @param {{seq: number, at: number, events: RoomEvent[]}} change @param {boolean} live */
  happened({ seq, at, events }, live) {
    if (live) this.skew = at - Date.now();
    if (seq === this.#seq) return;
    // After a gap, what came before no longer tells how the table lies.
    if (seq !== this.#seq + 1) this.happenings = [];
    const added = events.map((event, place) => ({ event, key: `${seq}.${place}` }));
    this.happenings = [...this.happenings, ...added].slice(-KEPT);
    this.#seq = seq;
  }

  /** The events of the present game, as far back as the page has seen them all. */
  get events() {
    const events = this.happenings.map(({ event }) => event);
    return events.slice(events.map(({ type }) => type).lastIndexOf("started") + 1);
  }

  /** @param {string} code The room that I attend, whose chat I hear. */
  listenIn(code) {
    const kept = tabStorage.read("chat");
    this.chat = kept?.code === code ? kept.lines : [];
    this.unread = 0;
  }

  /** @param {string} code @param {ChatLine} line */
  heard(code, line) {
    this.chat = [...this.chat, line].slice(-KEPT);
    this.unread++;
    tabStorage.write("chat", { code, lines: this.chat });
  }
}

export const feed = new Feed();
