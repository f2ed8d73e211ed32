// This browser's theme and sound, the players that it has muted, and the last notice that it put away.

import { browserStorage } from "../net/storage.js";
import { redraw } from "./redraw.js";

const systemDark = matchMedia("(prefers-color-scheme: dark)");
systemDark.addEventListener("change", redraw);

/** @type {{theme: "system" | "light" | "dark", sound: boolean, muted: Named[], noticeRead?: number}} */
export const preferences = { theme: "system", sound: true, muted: [], ...browserStorage.read("preferences") };

/** @param {Partial<typeof preferences>} changes */
export function prefer(changes) {
  browserStorage.write("preferences", Object.assign(preferences, changes));
  redraw();
}

export function theme() {
  if (preferences.theme !== "system") return preferences.theme;
  return systemDark.matches ? "dark" : "light";
}
