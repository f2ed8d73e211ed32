// Keeps the second half of a double tap from landing on whatever the first half brought up.
// A control that is meant to be tapped twice, although its label changes, has `data-repeat`.

const DOUBLE_TAP_MS = 500;
const SAME_SPOT_PX = 32;
const CONTROLS = "button, a, input, select, summary, label";

/** @type {{x: number, y: number, at: number, control: Element, label: string | null} | null} */
let first = null;
let byTouch = false;

/** @param {Element} control */
const labelOf = (control) => control.getAttribute("aria-label") ?? control.textContent;

/** @param {number} x @param {number} y */
const controlAt = (x, y) => document.elementFromPoint(x, y)?.closest(CONTROLS);

/** @param {MouseEvent} event */
function isStray({ detail, clientX, clientY, timeStamp }) {
  if (!first || detail === 0) return false; // 0 is a click by the keyboard
  const { x, y, at, control, label } = first;
  // A mouse counts its own clicks, but not every touch screen does.
  const soon = timeStamp - at < DOUBLE_TAP_MS && Math.hypot(clientX - x, clientY - y) < SAME_SPOT_PX;
  if (byTouch ? !soon : detail < 2) return false;
  if (controlAt(x, y) !== control) return true;
  return labelOf(control) !== label && !control.hasAttribute("data-repeat");
}

/** @param {MouseEvent} event */
function guard(event) {
  if (isStray(event)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (event.type === "click" && event.detail > 0) {
    const { clientX: x, clientY: y, timeStamp: at } = event;
    const control = controlAt(x, y);
    first = control ? { x, y, at, control, label: labelOf(control) } : null;
  }
}

export function guardAgainstDoubleTaps() {
  addEventListener("pointerdown", ({ pointerType }) => (byTouch = pointerType !== "mouse"), true);
  addEventListener("mousedown", guard, true);
  addEventListener("click", guard, true);
}
