// What the page shows when the host will not let it in, or has put it out.

import { checkLogin, keptIdentity, newIdentity } from "../app/identity.js";
import { session } from "../app/session.js";
import { button, primaryButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/redraw.js";
import { isolated } from "../ui/words.js";
import { notice } from "./frame.js";
import { BAD_LINK, formerPlayers, loginForm } from "./login.js";

/** @type {WeakMap<import("../net/link.js").Link, string>} The host's sentence, for a link that a ban keeps out. */
const bans = new WeakMap();

/** A broker's refusal does not say why, so the host is asked. @param {Login} login */
function banOf(login) {
  const { link } = session;
  if (!bans.has(link)) {
    bans.set(link, "");
    checkLogin(login).then(({ banned, error }) => {
      if (banned && error) bans.set(link, error);
      redraw();
    });
  }
  return bans.get(link);
}

const tryAgain = () => session.start(keptIdentity() ?? newIdentity());

/** @param {string} reason */
const banned = (reason) =>
  notice("You are banned from this host", h("p", { role: "alert" }, reason), button(tryAgain, "Try again"));

/** @param {string} reason */
function needsLogin(reason) {
  const { me, link } = session;
  const kept = keptIdentity();
  const open = link.config?.registration === "open";
  return notice(
    "You need a login",
    h("p", { role: "alert" }, reason),
    h("p.quiet", null, "Ask whoever runs this host for a login link, and open it here. Or type your login below."),
    loginForm(),
    formerPlayers(),
    kept && button(tryAgain, kept.id === me?.id ? "Try again" : `Go back to ${isolated(kept.name)}`),
    open && button(() => session.start(newIdentity()), "Start as a new player"),
  );
}

function television() {
  const kept = keptIdentity();
  const how = "Ask whoever runs this host for a television's login link, and open it once on this screen.";
  return notice(
    "This screen needs a login",
    h("p", { role: "alert" }, session.login ? BAD_LINK : "This host shows its tables only to its members."),
    h("p.quiet", null, how),
    kept && !kept.untried && button(() => session.start(null, kept), `Use ${isolated(kept.name)}'s login`),
  );
}

/** The screen that says why, or null while the page is let in. */
export function shutOut() {
  const { me, link, dismissal } = session;
  if (dismissal?.type === "erased") {
    const again = primaryButton(() => session.start(newIdentity()), "Start as a new player");
    return notice("Your player is erased", h("p", { role: "alert" }, dismissal.message), again, formerPlayers());
  }
  if (dismissal) return (dismissal.type === "banned" ? banned : needsLogin)(dismissal.message);
  if (link.state !== "refused") return null;
  if (!me) return television();
  const ban = !me.untried && banOf(me);
  if (ban) return banned(ban);
  if (me.untried) return needsLogin("This host admits only players that it knows.");
  const fromLink = !me.name;
  return needsLogin(fromLink ? BAD_LINK : "The host no longer accepts this browser's login. It may have been reset.");
}
