// My games, newest first.

import { session } from "../app/session.js";
import { button, named } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/redraw.js";
import { openSheet, sheetTitle } from "../ui/sheet.js";
import { inWords, isolated, ordinal } from "../ui/words.js";
import { caption, infoOf, kickedFrom } from "./catalogue.js";
import { scoreSheetLink } from "./download.js";
import { reopen, takeSeat } from "./entering.js";
import { placing } from "./summary.js";

const PAGE = 15;

/** @type {PastGame[] | null} */
let games = null;

/** The rooms of the running games in the list, which show whether I may go back to them. */
export const historyTopics = () =>
  (sheetTitle() === "History" && games?.flatMap(({ status, room }) => (status === "playing" ? `rooms/${room}` : []))) ||
  [];

/** A dormant room has no topic, and wakes when I join it. @param {string} code */
function mayResume(code) {
  const room = session.topics.json(`rooms/${code}`);
  return room ? !kickedFrom(room) : session.link.knows(`rooms/${code}`);
}

export function openHistory() {
  games = null;
  let more = false;

  async function load() {
    const known = games ?? [];
    const reply = await session.send("HISTORY", { limit: PAGE, before: known.at(-1)?.gameID });
    if (!reply.ok) return;
    games = [...known, ...reply.games];
    more = reply.games.length === PAGE;
    redraw();
  }

  load();
  openSheet("History", () => {
    if (!games) return h("p.quiet", null, "Asking the host…");
    if (!games.length) return h("p.quiet", null, "You have played no game here yet.");
    return [h("ul.rows.history", null, games.map(row)), more && button(load, "Show older games")];
  });
}

/** @param {Standing} standing */
function result(standing) {
  const why = standing.retired ? "stopped playing" : placing(standing).toLowerCase();
  return `${isolated(standing.name)} ${standing.score}${why && ` (${why})`}`;
}

/** @param {PastGame} past */
function row({ gameID, room, game, name, status, startedAt, summary }) {
  const mine = summary?.find(({ playerID }) => playerID === session.me?.id);
  const when = new Date(startedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return h(
    "li",
    { key: gameID },
    h("span.medal", { class: { gold: mine?.rank === 1 } }, mine ? ordinal(mine.rank) : "–"),
    h(
      "div.grow",
      null,
      h("strong", null, named(name)),
      h("small", null, caption({ game, name }, when)),
      h("small", null, summary?.map(result).join(", ") ?? inWords(status)),
    ),
    h(
      "div.actions",
      null,
      status === "playing" && mayResume(room) && button(() => takeSeat(room), "Resume"),
      status === "finished" && infoOf(game)?.online === false && button(() => reopen(gameID), "Open"),
      status === "finished" && scoreSheetLink(gameID, "CSV"),
    ),
  );
}
