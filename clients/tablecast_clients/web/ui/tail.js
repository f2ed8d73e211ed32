import { h } from "./dom.js";

const NEAR_THE_END_PX = 100;

/**
 * A list that follows its newest line, unless its reader has scrolled back.
 * @param {string} label @param {"log" | "group"} role A screen reader reads out each new line of a log.
 * @param {import("./dom.js").Description[]} lines Each with a key.
 */
export function tail(label, role, lines) {
  const newest = `${lines.length} ${lines.at(-1)?.props.key}`;
  const patched = (/** @type {HTMLElement} */ list) => {
    if (list.dataset.newest === newest) return;
    const behind = Number(list.dataset.height ?? 0) - list.scrollTop - list.clientHeight;
    if (behind < NEAR_THE_END_PX) list.scrollTop = list.scrollHeight;
    Object.assign(list.dataset, { newest, height: list.scrollHeight });
  };
  return h("div.tail", { role, "aria-label": label, tabindex: 0, patched }, lines);
}
