// How a game ended, and the way to the next.

import { session } from "../app/session.js";
import { named, primaryButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { listed, ordinal } from "../ui/words.js";

/** @typedef {import("../app/room-view.js").RoomView} RoomView */

/** @param {string} gameID @param {string} label */
export const scoreSheetLink = (gameID, label) =>
  h("a.button", { href: `/api/games/${encodeURIComponent(gameID)}.csv`, download: "" }, icon("download"), label);

/** @param {RoomView} view @param {Standing[]} standings */
function headline(view, standings) {
  if (view.room.status === "abandoned") return "The game was abandoned";
  const winners = standings.filter(({ rank }) => rank === 1).map(({ playerID }) => view.who(playerID));
  if (winners.length > 1) return `${listed(winners)} tie`;
  return winners[0] === "You" ? "You win!" : `${winners[0]} wins`;
}

/** @param {RoomView} view */
export function summary(view) {
  const { status, gameID } = view.room;
  /** @type {Standing[]} */
  const standings = view.topic("summary") ?? [];
  if (view.playing || (!standings.length && status !== "abandoned")) return null;
  const won = standings.some(({ rank, playerID }) => rank === 1 && playerID === session.me?.id);
  return h(
    "section.panel.summary",
    { class: { won }, mounted: () => scrollTo(0, 0) },
    h("p.eyebrow", null, status === "waiting" ? "Last game" : "Game over"),
    h("h2", null, status !== "abandoned" && icon("trophy"), headline(view, standings)),
    h(
      "ol.rows",
      null,
      standings.map(({ playerID, name, score, rank }) =>
        h(
          "li",
          { key: playerID },
          h("span.medal", { class: { gold: rank === 1 } }, ordinal(rank)),
          h("span.grow", null, named(name)),
          h("strong.total", null, score),
        ),
      ),
    ),
    view.attending &&
      status !== "waiting" &&
      h(
        "div.actions",
        null,
        status === "finished" && gameID && scoreSheetLink(gameID, "Score sheet (CSV)"),
        view.me && primaryButton(() => session.send("READY"), "Play again"),
      ),
  );
}
