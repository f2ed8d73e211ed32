import { session } from "../app/session.js";
import { faceOf } from "../games/index.js";
import { button } from "../ui/controls.js";
import { icon } from "../ui/icons.js";

/** It names the step, so two people who tap it together undo one change. @param {import("../app/room-view.js").RoomView} view */
export function undoButton(view) {
  const { undo, me, room } = view;
  if (!undo || !me) return null;
  const label = faceOf(room.game).undoLabel?.(undo, view) ?? "Undo";
  return button(() => session.send("UNDO", { step: undo.step }), icon("undo"), label);
}
