import { session } from "../app/session.js";
import { named, segments } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/redraw.js";
import { openSheet } from "../ui/sheet.js";
import { games } from "./catalogue.js";

/** @param {string} game @param {number} [limit] */
export function leaderboard(game, limit) {
  /** @type {Rating[]} */
  const rows = session.topics.json(`games/${game}/leaderboard`) ?? [];
  if (!rows.length) return h("p.quiet", null, "Nobody is ranked yet. A game between two or more people counts.");
  return h(
    "table.figures",
    null,
    h(
      "thead",
      null,
      h(
        "tr",
        null,
        ["#", "Player", "Rating", "Won", "Played"].map((title) => h("th", null, title)),
      ),
    ),
    h(
      "tbody",
      null,
      rows.slice(0, limit).map((row, place) =>
        h(
          "tr",
          { class: { mine: row.playerID === session.me?.id } },
          [place + 1, named(row.name), Math.round(row.rating), row.won, row.played].map((cell) => h("td", null, cell)),
        ),
      ),
    ),
  );
}

export const rankedGames = () => games().filter(({ online }) => online);

export function openLeaderboards() {
  let shown = rankedGames()[0]?.game;
  const choose = (/** @type {string} */ game) => {
    shown = game;
    redraw();
  };
  openSheet("Leaderboards", () => [
    segments(
      "Game",
      rankedGames().map(({ game, title }) => [game, title]),
      shown,
      choose,
    ),
    leaderboard(shown),
  ]);
}
