// How each game looks. To give a game its own table, write a Face and list it here.

import { punto } from "./punto/face.js";
import { resnappt } from "./resnappt/face.js";
import { threes } from "./threes/online.js";
import { scorekeeper } from "./threes/scorekeeper.js";
import { unknown } from "./unknown.js";

/** @typedef {import("../app/room-view.js").RoomView} RoomView */
/** @typedef {import("../ui/dom.js").Child} Child */
/**
 * @typedef {object} Face
 * @property {string} style The class of its table.
 * @property {string} blurb One line for the lobby.
 * @property {() => Child} art A few cards for the lobby.
 * @property {() => Child} rules
 * @property {(view: RoomView) => Child} felt What lies on the table.
 * @property {(view: RoomView) => Child} below My hand, and whatever else is off the table.
 * @property {(event: RoomEvent, view: RoomView) => string | undefined} describe A sentence for the log.
 * @property {(view: RoomView) => {title?: string, hint?: string, control?: Child}} [prompt]
 * @property {(view: RoomView, playerID: string) => Child} [seatNote]
 */

/** @type {Map<string, Face>} */
const FACES = new Map(Object.entries({ resnappt, punto, threes, "threes-scorekeeper": scorekeeper }));

export const KNOWN_GAMES = [...FACES.keys()];

/** @param {string} game */
export const faceOf = (game) => FACES.get(game) ?? unknown;
