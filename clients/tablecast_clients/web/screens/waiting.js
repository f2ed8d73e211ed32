// A room before its game: who is here, how to get in, and the start.

import { session } from "../app/session.js";
import { button, panel, primaryButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { copyable, qrCode } from "../ui/share.js";
import { counted } from "../ui/words.js";
import { hasSeat, HOUSE } from "./catalogue.js";
import { optionsOf } from "./new-room.js";
import { playerList, seatOrder } from "./players.js";
import { summary } from "./summary.js";

/** @typedef {import("../app/room-view.js").RoomView} RoomView */

/** @param {string} code */
export const joinLink = (code) => `${session.base}/r/${code}`;

/** @param {Room} room */
export const invite = ({ code, locked }) =>
  h(
    "div.invite",
    null,
    qrCode(joinLink(code), "QR code of this room's link"),
    h(
      "div",
      null,
      h("p.eyebrow", null, "Room code"),
      h("p.room-code", null, code),
      h("p.quiet", null, locked ? "Newcomers need the key too." : "Scan it, or send the link."),
    ),
    session.me ? copyable("link", joinLink(code)) : h("p.address", null, joinLink(code).replace(/^\w+:\/\//, "")),
  );

/** @param {RoomView} view */
export function waitingRoom(view) {
  return [
    summary(view),
    h(
      "div.waiting",
      null,
      panel(`Seats · ${view.room.players.length} of ${view.info?.maxPlayers ?? "?"}`, playerList(view), start(view)),
      panel("Invite", invite(view.room), settings(view)),
    ),
  ];
}

/** @param {RoomView} view */
function settings({ info, room }) {
  const shown = (/** @type {unknown} */ value) =>
    typeof value === "boolean" ? (value ? "yes" : "no") : JSON.stringify(value);
  const options = info ? optionsOf(info).filter(([name]) => name in room.options) : [];
  return h(
    "ul.settings",
    { "aria-label": "Options" },
    options.map(([name, { title }]) => h("li.tag", null, `${title}: ${shown(room.options[name])}`)),
  );
}

/** @param {RoomView} view */
function start({ room, info, me, isOwner }) {
  const missing = (info?.minPlayers ?? 0) - room.players.length;
  const need = missing > 0 && `It needs ${counted(missing, "more player")}.`;
  /** @param {import("../ui/dom.js").Child} control @param {string | false} note */
  const offer = (control, note) => h("div.start", null, control, h("p.quiet", { role: "status" }, note));

  if (!me) {
    const sit = () => (room.code === HOUSE ? session.send("READY") : session.send("JOIN", { room: room.code }));
    return offer(hasSeat(room) && primaryButton(sit, "Take a seat"), "You are watching.");
  }
  if (isOwner) {
    const order = seatOrder(room).map(({ playerID }) => playerID);
    const begin = missing <= 0 && (() => session.send("START", { order }));
    return offer(primaryButton(begin, "Start game"), need || "The seats play from the top down.");
  }
  if (info?.online === false) return offer(null, "The owner starts the game.");
  if (!room.players.some((player) => player.playerID === me && player.ready)) {
    return offer(
      primaryButton(() => session.send("READY"), "I am ready"),
      need,
    );
  }
  const next = room.quick ? "It starts in a moment." : "It starts when everyone is ready.";
  return offer(button(null, icon("check"), "Ready"), need || next);
}
