// Changing who is on the sheet: a guest's name, going home, coming back, and taking a guest off.

import { session } from "../../app/session.js";
import { button, field, form, iconButton, pressable, submitButton } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { closeSheet, confirmFirst, openSheet } from "../../ui/sheet.js";
import { isolated } from "../../ui/words.js";
import { openDialog, rowOf } from "./dialog.js";

/** @typedef {import("../../app/room-view.js").RoomView} RoomView */

/**
 * A choice in a dialog, with what it leads to.
 * @param {() => unknown} action @param {string} label @param {string} effect
 */
export const choice = (action, label, effect) =>
  button(
    () => {
      closeSheet();
      action();
    },
    h("span", null, label, h("small", null, effect)),
  );

/** The seat of a player who has left has the kind "guest" too. @param {Player} [player] */
export const isGuest = (player) => player?.kind === "guest" && !player.left;

/** @param {RoomView} view @param {string} playerID */
export const goHome = (view, playerID) => () => view.send("GO_HOME", { playerID });

/** A player whom the owner has banned cannot come back. @param {RoomView} view @param {string} playerID */
export const comeBack = (view, playerID) =>
  view.room.kicked?.includes(playerID) ? null : () => view.send("SEAT", { playerID });

/** @param {RoomView} view @param {Player} guest */
function renameForm(view, { playerID, name, plainName }) {
  const rename = async (/** @type {Record<string, string>} */ { guest }) =>
    (await view.send("RENAME", { playerID, name: guest })).ok && closeSheet();
  return form(
    "inline",
    rename,
    field("Name", { name: "guest", value: plainName ?? name, required: true, maxlength: 40 }),
    submitButton("Rename"),
  );
}

/** @param {RoomView} view @param {Player} guest */
function removeButton(view, { playerID, name }) {
  const remove = () => view.send("REMOVE_GUEST", { playerID });
  const consequence =
    view.room.status === "waiting" ? "You can add them again." : "Their points go too. Undo brings them back.";
  const ask = () => confirmFirst(`Take ${isolated(name)} off the sheet?`, consequence, "Take off", remove);
  return pressable(
    "button.danger",
    ask,
    null,
    h("span", null, "Take off the sheet", h("small", null, "For a guest added by mistake.")),
  );
}

/** @param {RoomView} view @param {Player} player */
function rowChoices(view, player) {
  const { playerID } = player;
  const mine = playerID === view.me;
  const retired = rowOf(view, playerID)?.retired;
  const back = view.playing && retired && comeBack(view, playerID);
  return [
    isGuest(player) && renameForm(view, player),
    h(
      "div.menu.row-choices",
      null,
      view.playing &&
        !retired &&
        choice(
          goHome(view, playerID),
          mine ? "I have stopped playing" : "Has gone home",
          "No round waits for this row, and it comes last. It can come back later.",
        ),
      back && choice(back, mine ? "I am back" : "Is back", "Each missed round counts as its highest points."),
      isGuest(player) && removeButton(view, player),
    ),
  ];
}

/** Whether `openRow` has anything to offer. @param {RoomView} view @param {string} playerID */
export const canChange = (view, playerID) =>
  view.me !== null &&
  !view.room.kicked?.includes(playerID) &&
  (view.playing || isGuest(view.player(playerID)));

/** @param {RoomView} opened @param {{playerID: string, name: string}} row */
export const openRow = (opened, { playerID, name }) =>
  openDialog(isolated(name), opened, (view) => {
    const player = view.player(playerID);
    return player && rowChoices(view, player);
  });

/** @param {RoomView} view @param {Player} player */
export const playerControls = (view, player) =>
  canChange(view, player.playerID) && iconButton(() => openRow(view, player), "pencil", `Change ${player.name}`);

/** A row that is left behind would hold up the round, so ask what becomes of it. @param {RoomView} view */
export function leave(view) {
  const { me } = view;
  if (!view.playing || !me || rowOf(view, me)?.retired) return false;
  const go = () => session.send("LEAVE");
  const stop = async () => (await goHome(view, me)()).ok && go();
  openSheet("Have you stopped playing?", () =>
    h(
      "div.menu.row-choices",
      null,
      choice(stop, "Yes, I am going home", "No round waits for you, and your row comes last. You can come back later."),
      choice(go, "No, I play on without this device", "The others enter your points."),
      button(closeSheet, "Stay in the room"),
    ),
  );
  return true;
}
