// A game in play or just over: the seats, the felt and whose turn it is. The game draws the rest.

import { faceOf } from "../games/index.js";
import { avatar, named, spoken } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { summary } from "./summary.js";
import { happenings } from "./talk.js";

/** @typedef {import("../app/room-view.js").RoomView} RoomView */

const HURRY_SECONDS = 10;

/** @param {RoomView} view */
export function table(view) {
  const face = faceOf(view.room.game);
  const takesTurns = view.info?.online !== false;
  const myTurn = view.status === "TURN";
  return h(
    `div.table.${face.style}`,
    null,
    view.attending && summary(view),
    takesTurns && seats(view),
    h(
      "section.felt",
      { "aria-label": "The table", class: { "my-turn": myTurn } },
      face.felt(view),
      h("p.last-move", { "aria-live": "polite" }, happenings(view).at(-1)?.text),
    ),
    takesTurns && view.playing && prompt(view),
    face.below(view),
  );
}

/** @param {RoomView} view */
function seats(view) {
  const { seatNote } = faceOf(view.room.game);
  const seat = (/** @type {Player} */ player) => {
    const { playerID, kind, present } = player;
    const inTurn = playerID === view.turn;
    const away = kind === "human" && !present;
    const score = view.scoreboard.find((row) => row.playerID === playerID)?.score ?? 0;
    const notes = [playerID === view.me && "You", away && "Away", seatNote?.(view, playerID)];
    return h(
      "li.seat",
      { key: playerID, "data-spot": `seat ${playerID}`, "aria-current": inTurn, class: { away } },
      avatar(player, view.room.players.indexOf(player)),
      h(
        "div.grow",
        null,
        named(player.name),
        h(
          "small",
          null,
          notes.map((note) => note && h("span", null, note)),
        ),
      ),
      h("strong.score", { key: score }, spoken("Score "), score),
    );
  };
  return h(
    "ol.seats",
    { "aria-label": "Players", class: { crowded: view.room.players.length > 2 } },
    view.room.players.map(seat),
  );
}

/** @param {RoomView} view */
function prompt(view) {
  const face = faceOf(view.room.game);
  const mine = view.status === "TURN" || view.status === "SNAP";
  const waiting = view.turn ? `${view.nameOf(view.turn)}'s turn` : "Waiting";
  const { title = mine ? "Your turn" : waiting, hint, control } = face.prompt?.(view) ?? {};
  const seconds = view.secondsLeft;
  return h(
    "div.prompt",
    { class: { mine } },
    h("p.grow", { role: "status" }, h("strong", null, title), hint && h("small", null, hint)),
    seconds !== null && h("span.clock", { role: "timer", class: { hurry: seconds <= HURRY_SECONDS } }, clock(seconds)),
    control,
  );
}

/** @param {number} seconds */
function clock(seconds) {
  if (seconds >= 3600) return `${Math.round(seconds / 3600)} h`;
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
