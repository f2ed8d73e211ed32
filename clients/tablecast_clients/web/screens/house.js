// Booking a seat in the house table's next game.

import { session } from "../app/session.js";
import { button } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { hasSeat, HOUSE } from "./catalogue.js";
import { note } from "./frame.js";

/** @param {import("../app/room-view.js").RoomView} view */
export function booking({ room, me, playing, attending }) {
  if (room.code !== HOUSE || !attending) return null;
  if (session.attendance?.booked) {
    const cancel = button(() => session.ask("BOOK", { cancel: true }), "Cancel my seat");
    return note([icon("check"), " You have a seat booked in the next game."], cancel);
  }
  const open = playing || (!me && !hasSeat(room));
  return open && button(() => session.ask("BOOK"), "Seat me for the next game");
}
