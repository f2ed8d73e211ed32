// Tells of my turn by every means that the device has.

import { chime, keepScreenOn } from "../ui/attention.js";
import { session } from "./session.js";

/** @type {Record<string, {title: string, pitches: number[]} | undefined>} */
const CALLS = {
  TURN: { title: "Your turn", pitches: [659, 880] },
  SNAP: { title: "Snap?", pitches: [1175] },
};

let lastStatus = "";

/** @param {string} place What is on screen, for the tab's title. @param {boolean} watched Whether it is live. */
export function announce(place, watched) {
  const status = session.me ? session.topics.text(`sessions/${session.me.id}/status`) : "";
  const call = CALLS[status];
  if (call && status !== lastStatus) chime(call.pitches);
  lastStatus = status;
  const title = [call && `● ${call.title}`, place, "tablecast"].filter(Boolean).join(" · ");
  if (document.title !== title) document.title = title;
  keepScreenOn(watched);
}
