// What has happened in a room, in sentences.

import { feed } from "../app/feed.js";
import { faceOf, KNOWN_GAMES } from "../games/index.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/redraw.js";
import { tail } from "../ui/tail.js";

/** @typedef {import("../app/room-view.js").RoomView} RoomView */
/** @typedef {import("../app/feed.js").Happening} Happening */

const EVENTS_A_PAGE = 200;

/** Who comes and goes is in the log, but does not take the last move from under the felt. */
const ASIDES = ["watching", "ready", "joined", "left", "owner", "gone", "returned", "locked"];
const UNTOLD = "booked clock_set erased ordered pause_ended presence renamed resumed turned_over woke".split(" ");

/** @type {Record<string, ((who: string, event: RoomEvent, view: RoomView) => string) | undefined>} */
const HOST_EVENTS = {
  created: () => "The room opened.",
  joined: (who) => `${who} sat down.`,
  left: (who) => `${who} left.`,
  watching: (who) => `${who} came to watch.`,
  ready: (who, _, view) => (view.playing ? "" : `${who} got ready.`),
  kicked: (_, { playerID }, view) => `${view.nameOf(playerID)} was removed.`,
  owner: (who) => who && `${who} took over the room.`,
  locked: (_, { locked }) => (locked ? "The room has a new key." : "The room was unlocked."),
  started: () => "The game began.",
  finished: () => "The game ended.",
  abandoned: () => "The game was abandoned.",
  timeout: (who) => (who ? `${who} ran out of time, so the host moved.` : "Time ran out, so the host moved."),
  gone: (_, { playerID }, view) => `${view.nameOf(playerID)} has been away for a while.`,
  stood_in: (_, { playerID }, view) => `A bot stands in for ${view.nameOf(playerID)}.`,
  returned: (who) => `${who} came back, and the bot stopped playing.`,
  claimed: (who) => `${who} claimed the win.`,
  undone: (who) => `${who} took the last move back.`,
  took_row: (who) => `${who} took over a row of the sheet.`,
  closed: () => "An operator closed the room.",
  fault: () => "The game's rules failed.",
};

/** @param {RoomEvent} event @param {RoomView} view */
function sentence(event, view) {
  if (view.info?.table && event.text) return event.text; // in another game, `text` may be any fact
  const { game } = view.room;
  const hosts = UNTOLD.includes(event.type) ? "" : HOST_EVENTS[event.type]?.(view.who(event.playerID), event, view);
  const games = () => faceOf(game).describe(event, view);
  // The face of an added game makes up words for any event, so there the host's sentence comes first.
  return KNOWN_GAMES.includes(game) ? (games() ?? hosts) : (hosts ?? games());
}

/** @param {Happening} happening @param {RoomView} view */
function told({ event, secret }, view) {
  const text = sentence(event, view);
  return text && (secret ? `${text} (Secret)` : text);
}

/** Every sentence of the last change to the table. @param {RoomView} view */
export function lastChange(view) {
  const { happenings } = feed;
  let last = happenings.length - 1;
  while (last >= 0 && (ASIDES.includes(happenings[last].event.type) || !told(happenings[last], view))) last--;
  const change = happenings.filter(({ seq }) => seq === happenings[last]?.seq);
  return change.flatMap((happening) => told(happening, view) || []).join(" ");
}

let shown = { code: "", events: EVENTS_A_PAGE };

/** @param {RoomView} view */
export function log(view) {
  if (shown.code !== view.room.code) shown = { code: view.room.code, events: EVENTS_A_PAGE };
  const lines = feed.happenings.slice(-shown.events).flatMap((happening) => {
    const text = told(happening, view);
    return text ? h("p", { key: happening.key }, text) : [];
  });
  const showAll = () => {
    shown.events = Infinity;
    redraw();
  };
  const cut = feed.happenings.length > shown.events && view.attending;
  return tail("Moves", "group", cut ? [h("p", { key: "all" }, button(showAll, "Show from the start")), ...lines] : lines);
}
