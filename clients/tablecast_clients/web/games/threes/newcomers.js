// Letting a newcomer onto a running sheet: into a row of their own, or one that is already there.

import { session } from "../../app/session.js";
import { note } from "../../screens/frame.js";
import { button, primaryButton } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { isolated } from "../../ui/words.js";
import { openDialog, rowOf } from "./dialog.js";
import { choice } from "./rows.js";

/** @typedef {import("../../app/room-view.js").RoomView} RoomView */

/** @param {RoomView} view */
const rowsToTake = ({ room }) =>
  room.players.filter(({ playerID, kind, gone }) => (kind === "guest" || gone) && !room.kicked?.includes(playerID));

/** @param {RoomView} view */
const hasRoom = ({ room, info }) => room.players.length < (info?.maxPlayers ?? 0);

/** @param {RoomView} opened @param {string} title @param {string} playerID */
function chooseRow(opened, title, playerID) {
  openDialog(title, opened, (view) => {
    const seat = (/** @type {string | undefined} */ row) => () => view.send("SEAT", { playerID, row });
    const takeOver = (/** @type {Player} */ player) =>
      choice(
        seat(player.playerID),
        `${isolated(player.name)}'s row`,
        `Carries on from a total of ${rowOf(view, player.playerID)?.score}.`,
      );
    const justAway = view.room.players.filter(({ kind, present, gone }) => kind === "human" && !present && !gone);
    return [
      h(
        "div.menu.row-choices",
        null,
        hasRoom(view) && choice(seat(undefined), "A new row", "Each missed round counts as its highest points."),
        rowsToTake(view).map(takeOver),
      ),
      !hasRoom(view) && h("p.quiet", null, "The sheet is full, so there is no new row."),
      justAway.map(({ name }) =>
        h("p.quiet", null, `${isolated(name)} has only just gone offline. That row is offered here if they stay away.`),
      ),
    ];
  });
}

/** @param {RoomView} view @param {{playerID: string, name: string}} newcomer */
function request(view, { playerID, name }) {
  const onlyNewRow = hasRoom(view) && view.room.players.every(({ kind, present }) => kind === "human" && present);
  const admit = () =>
    onlyNewRow ? view.send("SEAT", { playerID }) : chooseRow(view, `Which row does ${isolated(name)} get?`, playerID);
  return note(
    `${isolated(name)} asks to join.`,
    button(() => view.send("SEAT", { playerID, refuse: true }), "Not now"),
    primaryButton(admit, "Let in"),
  );
}

/** @param {RoomView} view @param {string} me */
function wayIn(view, me) {
  const { code, players, asking, kicked, locked, options } = view.room;
  if (kicked?.includes(me)) return note("The owner removed you from this sheet. You can only watch.");
  if (players.every(({ kind, gone }) => kind !== "human" || gone)) {
    return note(
      locked || players.every(({ kind }) => kind !== "human")
        ? "Nobody who keeps this sheet is online, so you may let yourself in."
        : "Nobody who keeps this sheet is online. Once they have been away for ten minutes, you may let yourself in.",
      primaryButton(() => chooseRow(view, "Which row is yours?", me), "Take a row"),
    );
  }
  if (asking?.some(({ playerID }) => playerID === me)) {
    return note("You have asked to join. You watch until a player lets you in.");
  }
  const join = () => session.send("JOIN", { room: code });
  if (options.admit === "ask") return note("You are watching.", primaryButton(join, "Ask to join"));
  return hasRoom(view) && note("You are watching.", primaryButton(join, "Take a row"));
}

/** For players, who is asking to join. For a spectator, how to get in. @param {RoomView} view */
export function newcomers(view) {
  if (!view.playing || !view.attending || !session.me) return null;
  if (!view.me) return wayIn(view, session.me.id);
  const [first, ...others] = view.room.asking ?? [];
  return (
    first &&
    h(
      "div.stack",
      { key: first.playerID },
      request(view, first),
      others.length > 0 && h("p.quiet", null, `${others.length} more waiting to join.`),
    )
  );
}
