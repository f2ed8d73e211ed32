// Being the same player on several devices, and changing the player that this browser plays as.

import { checkLogin, forgetIdentity, formerIdentities, ID_PATTERN, loginLink } from "../app/identity.js";
import { session } from "../app/session.js";
import { button, field, form, iconButton, named, pressable, submitButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/redraw.js";
import { copyable, qrCode } from "../ui/share.js";
import { closeSheet, confirmFirst, openSheet } from "../ui/sheet.js";
import { isolated } from "../ui/words.js";

/** @typedef {import("../app/identity.js").Identity} Identity */

export const BAD_LINK =
  "This login link does not work. It may have been cut off when it was copied, or replaced by a newer one. " +
  "Scan its QR code, or copy the whole link again.";

/** Why the form's last attempt failed. */
let problem = "";

/** @param {Identity} identity */
function playAs(identity) {
  closeSheet();
  session.start(identity);
}

/** The host is asked first, since connecting with a mistyped id would make a new player. @param {Login} login */
async function logIn(login) {
  const { name, error, mismatch } = await checkLogin(login);
  problem = mismatch ? "The host did not accept that id and secret. Check both, and try again." : (error ?? "");
  if (name) playAs({ ...login, name });
  redraw();
}

export const loginForm = () =>
  form(
    "stack",
    ({ id, secret }) => logIn({ id, secret }),
    field("Id", { name: "id", required: true, pattern: ID_PATTERN, autocapitalize: "none", spellcheck: "false" }),
    field("Secret", { name: "secret", type: "password", required: true }),
    problem && h("p.problem", { role: "alert" }, problem),
    submitButton("Log in"),
  );

/** A link must not change who I am unasked. @param {Login} login */
export async function offerLogin(login) {
  const { me } = session;
  if (!me || (me.id === login.id && me.secret === login.secret)) return;
  const { name, error, mismatch } = await checkLogin(login);
  if (!name) {
    openSheet("The link did not log you in", () => [h("p", null, mismatch ? BAD_LINK : error), button(closeSheet, "OK")]);
  } else if (me.untried || me.id === login.id) {
    playAs({ ...login, name }); // no other player is replaced
  } else {
    const wayBack = `This browser now plays as ${isolated(me.name)}. You can switch back under Name and settings.`;
    confirmFirst(`Play as ${isolated(name)} here?`, wayBack, "Switch player", () => playAs({ ...login, name }));
  }
}

/** @param {Identity} identity */
function formerRow(identity) {
  const name = identity.name || identity.id;
  const loss = "Without another device or a login link, nobody can play as them again.";
  const forget = () => confirmFirst(`Forget ${isolated(name)} here?`, loss, "Forget", () => forgetIdentity(identity.id));
  return h(
    "li",
    { key: identity.id },
    h("div.grow", null, h("strong", null, named(name)), h("small", null, identity.id)),
    pressable("button", () => playAs(identity), { "aria-label": `Switch to ${name}` }, "Switch"),
    iconButton(forget, "close", `Forget ${name}`),
  );
}

/** The others that this browser has played as. */
export function formerPlayers() {
  const others = formerIdentities().filter(({ id }) => id !== session.me?.id);
  return others.length > 0 && [h("h3", null, "Other players of this browser"), h("ul.rows", null, others.map(formerRow))];
}

export function openLogin() {
  problem = "";
  openSheet("Log in as another player", () => [
    h("p", null, "This browser remembers its present player, so you can switch back."),
    loginForm(),
  ]);
}

export function openOtherDevice() {
  const { me, link } = session;
  if (!me) return;
  const address = loginLink(session.base, me);
  const host = new URL(link.config?.websocket?.replace("{host}", location.hostname) ?? session.base).hostname;
  openSheet("Use on another device", () => [
    h("p", null, "Scan this to play as yourself there too. Keep it secret: whoever has it can play as you."),
    qrCode(address, "QR code of your login link"),
    copyable("login link", address),
    h("h3", null, "For a button, or any MQTT client"),
    h(
      "dl.facts",
      null,
      Object.entries({
        Broker: link.config?.mqttPort ? `${host}:${link.config.mqttPort}` : host,
        Id: me.id,
        Secret: me.secret,
        Commands: `${link.config?.prefix ?? ""}sessions/${me.id}/command`,
      }).map(([name, text]) => [h("dt", null, name), h("dd", null, copyable(name.toLowerCase(), text))]),
    ),
  ]);
}
