// The page's copy of the retained topics that it subscribes to.

import { matches } from "./filters.js";
import { parse } from "./payloads.js";

/** @typedef {{text: string, parsed?: unknown, changedAt: number, stale: boolean}} Entry */

export class Topics {
  /** @type {Map<string, Entry>} */
  #entries = new Map();

  /** @param {import("./packets.js").Message} message */
  set({ topic, text, retained }) {
    const known = this.#entries.get(topic);
    if (!text) this.#entries.delete(topic);
    else if (known?.text === text) known.stale = false;
    else this.#entries.set(topic, { text, changedAt: retained ? 0 : Date.now(), stale: false });
  }

  /** @param {string} topic */
  text(topic) {
    return this.#entries.get(topic)?.text ?? "";
  }

  /** A topic's JSON, its text if it is not JSON, or null. @param {string} topic @returns {any} */
  json(topic) {
    const entry = this.#entries.get(topic);
    return entry ? (entry.parsed ??= parse(entry.text)) : null;
  }

  /** When the page saw the topic change; 0 if it found it so. @param {string} topic */
  changedAt(topic) {
    return this.#entries.get(topic)?.changedAt ?? 0;
  }

  /** @param {string} filter */
  names(filter) {
    return [...this.#entries.keys()].filter((topic) => matches(filter, topic));
  }

  /** @param {string} filter */
  all(filter) {
    return this.names(filter).map((topic) => this.json(topic));
  }

  /** After a reconnection the old values stay on screen until `dropStale`, so that nothing flickers. */
  markStale() {
    for (const entry of this.#entries.values()) entry.stale = true;
  }

  dropStale() {
    for (const [topic, { stale }] of this.#entries) if (stale) this.#entries.delete(topic);
  }

  /** @param {string[]} filters */
  keepOnly(filters) {
    for (const topic of this.#entries.keys()) {
      if (!filters.some((filter) => matches(filter, topic))) this.#entries.delete(topic);
    }
  }
}
