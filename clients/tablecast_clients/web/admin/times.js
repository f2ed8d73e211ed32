// Times as the console shows them.

import { timeUntil } from "../net/clock.js";
import { counted } from "../ui/words.js";

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const FAR_AHEAD = 2 ** 50;
const hostNow = () => FAR_AHEAD - timeUntil(FAR_AHEAD);

/** @param {number} at */
export const dated = (at) => DATE.format(at);

/** @param {number} at */
export function ago(at) {
  const minutes = Math.floor((hostNow() - at) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 120) return `${counted(minutes, "minute")} ago`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} hours ago` : `${Math.floor(minutes / 1440)} days ago`;
}
