// Moves cards across the table. An element with `data-fly` glides from where that name stood before the
// drawing; a new one comes from the element whose `data-spot` is its `data-from`.

const still = matchMedia("(prefers-reduced-motion: reduce)");
const TIMING = { duration: 380, easing: "cubic-bezier(0.2, 0.8, 0.2, 1)" };

/** @param {string} name */
const marked = (name) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(`[data-${name}]`)]);

/** @param {string} name */
const places = (name) => new Map(marked(name).map((item) => [item.dataset[name], item.getBoundingClientRect()]));

/** @param {() => void} draw */
export function withMotion(draw) {
  if (still.matches || document.hidden) return draw();
  const cards = places("fly");
  const spots = places("spot");
  draw();
  const flights = marked("fly").map((card) => ({
    card,
    from: cards.get(card.dataset.fly) ?? spots.get(card.dataset.from),
    to: card.getBoundingClientRect(),
  }));
  for (const { card, from, to } of flights) {
    if (from && to.width && Math.hypot(...offset(from, to)) > 3) fly(card, from);
  }
}

/** @param {DOMRect} from @param {DOMRect} to */
const offset = (from, to) => [
  from.x + from.width / 2 - (to.x + to.width / 2),
  from.y + from.height / 2 - (to.y + to.height / 2),
];

/** @param {HTMLElement} card @param {DOMRect} from */
function fly(card, from) {
  for (const flight of card.getAnimations()) if (flight.id === "fly") flight.cancel();
  const to = card.getBoundingClientRect();
  const [x, y] = offset(from, to);
  const scale = Math.min(from.width / to.width, from.height / to.height);
  const path = [
    { translate: `${x}px ${y}px`, scale, zIndex: 20 },
    { translate: "0 0", scale: 1, zIndex: 20 },
  ];
  card.animate(path, { ...TIMING, id: "fly" });
}
