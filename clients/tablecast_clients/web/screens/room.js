// The room that I attend.

import { feed } from "../app/feed.js";
import { RoomView } from "../app/room-view.js";
import { pageLink } from "../app/route.js";
import { session } from "../app/session.js";
import { button, field, form, iconButton, named, panel, pressable, submitButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { redraw } from "../ui/redraw.js";
import { closeSheet, confirmFirst, openSheet, sheetTitle } from "../ui/sheet.js";
import { toast } from "../ui/toast.js";
import { isolated } from "../ui/words.js";
import { HOUSE, titleOf } from "./catalogue.js";
import { page } from "./frame.js";
import { openOtherDevice } from "./login.js";
import { playerList } from "./players.js";
import { openProfile } from "./profile.js";
import { openRules } from "./rules.js";
import { table } from "./table.js";
import { chat, log } from "./talk.js";
import { invite, waitingRoom } from "./waiting.js";

const wide = matchMedia("(min-width: 60rem)");
wide.addEventListener("change", redraw);

/** @type {ChatLine | undefined} */
let lastShown;

/** @param {RoomView} view */
export function roomScreen(view) {
  const { room } = view;
  const waiting = room.status === "waiting";
  const side = wide.matches && h("div.side", null, !waiting && panel("Moves", log(view)), panel("Chat", chat()));
  const bar = [
    pageLink("icon-button", "/", { "aria-label": "Lobby", title: "Lobby" }, icon("back")),
    h(
      "div.grow",
      null,
      h("h1", null, named(room.name)),
      h("small", null, `${titleOf(room.game)} · ${room.code}`, !view.me && " · watching"),
    ),
    iconButton(() => openRules(room.game), "book", "Rules"),
    !side && chatButton(),
    iconButton(() => roomSheet("This room", room.code, menu), "menu", "Room menu"),
  ];
  return page("room", bar, h("div.centre", null, waiting ? waitingRoom(view) : [houseOffer(view), table(view)]), side);
}

/** @param {RoomView} view */
function houseOffer({ room, me }) {
  if (me || room.code !== HOUSE) return null;
  const book = async () => (await session.send("READY")).ok && toast("You will be seated for the next game.");
  return button(book, "Seat me for the next game");
}

function chatButton() {
  const newest = feed.chat.at(-1);
  if (sheetTitle() === "Chat") feed.unread = 0;
  if (feed.unread && newest && newest !== lastShown) toast(`${isolated(newest.name)}: ${newest.text}`);
  lastShown = newest;
  const label = feed.unread ? `Chat, ${feed.unread} unread` : "Chat";
  return pressable(
    "icon-button",
    () => openSheet("Chat", chat),
    { "aria-label": label },
    icon("chat"),
    feed.unread > 0 && h("span.badge", null, feed.unread),
  );
}

/**
 * A sheet that follows the room as it changes.
 * @param {string} title @param {string} code @param {(view: RoomView) => import("../ui/dom.js").Child} content
 */
function roomSheet(title, code, content) {
  openSheet(title, () => {
    const room = session.topics.json(`rooms/${code}`);
    return room && content(new RoomView(room));
  });
}

/** @param {RoomView} view */
function menu(view) {
  const { code, name } = view.room;
  const rename = async (/** @type {Record<string, string>} */ { room }) =>
    (await session.send("RENAME", { name: room })).ok && closeSheet();
  return [
    view.isOwner &&
      form(
        "inline",
        rename,
        field("Room name", { name: "room", value: name, required: true, maxlength: 40 }),
        submitButton("Rename"),
      ),
    h(
      "div.menu",
      null,
      button(() => roomSheet("Invite", code, ({ room }) => invite(room)), icon("plus"), "Invite"),
      button(() => roomSheet("Players", code, playerList), icon("person"), "Players"),
      !wide.matches && button(() => roomSheet("Moves", code, log), icon("clock"), "Moves so far"),
      h("a.button", { href: `/tv/${code}`, target: "_blank" }, icon("tv"), "Show on a big screen"),
      button(openOtherDevice, icon("phone"), "Use on another device"),
      button(openProfile, icon("pencil"), "Name and settings"),
      pressable("button.danger", () => leave(view), null, icon("leave"), "Leave the room"),
    ),
  ];
}

/** @param {RoomView} view */
function leave({ playing, me, info }) {
  const go = () => session.send("LEAVE");
  if (!playing || !me) return go();
  const consequence = info?.online ? "A bot plays your seat on, and you come last." : "Your row stays, as a guest's.";
  return confirmFirst("Leave this game?", consequence, "Leave", go);
}
