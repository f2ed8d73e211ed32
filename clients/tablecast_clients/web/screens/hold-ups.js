// What holds a running game up, and the way on: a player who is gone, or rules that have failed.

import { session } from "../app/session.js";
import { button, primaryButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { confirmFirst } from "../ui/sheet.js";
import { listed } from "../ui/words.js";
import { note } from "./frame.js";

/** @typedef {import("../app/room-view.js").RoomView} RoomView */

/** Whether each of my human opponents has left, or is gone from a game with a turn limit. @param {RoomView} view */
function mayClaim(view) {
  const { players, options } = view.room;
  const myTeam = view.player(view.me)?.team;
  const opponents = players.filter(
    ({ playerID, kind, left, team }) => playerID !== view.me && (kind === "human" || left) && (!team || team !== myTeam),
  );
  return opponents.length > 0 && opponents.every(({ left, gone }) => left || (gone && options.turnSeconds > 0));
}

const claim = () =>
  confirmFirst("Claim the win?", "The game ends now. You win, and it counts for the ratings.", "Claim", () =>
    session.ask("CLAIM"),
  );

/** @param {RoomView} view */
const fault = ({ me }) =>
  note(
    "This game cannot go on: its rules have failed. Ending it changes nobody's rating.",
    me && primaryButton(() => session.ask("ABANDON"), "End the game"),
  );

/** @param {RoomView} view */
export function holdUps(view) {
  if (view.room.fault) return fault(view);
  if (!view.online || !view.me) return null;
  const missing = view.room.players.filter(({ gone, standIn, left }) => gone && !standIn && !left);
  const claimButton = mayClaim(view) && button(claim, icon("trophy"), "Claim the win");
  if (missing.length) {
    const names = missing.map(({ playerID }) => view.nameOf(playerID));
    const standIn = (/** @type {Player} */ { playerID }) =>
      button(() => session.ask("STAND_IN", { playerID }), icon("bot"), `Let a bot play for ${view.nameOf(playerID)}`);
    const text = `${listed(names)} ${names.length > 1 ? "have" : "has"} been away for a while.`;
    return note([text, h("small", null, "A bot plays only until they come back.")], missing.map(standIn), claimButton);
  }
  return claimButton && note("Only bots play against you now. Play on, or end it here.", claimButton);
}

/** For the prompt, while the player in turn is away but not yet gone. @param {RoomView} view */
export function awayHint(view) {
  const inTurn = view.player(view.turn);
  const away = inTurn?.kind === "human" && !inTurn.present && !inTurn.gone;
  return away && view.me && view.turn !== view.me && "They are away. If that lasts, a bot can play for them.";
}
