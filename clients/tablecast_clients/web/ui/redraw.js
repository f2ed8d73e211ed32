// Gathers the many messages of one move into one drawing.

let draw = () => {};
let timer = 0;
let pause = 0;
let alarm = { at: Infinity, timer: 0 };

/** @param {() => void} drawing */
export function onRedraw(drawing) {
  draw = drawing;
  redraw();
}

export function redraw() {
  // Not an animation frame: a hidden tab gets none, and its title must still tell of my turn.
  timer ||= setTimeout(redrawNow, pause);
}

// The answer to a tap must be on screen before the next tap.
for (const type of ["click", "submit"]) addEventListener(type, () => timer && redrawNow());

export function redrawNow() {
  clearTimeout(timer);
  timer = 0;
  const began = performance.now();
  draw();
  pause = Math.min(250, 8 + 2 * (performance.now() - began)); // a busy lobby must leave time for taps
}

/** For what changes with the clock. Only the earliest is kept, so ask again in each drawing. @param {number} ms */
export function redrawIn(ms) {
  const at = Date.now() + ms;
  if (at >= alarm.at) return;
  clearTimeout(alarm.timer);
  alarm = {
    at,
    timer: setTimeout(() => {
      alarm.at = Infinity;
      redraw();
    }, ms),
  };
}
