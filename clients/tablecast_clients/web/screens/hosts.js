// The hosts' figures for the big screen. Each active host serves one shard of the rooms, and counts only its own.

import { session } from "../app/session.js";
import { named, panel } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @typedef {Host & {name: string, stats: Record<string, number>}} ActiveHost */

const MOST_ROWS = 16;

/** @param {...number} values */
const sum = (...values) => values.reduce((total, value) => total + value);

/** @type {[string, string, (...values: number[]) => number][]} A key of the stats, its label, and how hosts add up. */
const FIGURES = [
  ["players", "Players", sum],
  ["rooms", "Rooms", sum],
  ["playing", "Games in play", sum],
  ["commandsPerSecond", "Commands a second", sum],
  ["latencyP99Ms", "Latency p99, ms", Math.max],
];

/** @param {number | undefined} figure */
const shown = (figure) => figure?.toLocaleString(undefined, { maximumFractionDigits: 1 }) ?? "–";

/** Each shard's host, or undefined while it has none. @returns {(ActiveHost | undefined)[]} */
function byShard() {
  const { topics } = session;
  /** @type {ActiveHost[]} */
  const online = topics
    .names("hosts/+")
    .map((topic) => ({ ...topics.json(topic), name: topic.split("/")[1], stats: topics.json(`${topic}/stats`) ?? {} }))
    .filter((host) => host.online);
  const length = online[0]?.shards ?? 1;
  return Array.from({ length }, (_, shard) => online.find((host) => (host.shard ?? 0) === shard));
}

export function figures() {
  const hosts = byShard();
  const tile = (/** @type {typeof FIGURES[number]} */ [key, label, combine]) => {
    const values = hosts.flatMap((host) => host?.stats[key] ?? []);
    return h("div.panel", null, h("dt", null, label), h("dd", null, values.length ? shown(combine(...values)) : "–"));
  };
  return h("dl.stats", null, FIGURES.map(tile));
}

/** How many rows `hostPanel` has. */
export function hostRows() {
  const shards = byShard().length;
  return shards > 1 ? Math.min(shards, MOST_ROWS) : 0;
}

/** A row for each shard, if there are several. Those with no host come first. */
export function hostPanel() {
  const shards = byShard().map((host, shard) => ({ host, shard }));
  shards.sort((a, b) => Number(Boolean(a.host)) - Number(Boolean(b.host)));
  const row = (/** @type {typeof shards[number]} */ { host, shard }) => {
    const { rooms, players, latencyP99Ms } = host?.stats ?? {};
    const cells = [shard, host ? named(host.name) : "None", ...[rooms, players, latencyP99Ms].map(shown)];
    return h("tr", { key: shard, class: { down: !host } }, cells.map((cell) => h("td", null, cell)));
  };
  const titles = ["#", "Host", "Rooms", "Players", "p99"].map((title) => h("th", null, title));
  return (
    hostRows() > 0 &&
    panel(
      "Hosts",
      h(
        "table.figures.hosts",
        null,
        h("thead", null, h("tr", null, titles)),
        h("tbody", null, shards.slice(0, MOST_ROWS).map(row)),
      ),
      shards.length > MOST_ROWS && h("p.quiet", null, `And ${shards.length - MOST_ROWS} more.`),
    )
  );
}
