// What all the things on a table share: a colour, a name for screen readers, and perhaps a tap.

import { hueOf, pressable } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @typedef {import("../ui/dom.js").Child} Child */
/** @typedef {import("../ui/dom.js").Props} Props */
/**
 * @typedef {object} Scene
 * @property {import("./draft.js").Draft} draft
 * @property {(seat: number) => {playerID: string, name: string}} player
 */

/** @param {...unknown} parts */
export const phrase = (...parts) => parts.filter((part) => part || part === 0).join(", ");

/** The attributes that give an element the item's colour, or else its seat's. @param {Widgets.Item} item */
export function paint({ color, seat }) {
  if (color || seat === undefined) return { "data-color": color };
  return { "data-color": "seat", vars: { hue: hueOf(seat) } };
}

/**
 * A thing on the table. Its button lies over its picture, so the picture stays put as the button comes and goes.
 * @param {Scene} scene
 * @param {Widgets.Item} item
 * @param {Props & {kind: string, name: string, twice?: boolean, marked?: boolean}} about The rest are attributes.
 * @param {...Child} picture
 */
export function thing({ draft }, item, { kind, name, twice, marked = item.marked, ...props }, ...picture) {
  const action = draft.action(item, twice);
  const chosen = draft.chosen.includes(item);
  const label = phrase(name, marked && "marked");
  // After a move the keyboard's focus stays where it was, on a button that does nothing.
  const place = `${kind} ${props.key}`;
  const focused = props.key !== undefined && document.activeElement?.getAttribute("data-place") === place;
  const isButton = Boolean(action) || focused;
  return h(
    `div.w-thing.${kind}`,
    { ...props, class: { ...props.class, marked, chosen, inviting: draft.open && draft.invites(item) } },
    h("div.w-picture", isButton ? { "aria-hidden": true } : { role: "img", "aria-label": label }, picture),
    isButton &&
      pressable("w-tap", action, {
        "aria-label": label,
        "aria-pressed": chosen || null,
        "data-place": place,
        "data-repeat": twice,
      }),
  );
}

/**
 * A group of things, and its name.
 * @param {string} classes @param {string | undefined} label @param {...Child} content
 */
export const labelled = (classes, label, ...content) =>
  h(
    `div.w-labelled.${classes}`,
    { role: label && "group", "aria-label": label },
    label && h("span.w-label", { "aria-hidden": true }, label),
    content,
  );

/** The length of the longest word, from which the styles choose a size of type that fits. @param {string} text */
export const longestWord = (text) => Math.max(1, ...text.split(/\s+/).map((word) => [...word].length));
