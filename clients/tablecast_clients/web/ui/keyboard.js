// Keyboard play. A key presses the button that names it in `aria-keyshortcuts`, and the arrow keys walk
// among the buttons inside `data-arrows`.

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const USABLE = "button:not([aria-disabled=true])";

export function listenToKeys() {
  let spaceTaken = false;
  addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest("input, select, textarea")) return;
    const scope = document.querySelector("dialog[open]") ?? document.body;
    const taken = event.key in ARROWS ? walk(scope, ARROWS[event.key]) : press(scope, event);
    if (event.key === " ") spaceTaken = taken;
    if (taken) event.preventDefault();
  });
  // Firefox would go on to click the focused button.
  addEventListener("keyup", (event) => {
    if (event.key === " " && spaceTaken) event.preventDefault();
    spaceTaken = false;
  });
}

/** @param {Element} scope @param {KeyboardEvent} event */
function press(scope, { key, repeat }) {
  const name = key === " " ? "Space" : key.toUpperCase();
  const buttons = /** @type {HTMLElement[]} */ ([...scope.querySelectorAll("[aria-keyshortcuts]")]);
  const button = buttons.find((candidate) => candidate.getAttribute("aria-keyshortcuts") === name);
  if (!button) return false;
  // A late snap must not scroll the page, but the space bar still presses a focused button.
  if (!button.matches(USABLE)) return !document.activeElement?.matches(`${USABLE}, summary`);
  if (!repeat) button.click();
  return true;
}

/** @param {Element} element */
function centre(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** @param {Element} scope @param {[number, number]} direction */
function walk(scope, [dx, dy]) {
  const buttons = /** @type {HTMLElement[]} */ ([...scope.querySelectorAll(`[data-arrows] ${USABLE}`)]);
  const focused = document.activeElement;
  if (!buttons.length || focused?.matches("[tabindex='0']")) return false;
  if (!focused?.closest("[data-arrows]")) {
    buttons[0].focus();
    return true;
  }
  const [x, y] = centre(focused);
  const ahead = buttons
    .map((button) => {
      const [bx, by] = centre(button);
      const along = (bx - x) * dx + (by - y) * dy;
      return { button, along, cost: along + 2 * Math.abs((bx - x) * dy + (by - y) * dx) };
    })
    .filter(({ along }) => along > 4);
  ahead.sort((a, b) => a.cost - b.cost)[0]?.button.focus();
  return true;
}
