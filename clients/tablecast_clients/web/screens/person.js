// What I can do about someone else in my room: mute them, report them or, as the owner, remove them.

import { isMuted, setMuted } from "../app/chat.js";
import { session } from "../app/session.js";
import { button, pressable } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { closeSheet, confirmFirst, openSheet } from "../ui/sheet.js";
import { toast } from "../ui/toast.js";
import { isolated } from "../ui/words.js";
import { openReport } from "./report.js";

/** @param {Named} person @param {string} [verb] */
export const confirmKick = ({ playerID, name }, verb = "Remove") =>
  confirmFirst(
    `${verb} ${isolated(name)}?`,
    "They can still watch this room, but cannot take a seat in it or chat.",
    verb,
    () => session.send("KICK", { playerID }),
  );

/** @param {Named} person */
export function openPerson(person) {
  const name = isolated(person.name);
  const muted = isMuted(person.playerID);
  const toggle = () => {
    setMuted(person, !muted);
    closeSheet();
    if (!muted) toast(`${name} is muted. You can undo that under Name and settings.`);
  };
  const effect = muted ? "Shows their chat again." : "Hides their chat on this device. They are not told.";
  openSheet(name, () => {
    const { room, me } = session;
    const removable = room?.owner === me?.id && !room?.kicked?.includes(person.playerID);
    return h(
      "div.menu",
      null,
      button(toggle, icon("mute"), h("span", null, muted ? "Unmute" : "Mute", h("small", null, effect))),
      button(() => openReport(person), icon("flag"), "Report to the operators"),
      removable && pressable("button.danger", () => confirmKick(person), null, icon("close"), "Remove from the room"),
    );
  });
}
