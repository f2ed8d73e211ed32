// The room that I attend.

import { catchUp } from "../app/queries.js";
import { pageLink } from "../app/route.js";
import { iconButton, named, panel } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { redraw } from "../ui/redraw.js";
import { caption } from "./catalogue.js";
import { chatButton, chatPanel } from "./chat.js";
import { page } from "./frame.js";
import { log } from "./log.js";
import { openRoomMenu } from "./room-menu.js";
import { openRules } from "./rules.js";
import { table } from "./table.js";
import { stillAtLastGame, waitingRoom } from "./waiting.js";

const wide = matchMedia("(min-width: 60rem) and (min-height: 30.01rem)");
wide.addEventListener("change", redraw);

/** @param {import("../app/room-view.js").RoomView} view */
export function roomScreen(view) {
  const { room } = view;
  catchUp(room);
  const atTable = room.status !== "waiting" ? view : stillAtLastGame(view) && view.lastGame;
  const side = wide.matches && h("div.side", null, atTable && panel("Moves", log(view)), panel("Chat", chatPanel()));
  const bar = [
    pageLink("icon-button", "/", { "aria-label": "Lobby", title: "Lobby" }, icon("back")),
    h(
      "div.grow",
      null,
      h("h1", null, named(room.name)),
      h("small", null, caption(room, room.code, !view.me && "watching")),
    ),
    iconButton(() => openRules(room), "book", "Rules"),
    !side && chatButton(),
    iconButton(() => openRoomMenu(room.code), "menu", "Room menu"),
  ];
  return page("room", bar, h("div.centre", null, atTable ? table(atTable) : waitingRoom(view)), side);
}
