// The top of the lobby: the room that I am in, the others that keep a place for me, and why I lost one.

import { myRooms, refreshMyRooms } from "../app/queries.js";
import { pageLink } from "../app/route.js";
import { session } from "../app/session.js";
import { whereabouts } from "../app/whereabouts.js";
import { button, iconButton, named, pressable, primaryButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { confirmFirst } from "../ui/sheet.js";
import { isolated, listed } from "../ui/words.js";
import { caption, infoOf, kickedFrom, titleOf } from "./catalogue.js";
import { quickMatch, takeSeat } from "./entering.js";
import { note } from "./frame.js";

/** What giving up my place in a room does. @param {Room} room */
export function costOfLeaving({ game, status, players }) {
  const others = players.some(({ playerID, kind }) => kind === "human" && playerID !== session.me?.id);
  if (status !== "playing") return others ? "The room goes on without you." : "Nobody else is in it.";
  if (infoOf(game)?.online === false) return "Your row stays, as a guest's.";
  return others ? "A bot takes over your seat, and you come last." : "The game ends, and no rating changes.";
}

export function returnLink() {
  const { room, me } = session;
  if (!room) return null;
  const myTurn = session.topics.text(`sessions/${me?.id}/status`) === "TURN";
  return pageLink(
    "return",
    `/r/${room.code}`,
    null,
    h("span", null, myTurn ? "It is your turn at " : "You are at ", named(room.name)),
    h("strong", null, "Return", icon("send")),
  );
}

export function partingNote() {
  const { parting, told } = whereabouts;
  const okay = button(() => whereabouts.dismiss(), "OK");
  if (told) return note(told, okay);
  if (!parting) return null;
  if (parting.searching) {
    const again = primaryButton(() => quickMatch(parting.game), "Search again");
    return note(`Your search for a game of ${titleOf(parting.game)} ended while you were away.`, okay, again);
  }
  /** @type {Room | null} */
  const room = session.topics.json(`rooms/${parting.code}`);
  const closed = !room && session.link.knows(`rooms/${parting.code}`);
  const reason = room && kickedFrom(room) ? "You were removed, and may only watch it." : closed ? "It has closed." : "";
  return note(`You are no longer in that room. ${reason}`, okay);
}

/** @param {MyRoom} room */
function progress({ status, turn, myTurn, players }) {
  if (status === "waiting") return "Not started";
  if (status !== "playing") return "Over";
  if (myTurn) return h("span.tag.turn", null, "Your turn");
  const inTurn = players.find(({ playerID }) => playerID === turn);
  return inTurn ? `${isolated(inTurn.name)}'s turn` : "Playing";
}

/** @param {MyRoom} room */
function row(room) {
  const { code, name, players } = room;
  const others = players.flatMap((player) => (player.playerID === session.me?.id ? [] : isolated(player.name)));
  const leave = async () => {
    await session.send("LEAVE", { room: code });
    refreshMyRooms();
  };
  const confirmLeave = () => confirmFirst(`Leave ${isolated(name)}?`, costOfLeaving(room), "Leave", leave);
  return h(
    "li",
    { key: code },
    h(
      "div.grow",
      null,
      h("strong", null, named(name)),
      h("small", null, caption(room, others.length > 0 && `with ${listed(others)}`)),
      h("small", null, progress(room)),
    ),
    pressable("button", () => takeSeat(code), { "aria-label": `Go back to ${name}` }, "Go back"),
    iconButton(confirmLeave, "leave", `Leave ${name}`),
  );
}

export function myGames() {
  refreshMyRooms();
  const rooms = myRooms();
  // The room that I am in has its own link, so it needs no list by itself.
  if (rooms.every(({ code }) => code === session.attendance?.room)) return null;
  return h("section.tables.my-games", null, h("h2", null, "My games"), h("ul.rows.panel", null, rooms.map(row)));
}
