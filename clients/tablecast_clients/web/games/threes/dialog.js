import { roomSheet } from "../../screens/room-menu.js";
import { h } from "../../ui/dom.js";

/** @typedef {import("../../app/room-view.js").RoomView} RoomView */
/** @typedef {import("../../ui/dom.js").Child} Child */

/**
 * A dialog about a row or a cell, which another player may take away while it is open.
 * @param {string} title @param {RoomView} opened @param {(view: RoomView) => Child} content
 */
export const openDialog = (title, opened, content) =>
  roomSheet(title, opened.room.code, (view) => content(view) || h("p", null, "That is no longer on the sheet."));

/** @param {RoomView} view @param {string} playerID @returns {ThreesScore | undefined} */
export const rowOf = (view, playerID) => view.scoreboard.find((row) => row.playerID === playerID);
