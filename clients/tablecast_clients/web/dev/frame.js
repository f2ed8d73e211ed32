// One seat's phone, or the television. It draws the players' own screens, from topics that no broker brought.

import { feed } from "../app/feed.js";
import { RoomView } from "../app/room-view.js";
import { session } from "../app/session.js";
import { Topics } from "../net/topics.js";
import { page } from "../screens/frame.js";
import { openRules } from "../screens/rules.js";
import { table } from "../screens/table.js";
import { television } from "../screens/television.js";
import { iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { ask } from "./socket.js";

const CODE = "DEV";

/**
 * Gives the session its topics and takes its commands. Returns the function that hears each new state.
 * @param {number | null} seat
 */
export function standInForHost(seat) {
  const topics = new Topics();
  session.link = /** @type {any} */ ({ topics, config: null, state: "online", wake() {} });
  session.send = async (command, message, guard) => {
    ask("command", { seat, command, message, offer: guard?.offer });
    return { ok: true };
  };

  return (/** @type {Dev.State} */ { seats, table: shown }) => {
    if (!shown) return;
    const me = seat === null ? undefined : seats[seat];
    session.me = me ? { id: me.playerID, name: me.name, secret: "" } : null;
    topics.markStale();
    for (const [topic, text] of Object.entries(shown.topics)) topics.set({ topic, text, retained: false });
    topics.dropStale();
    feed.follow(""); // the author may have gone back, so the log starts afresh
    feed.follow(CODE);
    for (const change of shown.changes) {
      feed.confided({ ...change, events: change.whispers[me?.playerID ?? ""] ?? [] });
      feed.happened(change, false);
    }
  };
}

/** @param {boolean} tv */
export function frame(tv) {
  /** @type {Room | null} */
  const room = session.topics.json(`rooms/${CODE}`);
  if (!room) return null;
  const view = new RoomView(room);
  if (tv) return television(view);
  const bar = [h("div.grow", null, h("h1", null, room.name)), iconButton(() => openRules(room), "book", "Rules")];
  return page("room.dev-seat", bar, h("div.centre", null, table(view)));
}
