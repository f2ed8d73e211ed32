// Being the same player on several devices, and on a host that admits only players that it knows.

import { ID_PATTERN, keptIdentity, loginLink, newIdentity } from "../app/identity.js";
import { session } from "../app/session.js";
import { button, field, form, submitButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { copyable, qrCode } from "../ui/share.js";
import { closeSheet, confirmFirst, openSheet } from "../ui/sheet.js";
import { isolated } from "../ui/words.js";
import { notice } from "./frame.js";

let attempted = false;

/** @param {Login} login */
function logIn({ id, secret }) {
  attempted = true;
  closeSheet();
  session.start({ id, secret, name: "" });
}

const loginForm = () =>
  form(
    "stack",
    ({ id, secret }) => logIn({ id, secret }),
    field("Id", { name: "id", required: true, pattern: ID_PATTERN, autocapitalize: "none", spellcheck: "false" }),
    field("Secret", { name: "secret", type: "password", required: true }),
    submitButton("Log in"),
  );

/** A link must not change who I am unasked. @param {Login} login */
export function offerLogin(login) {
  const { me } = session;
  if (!me || (me.id === login.id && me.secret === login.secret)) return;
  confirmFirst(
    `Play as ${login.id} here?`,
    `This browser now plays as ${isolated(me.name)}, and will forget that player's secret.`,
    "Switch player",
    () => logIn(login),
  );
}

export function refused() {
  if (!session.me)
    return notice("This broker admits no observers", h("p", null, "The big screen needs to read it without a login."));
  const retry = () => {
    attempted = false;
    session.start(keptIdentity() ?? newIdentity());
  };
  const reason = attempted
    ? "The host did not accept that id and secret. Check both, and try again."
    : "This host admits only players that it knows, or it knows this browser's id under another secret.";
  return notice(
    "You need a login",
    h("p", { role: "alert" }, reason),
    h("p.quiet", null, "Whoever runs it can make one for you with ", h("code", null, "tablecast sessions add"), "."),
    loginForm(),
    button(retry, attempted ? "Go back to this browser's player" : "Try again"),
  );
}

export function openOtherDevice() {
  const { me, link } = session;
  if (!me) return;
  const address = loginLink(session.base, me);
  const host = new URL(link.config?.websocket?.replace("{host}", location.hostname) ?? session.base).hostname;
  openSheet("Use on another device", () => [
    h("p", null, "Scan this to play as yourself there too. Show it to nobody else: it opens your hand."),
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

export const openLogin = () =>
  openSheet("Log in as another player", () => [
    h("p", null, "This browser then forgets its present player. To come back, note that player's id and secret first."),
    loginForm(),
  ]);
