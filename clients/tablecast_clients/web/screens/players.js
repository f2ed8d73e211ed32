// The list of seats, with what the owner can do to them.

import { session } from "../app/session.js";
import { avatar, button, field, firstTap, form, iconButton, named } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { redraw } from "../ui/redraw.js";
import { confirmFirst } from "../ui/sheet.js";
import { counted, inWords, isolated } from "../ui/words.js";
import { hasSeat } from "./catalogue.js";

/** @typedef {import("../app/room-view.js").RoomView} RoomView */

/** The order that the owner has arranged. The host hears of it with START. */
let arranged = { code: "", order: /** @type {string[]} */ ([]) };

/** @param {Room} room */
export function seatOrder({ code, status, players }) {
  const order = arranged.code === code && status === "waiting" ? arranged.order : [];
  const place = (/** @type {Player} */ { playerID }) => order.indexOf(playerID) + 1 || order.length + 1;
  return [...players].sort((a, b) => place(a) - place(b));
}

/** @param {Room} room @param {number} seat */
function moveUp(room, seat) {
  const order = seatOrder(room).map(({ playerID }) => playerID);
  order.splice(seat - 1, 0, ...order.splice(seat, 1));
  arranged = { code: room.code, order };
  redraw();
}

/** @param {RoomView} view @param {Player} player */
function standing({ room, me }, { playerID, kind, level, present }) {
  const nature = kind === "human" ? (present ? "Here" : "Away") : inWords(`${level ?? ""} ${kind}`.trim());
  return [playerID === me ? "You" : nature, playerID === room.owner && "owner"].filter(Boolean).join(" · ");
}

/** @param {RoomView} view @param {Player} player @param {number} seat */
function ownerControls({ room, me }, { playerID, name, kind }, seat) {
  const waiting = room.status === "waiting";
  const kick = () => session.send("KICK", { playerID });
  const confirmKick = () =>
    confirmFirst(`Remove ${isolated(name)}?`, "They cannot take a seat here again.", "Remove", kick);
  const handOver = () =>
    confirmFirst(
      `Hand the room to ${isolated(name)}?`,
      "They will start games and manage the seats.",
      "Hand over",
      () => session.send("TRANSFER", { playerID }),
    );
  const removable = playerID !== me && (waiting || kind !== "bot");
  return h(
    "div.controls",
    null,
    waiting && seat > 0 && iconButton(() => moveUp(room, seat), "up", `Move ${name} up`),
    playerID !== me && kind === "human" && iconButton(handOver, "crown", `Hand the room to ${name}`),
    removable && iconButton(waiting && kind !== "human" ? firstTap(kick) : confirmKick, "close", `Remove ${name}`),
  );
}

/** @param {RoomView} view */
export function playerList(view) {
  const { room } = view;
  const waiting = room.status === "waiting";
  const wanted = waiting ? Math.max(0, (view.info?.minPlayers ?? 0) - room.players.length) : 0;
  return [
    h(
      "ol.rows.players",
      null,
      (view.isOwner ? seatOrder(room) : room.players).map((player, seat) =>
        h(
          "li",
          {
            key: player.playerID,
            "data-fly": waiting && `seat ${player.playerID}`,
            class: { away: player.kind === "human" && !player.present },
          },
          avatar(player, room.players.indexOf(player)),
          h(
            "div.grow",
            null,
            h("strong", null, named(player.name)),
            h(
              "small",
              null,
              standing(view, player),
              waiting && player.kind === "human" && player.ready && h("span.tag.ready", null, icon("check"), "Ready"),
            ),
          ),
          view.isOwner && ownerControls(view, player, seat),
        ),
      ),
      Array.from({ length: wanted }, () => h("li.vacant", null, h("span.avatar"), "Waiting for a player")),
    ),
    room.spectators > 0 && h("p.quiet", null, `${counted(room.spectators, "spectator")} watching`),
    hasSeat(room) && newcomers(view),
  ];
}

/** @param {RoomView} view */
function newcomers(view) {
  if (view.info?.online) {
    const add = (/** @type {string} */ level) =>
      button(() => session.send("ADD_BOT", { level }), icon("bot"), `Add ${level} bot`);
    return view.isOwner && h("div.actions", null, add("easy"), add("hard"));
  }
  /** @param {Record<string, string>} values @param {HTMLFormElement} element */
  const addGuest = ({ guest }, element) => {
    session.send("ADD_GUEST", { name: guest });
    element.reset();
  };
  return (
    view.me &&
    form(
      "inline",
      addGuest,
      field("A player with no phone", { name: "guest", required: true, maxlength: 40, placeholder: "Name" }),
      h("button.button", { type: "submit" }, icon("plus"), "Add guest"),
    )
  );
}
