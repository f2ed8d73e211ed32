// A chart of the running totals. Each line ends in its player's name, so none is told by colour alone.

import { hueOf, panel } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";

const BOX = { width: 340, height: 200, left: 30, right: 236, top: 12, bottom: 178 };
const LABEL_HEIGHT = 14;
const LABEL_LETTERS = 8;
const STEPS = [5, 10, 20, 50, 100, 200, 500, 1000, 2000];

/**
 * The total after each round, as far as the player has points.
 * @param {ThreesScore} row @param {number} cutBonus
 */
function totals({ rounds, perfectCuts }, cutBonus) {
  const sums = [0];
  for (const [place, points] of rounds.entries()) {
    if (points === null) break;
    sums.push(sums[place] + points - (perfectCuts.includes(place + 1) ? cutBonus : 0));
  }
  return sums;
}

/** Heights for labels, pushed apart until none overlaps. @param {number[]} wanted */
function spread(wanted) {
  const order = [...wanted.keys()].sort((a, b) => wanted[a] - wanted[b]);
  const heights = [...wanted];
  let floor = -Infinity;
  for (const [place, label] of order.entries()) {
    const ceiling = BOX.bottom - (order.length - 1 - place) * LABEL_HEIGHT;
    floor = heights[label] = Math.min(ceiling, Math.max(wanted[label], floor + LABEL_HEIGHT));
  }
  return heights;
}

/** @param {string} name */
const shortened = (name) =>
  [...name].length > LABEL_LETTERS ? `${[...name].slice(0, LABEL_LETTERS - 1).join("")}…` : name;

/** @param {ThreesScore[]} rows @param {HouseRules} rules */
export function race(rows, { cutBonus }) {
  const lines = rows.flatMap((row, seat) => (row.retired ? [] : { name: row.name, seat, sums: totals(row, cutBonus) }));
  const rounds = Math.max(0, ...lines.map(({ sums }) => sums.length - 1));
  if (!rounds) return null;
  const all = lines.flatMap(({ sums }) => sums);
  const step = STEPS.find((size) => size * 4 >= Math.max(...all) - Math.min(...all)) ?? 5000;
  const low = Math.floor(Math.min(...all) / step) * step;
  const high = Math.max(low + step, Math.ceil(Math.max(...all) / step) * step);
  const x = (/** @type {number} */ round) => BOX.left + (round / rounds) * (BOX.right - BOX.left);
  const y = (/** @type {number} */ total) => BOX.bottom - ((total - low) / (high - low)) * (BOX.bottom - BOX.top);
  const levels = Array.from({ length: (high - low) / step + 1 }, (_, level) => low + level * step);
  const labels = spread(lines.map(({ sums }) => y(sums[sums.length - 1])));
  const about = `Running totals: ${lines.map(({ name, sums }) => `${name} ${sums.at(-1)}`).join(", ")}`;

  return panel(
    "The race: lowest wins",
    h(
      "svg.race",
      { viewBox: `0 0 ${BOX.width} ${BOX.height}`, role: "img", "aria-label": about },
      levels.map((level) => [
        h("path.level", { d: `M${BOX.left} ${y(level)}H${BOX.right}` }),
        h("text.scale", { x: BOX.left - 6, y: y(level) + 3, "text-anchor": "end" }, level),
      ]),
      Array.from({ length: rounds }, (_, place) =>
        h("text.scale", { x: x(place + 1), y: BOX.height - 6, "text-anchor": "middle" }, place + 1),
      ),
      lines.map(({ name, seat, sums }, line) => {
        const [endX, endY] = [x(sums.length - 1), y(sums[sums.length - 1])];
        return h(
          "g",
          { vars: { hue: hueOf(seat) } },
          h("polyline", { points: sums.map((total, round) => `${x(round)},${y(total)}`).join(" ") }),
          h("path.leader", { d: `M${endX} ${endY}L${BOX.right + 10} ${labels[line]}` }),
          h("circle", { cx: endX, cy: endY, r: 3.5 }),
          h("text", { x: BOX.right + 12, y: labels[line] + 4 }, `${sums.at(-1)} ${shortened(name)}`),
        );
      }),
    ),
  );
}
