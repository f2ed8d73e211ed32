// What a room's link shows to someone who is not in it.

import { pageLink } from "../app/route.js";
import { session } from "../app/session.js";
import { faceOf } from "../games/index.js";
import { avatar, field, form, named, pressable, submitButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { hasSeat, HOUSE, titleOf } from "./catalogue.js";
import { brand, notice, page } from "./frame.js";
import { nameField } from "./profile.js";

/** @param {string} room @param {string} [key] */
export async function takeSeat(room, key) {
  const reply = await session.send("JOIN", { room, key });
  // At the house table, READY books a seat in the next game.
  if (reply.ok && room === HOUSE && session.attendance?.type === "SPECTATOR") session.send("READY");
}

/** @param {import("../app/room-view.js").RoomView} view */
export function invitation({ room }) {
  const mine = room.players.some((player) => player.playerID === session.me?.id);
  const seat = mine || hasSeat(room) || room.code === HOUSE;
  const enter = (/** @type {Record<string, string>} */ { player, key, pressed }) => {
    session.rename(player);
    if (seat && pressed !== "watch") takeSeat(room.code, key);
    else session.send("JOIN", { room: room.code, key, spectate: true });
  };
  return page(
    "notice",
    brand("/"),
    h(
      "section.panel.invitation",
      null,
      h("div.art", { "aria-hidden": true }, faceOf(room.game).art()),
      h("p.eyebrow", null, `${titleOf(room.game)} · ${room.status}`),
      h("h1", null, named(room.name)),
      h(
        "ul.guests",
        null,
        room.players.map((player, seat) => h("li", null, avatar(player, seat), named(player.name))),
      ),
      form(
        "stack",
        enter,
        nameField(),
        room.locked &&
          !mine &&
          field("Key", { name: "key", required: true, autocapitalize: "none" }, "This room is locked."),
        submitButton(mine ? "Return to my seat" : seat ? "Take a seat" : "Watch"),
        seat && !mine && h("button.button", { type: "submit", value: "watch" }, "Just watch"),
      ),
    ),
  );
}

/** @param {string} code @param {boolean} tv */
export function noSuchRoom(code, tv) {
  return notice(
    `No room ${code} is open`,
    h("p", null, "Check the code. A game that has rested for a day is put away until one of its players comes back."),
    h(
      "div.actions",
      null,
      !tv && pressable("button", () => takeSeat(code), null, "Bring it back"),
      pageLink("button.primary", tv ? "/tv" : "/", null, tv ? "See all tables" : "Go to the lobby"),
    ),
  );
}
