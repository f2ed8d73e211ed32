// Short notices that go away by themselves.

import { h } from "./dom.js";
import { redraw, redrawIn } from "./redraw.js";

const SHOWN_MS = 4500;

/** @type {{text: string, kind: string, until: number}[]} */
let notices = [];

/** @param {string} text @param {"news" | "problem"} kind */
export function toast(text, kind = "news") {
  notices = [
    ...notices.filter((notice) => notice.text !== text).slice(-2),
    { text, kind, until: Date.now() + SHOWN_MS },
  ];
  redraw();
}

export function toasts() {
  notices = notices.filter(({ until }) => until > Date.now());
  if (notices.length) redrawIn(notices[0].until - Date.now());
  return h(
    "div.toasts",
    { "aria-live": "polite" },
    notices.map(({ text, kind }) => h(`p.toast.${kind}`, { key: text }, text)),
  );
}
