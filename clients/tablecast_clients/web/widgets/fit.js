// Shrinks the widgets until they fit the felt, where the screen limits its height. They are sized in ems, so
// one font size scales them all. They do not grow back during a game, or the table would jump with each move.

import { redraw } from "../ui/redraw.js";

const STEP = 0.95;
const SMALLEST_PX = 9;

addEventListener("resize", redraw);

/** @param {HTMLElement} frame The styles give it its height. @param {string} game */
export function fit(frame, game) {
  const content = /** @type {HTMLElement} */ (frame.firstElementChild);
  const setting = `${game} ${innerWidth} ${innerHeight} ${getComputedStyle(frame).fontSize}`;
  if (frame.dataset.setting !== setting) content.style.fontSize = "";
  frame.dataset.setting = setting;
  let size = parseFloat(getComputedStyle(content).fontSize);
  while (content.offsetHeight > frame.clientHeight + 1 && size > SMALLEST_PX) {
    size *= STEP;
    content.style.fontSize = `${size}px`;
  }
  frame.classList.toggle("overfull", content.offsetHeight > frame.clientHeight + 1);
}
