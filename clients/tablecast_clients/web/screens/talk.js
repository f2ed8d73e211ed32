// The room's chat, and its log of what happened.

import { feed } from "../app/feed.js";
import { session } from "../app/session.js";
import { faceOf } from "../games/index.js";
import { form, named } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @typedef {import("../app/room-view.js").RoomView} RoomView */

const SHOWN_EVENTS = 30;

/** @type {Record<string, ((who: string) => string) | undefined>} */
const HOST_EVENTS = {
  created: () => "The room opened.",
  joined: (who) => `${who} sat down.`,
  left: (who) => `${who} left.`,
  watching: (who) => `${who} came to watch.`,
  ready: (who) => `${who} got ready.`,
  kicked: (who) => `${who} had to go.`,
  owner: (who) => who && `${who} took over the room.`,
  renamed: () => "",
  presence: () => "",
  resumed: () => "",
  woke: () => "",
  started: () => "The game began.",
  finished: () => "The game ended.",
  abandoned: () => "The game was abandoned.",
  timeout: (who) => `${who} ran out of time.`,
};

/** What has happened, in sentences. @param {RoomView} view */
export function happenings(view) {
  const { describe } = faceOf(view.room.game);
  return feed.happenings.flatMap(({ key, event }) => {
    const text = HOST_EVENTS[event.type]?.(view.who(event.playerID)) ?? describe(event, view);
    return text ? [{ key, text }] : [];
  });
}

/**
 * A list that follows its newest line, unless it is the chat and its reader has scrolled back.
 * @param {string} label @param {import("../ui/dom.js").Description[]} lines
 */
function tail(label, lines) {
  const isChat = label === "Chat";
  const newest = lines.at(-1)?.props.key;
  const patched = (/** @type {HTMLElement} */ list) => {
    if (list.dataset.newest === newest) return;
    const behind = Number(list.dataset.height ?? 0) - list.scrollTop - list.clientHeight;
    if (!isChat || behind < 100) list.scrollTop = list.scrollHeight;
    Object.assign(list.dataset, { newest, height: list.scrollHeight });
  };
  return h("div.tail", { role: isChat ? "log" : "group", "aria-label": label, tabindex: 0, patched }, lines);
}

/** @param {RoomView} view */
export const log = (view) =>
  tail(
    "Moves",
    happenings(view)
      .slice(-SHOWN_EVENTS)
      .map(({ key, text }) => h("p", { key }, text)),
  );

export function chat() {
  feed.unread = 0;
  /** @param {Record<string, string>} values @param {HTMLFormElement} element */
  const say = ({ text }, element) => {
    if (text) session.send("SAY", { text });
    element.reset();
  };
  const lines = feed.chat.map(({ playerID, name, text, at }) =>
    h(
      "p.line",
      { key: `${at} ${playerID} ${text}`, class: { mine: playerID === session.me?.id } },
      named(name),
      h("bdi.said", null, text),
    ),
  );
  return h(
    "div.chat",
    null,
    tail("Chat", lines.length ? lines : [h("p.quiet", { key: "none" }, "Only this room reads what is said here.")]),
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
