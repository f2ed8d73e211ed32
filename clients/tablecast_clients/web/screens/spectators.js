// For the owner: who is watching, and who has just left.

import { refresher } from "../app/queries.js";
import { session } from "../app/session.js";
import { button, iconButton, named } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/redraw.js";
import { openSheet } from "../ui/sheet.js";
import { confirmKick } from "./person.js";

/** @param {Named & Partial<Spectator>} person */
function row(person) {
  const { playerID, name, present } = person;
  const kicked = session.room?.kicked?.includes(playerID);
  const state = kicked ? "Removed: cannot sit down or chat" : present === false && "Away";
  return h(
    "li",
    { key: playerID },
    h("div.grow", null, h("strong", null, named(name)), state && h("small", null, state)),
    !kicked && iconButton(() => confirmKick(person), "close", `Remove ${name}`),
  );
}

export function openSpectators() {
  /** @type {Reply | null} */
  let page = null;
  /** @type {string[]} The last playerID of each page before this one. */
  const before = [];
  const refresh = refresher(async () => {
    page = await session.ask("SPECTATORS", { after: before.at(-1) });
  });
  const turn = (/** @type {() => unknown} */ change) => () => {
    change();
    redraw();
  };

  openSheet("Spectators", () => {
    const { room } = session;
    refresh(before, room?.spectators, room?.kicked, room?.players.length);
    if (!page?.ok) return h("p.quiet", null, page?.error?.message ?? "Asking the host…");
    const { spectators, departed = [], more } = page;
    return [
      spectators.length ? h("ul.rows", null, spectators.map(row)) : h("p.quiet", null, "Nobody is watching."),
      (more || before.length > 0) &&
        h(
          "div.actions",
          null,
          button(before.length > 0 && turn(() => before.pop()), "Previous"),
          button(more && turn(() => before.push(spectators.at(-1).playerID)), "Next"),
        ),
      departed.length > 0 && [h("h3", null, "Left a moment ago"), h("ul.rows", null, departed.map(row))],
    ];
  });
}
