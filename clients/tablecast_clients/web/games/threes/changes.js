// Changes to a scorekeeper's sheet in words: as sentences for the log, and as what Undo would take back.

import { feed } from "../../app/feed.js";
import { isolated } from "../../ui/words.js";
import { bonus, houseRules } from "./rules.js";

/** @typedef {import("../../app/room-view.js").RoomView} RoomView */

/** After a reload, the page has no name for a row that has left the sheet. @param {RoomView} view */
const nameOf = (view, playerID = "") => (feed.names.has(playerID) ? view.nameOf(playerID) : "a former player");

/** @param {RoomView} view */
const subject = (view, playerID = "") => (feed.names.has(playerID) ? view.who(playerID) : "A former player");

/** @param {RoomEvent} event @param {RoomView} view */
function recorded({ playerID, by, round, points, cleared, perfectCut, cutFrom }, view) {
  const name = nameOf(view, playerID);
  const moved = cutFrom ? `, and ${nameOf(view, cutFrom)} no longer has it` : "";
  const sentences = [
    points !== undefined && `${subject(view, by)} entered ${points} for ${name} in round ${round}.`,
    cleared && `${subject(view, by)} cleared ${name}'s points in round ${round}.`,
    perfectCut && `${name} has round ${round}'s perfect cut (${bonus(houseRules(view.room.options))})${moved}.`,
    perfectCut === false && `${name} has no perfect cut in round ${round}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/**
 * A step of the game, as the object of "undo".
 * @param {Record<string, any>} step The topic `undo`, or the event `undone`. @param {RoomView} view
 */
export function change({ command, events, row, name: guestName }, view) {
  const { playerID, round, points, cleared, perfectCut } = events[0] ?? {};
  const name = nameOf(view, playerID);
  switch (command) {
    case "RECORD":
      if (points !== undefined) return `${points} for ${name} in round ${round}`;
      if (cleared) return `clearing ${name}'s round ${round}`;
      return `${perfectCut ? "" : "removing "}${name}'s perfect cut in round ${round}`;
    case "NEXT_ROUND":
      return events.at(-1).type === "round_began" ? `the start of round ${round + 1}` : "the end of the game";
    case "FINISH":
      return "the early finish";
    case "ARRIVE":
      return `adding ${name}`;
    case "RETIRE":
      return `${name} going home`;
    case "COME_BACK":
      return `${name} coming back`;
    case "REMOVE":
      return `taking ${isolated(guestName)} off the sheet`;
    case "TAKE_ROW":
      return `handing over ${guestName ? isolated(guestName) : nameOf(view, row)}'s row`;
    default:
      return "the last change";
  }
}

/** @param {RoomEvent} event @param {RoomView} view */
export function describe(event, view) {
  const who = subject(view, event.playerID);
  const missed = event.rounds?.some?.((/** @type {number | null} */ points) => points !== null);
  switch (event.type) {
    case "recorded":
      return recorded(event, view);
    case "round_began":
      return `Round ${event.round} began.`;
    case "ended_early":
      return `${who} finished early.`;
    case "arrived":
      return missed ? `${who} came late, and got the highest points of each round missed.` : "";
    case "retired":
      return `${who} stopped playing.`;
    case "came_back":
      return `${who} came back.`;
    case "removed":
      return `${who} was taken off the sheet.`;
    case "took_row":
      return `${who} took over ${nameOf(view, event.row)}'s row.`;
    case "undone":
      return `${who} undid ${change(event, view)}.`;
    default:
      return undefined;
  }
}
