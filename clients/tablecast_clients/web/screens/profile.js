// My name, and this browser's settings.

import { setMuted } from "../app/chat.js";
import { session } from "../app/session.js";
import { avatar, button, checkbox, field, form, named, pressable, segments, submitButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { prefer, preferences } from "../ui/preferences.js";
import { closeSheet, confirmFirst, openSheet } from "../ui/sheet.js";
import { formerPlayers, openLogin, openOtherDevice } from "./login.js";

/** @type {[typeof preferences.theme, string][]} */
const THEMES = [
  ["system", "Automatic"],
  ["light", "Light"],
  ["dark", "Dark"],
];

export const nameField = () =>
  field("Your name", {
    name: "player",
    value: session.me?.name,
    required: true,
    maxlength: 40,
    autocomplete: "nickname",
    onfocus: (/** @type {{target: HTMLInputElement}} */ { target }) => target.select(),
    onchange: (/** @type {{target: HTMLInputElement}} */ { target }) => session.rename(target.value.trim()),
    patched(/** @type {HTMLInputElement} */ input) {
      if (input !== document.activeElement) input.value = session.me?.name ?? "";
    },
  });

export function profileButton() {
  const name = session.me?.name ?? "";
  return pressable("profile", openProfile, { title: "Name and settings" }, avatar({ name }), named(name));
}

/** @param {Named} player */
const mutedRow = (player) =>
  h(
    "li",
    { key: player.playerID },
    h("span.grow", null, named(player.name)),
    pressable("button", () => setMuted(player, false), { "aria-label": `Unmute ${player.name}` }, "Unmute"),
  );

const confirmErase = () =>
  confirmFirst(
    "Erase your player for good?",
    "The host forgets your login, your ratings and every name that you have had, and you leave your games. " +
      "Others keep the games that they played with you, without your name. This cannot be undone.",
    "Erase me",
    () => session.ask("ERASE"),
  );

export function openProfile() {
  let operator = false;
  session.ask("ROLE").then((reply) => (operator = reply.operator === true));
  const save = (/** @type {Record<string, string>} */ { player }) => {
    session.rename(player);
    closeSheet();
  };
  openSheet("Name and settings", () => [
    form("inline", save, nameField(), submitButton("Save")),
    segments("Theme", THEMES, preferences.theme, (theme) => prefer({ theme })),
    checkbox("Chime and buzz on my turn", {
      checked: preferences.sound,
      onchange: () => prefer({ sound: !preferences.sound }),
    }),
    preferences.muted.length > 0 && [h("h3", null, "Muted"), h("ul.rows", null, preferences.muted.map(mutedRow))],
    h(
      "div.menu",
      null,
      button(openOtherDevice, icon("phone"), "Use on another device"),
      button(openLogin, icon("person"), "Log in as another player"),
      pressable("button.danger", confirmErase, null, icon("close"), "Erase my player"),
      operator && h("a.button", { href: "/admin" }, icon("crown"), "Operator's console"),
    ),
    formerPlayers(),
  ]);
}
