// The room's chat.

import { chat } from "../app/chat.js";
import { session } from "../app/session.js";
import { form, named, pressable } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { openSheet, sheetTitle } from "../ui/sheet.js";
import { tail } from "../ui/tail.js";
import { toast } from "../ui/toast.js";
import { isolated } from "../ui/words.js";
import { kickedFrom } from "./catalogue.js";
import { openPerson } from "./person.js";

/** @type {ChatLine | undefined} */
let lastShown;

/** @param {Record<string, string>} values @param {HTMLFormElement} element */
async function say({ text }, element) {
  element.reset();
  if (!text || (await session.send("SAY", { text })).ok) return;
  const input = element.querySelector("input");
  if (input) input.value ||= text; // so that a refused line need not be typed again
}

/** @param {ChatLine} line */
function said(line) {
  const { playerID, name, text, at } = line;
  const mine = playerID === session.me?.id;
  const content = [named(name), h("bdi.said", null, text)];
  return mine
    ? h("p.line.mine", { key: at }, content)
    : pressable("line", () => openPerson(line), { key: at, title: "Mute or report" }, content);
}

export function chatPanel() {
  chat.unread = 0;
  if (session.room && kickedFrom(session.room)) {
    return h("p.quiet", null, "The owner removed you from this room. You may watch, but not chat.");
  }
  const hint = "Only this room reads what is said here. Tap someone's line to mute or report them.";
  const lines = chat.lines.map(said);
  return h(
    "div.chat",
    null,
    tail("Chat", "log", lines.length ? lines : [h("p.quiet", { key: "none" }, hint)]),
    form(
      "inline",
      say,
      h("input", {
        name: "text",
        "aria-label": "Message",
        placeholder: "Say something",
        maxlength: 200,
        enterkeyhint: "send",
      }),
      h("button.icon-button", { type: "submit", "aria-label": "Send" }, icon("send")),
    ),
  );
}

/** On a narrow screen the chat is behind this button, and a new line shows briefly as a notice. */
export function chatButton() {
  const newest = chat.lines.at(-1);
  if (sheetTitle() === "Chat") chat.unread = 0;
  if (chat.unread && newest && newest !== lastShown) toast(`${isolated(newest.name)}: ${newest.text}`);
  lastShown = newest;
  return pressable(
    "icon-button",
    () => openSheet("Chat", chatPanel),
    { "aria-label": chat.unread ? `Chat, ${chat.unread} unread` : "Chat" },
    icon("chat"),
    chat.unread > 0 && h("span.badge", null, chat.unread),
  );
}
