// The first screen: the games, and the tables that are open.

import { go, pageLink, roomCode } from "../app/route.js";
import { session } from "../app/session.js";
import { faceOf } from "../games/index.js";
import { avatar, button, field, form, named, pressable, primaryButton, submitButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { counted } from "../ui/words.js";
import { games, hasSeat, HOUSE, liveRooms, playerRange, titleOf } from "./catalogue.js";
import { brand, page } from "./frame.js";
import { openHistory } from "./history.js";
import { takeSeat } from "./invitation.js";
import { openLeaderboards } from "./leaderboards.js";
import { openBotGame, openNewRoom } from "./new-room.js";
import { nameField, profileButton } from "./profile.js";
import { openRules } from "./rules.js";

const ROOMS_LISTED = 24;

export function lobby() {
  return page(
    "lobby",
    [brand("/"), profileButton()],
    returnLink(),
    h(
      "section.welcome",
      null,
      h("div", null, h("h1", null, "Pull up a chair."), tagline()),
      h("div.doors", null, nameForm(), codeForm()),
    ),
    h(
      "nav.shortcuts",
      { "aria-label": "More" },
      button(() => openRules(), icon("book"), "Rules"),
      button(openHistory, icon("clock"), "History"),
      button(openLeaderboards, icon("trophy"), "Leaderboards"),
      h("a.button", { href: "/tv", target: "_blank" }, icon("tv"), "Big screen"),
    ),
    h("div.games", null, games().map(gameTile)),
    tables(),
  );
}

function tagline() {
  const open = liveRooms().filter(hasSeat).length;
  const show = () => document.querySelector(".tables")?.scrollIntoView();
  if (!open) return h("p.quiet", null, "Share a link and play. No sign-up.");
  return h("p", null, pressable("open-tables", show, null, `${counted(open, "table")} with a free seat`, icon("down")));
}

function returnLink() {
  const { attendance, me } = session;
  /** @type {Room | null} */
  const room = attendance && session.topics.json(`rooms/${attendance.room}`);
  if (!room) return null;
  const myTurn = session.topics.text(`sessions/${me?.id}/status`) === "TURN";
  return pageLink(
    "return",
    `/r/${room.code}`,
    null,
    h("span", null, myTurn ? "It is your turn at " : "You are at ", named(room.name)),
    h("strong", null, "Return", icon("send")),
  );
}

const nameForm = () => form("inline", ({ player }) => session.rename(player), nameField());

function codeForm() {
  const open = (/** @type {Record<string, string>} */ values) => {
    const code = roomCode(values.code.split("/").at(-1) ?? ""); // a pasted link will do
    /** @type {Room | null} */
    const room = session.topics.json(`rooms/${code}`);
    if (room?.locked) go(`/r/${code}`);
    else takeSeat(code || values.code);
  };
  const input = {
    name: "code",
    required: true,
    autocapitalize: "characters",
    spellcheck: "false",
    class: { code: true },
  };
  return form("inline", open, field("Room code", input), submitButton("Join"));
}

/** @param {GameInfo} info */
function gameTile(info) {
  const face = faceOf(info.game);
  const create = () => openNewRoom(info);
  return h(
    "section.game-tile",
    { key: info.game, "aria-label": info.title },
    h("div.art", { "aria-hidden": true }, face.art()),
    h(
      "div.about",
      null,
      h("h2", null, info.title),
      h("p.eyebrow", null, playerRange(info)),
      h("p.quiet", null, face.blurb),
    ),
    h(
      "div.ways",
      null,
      info.online
        ? [
            primaryButton(() => session.send("JOIN", { game: info.game }), icon("quick"), "Quick match"),
            button(() => openBotGame(info), "Play a bot"),
            button(create, "New room"),
          ]
        : primaryButton(create, icon("pencil"), "New score sheet"),
    ),
  );
}

function tables() {
  /** @type {Room | null} */
  const house = session.topics.json(`rooms/${HOUSE}`);
  const others = liveRooms().filter((room) => room.code !== HOUSE);
  const rooms = [...(house ? [house] : []), ...others.slice(0, ROOMS_LISTED)];
  return h(
    "section.tables",
    null,
    h("h2", null, "Tables"),
    h("ul.rows.panel", null, rooms.map(tableRow)),
    others.length > ROOMS_LISTED && h("p.quiet", null, `And ${others.length - ROOMS_LISTED} more: join those by code.`),
  );
}

/** @param {Room} room */
function tableRow(room) {
  const { code, locked, players } = room;
  const mine = players.some((player) => player.playerID === session.me?.id);
  const knock = locked && !mine && (() => go(`/r/${code}`));
  const state = room.status === "playing" ? "playing" : players.length ? "waiting" : "always open";
  const facts = [titleOf(room.game), players.length > 0 && counted(players.length, "player"), state];
  /** @param {string} classes @param {string} verb @param {() => unknown} action */
  const way = (classes, verb, action) =>
    pressable(classes, knock || action, { "aria-label": `${verb}: ${room.name}` }, verb);
  return h(
    "li",
    { key: code },
    h(
      "div.grow",
      null,
      h("strong", null, named(room.name), locked && h("span.tag", null, icon("lock"), "Locked")),
      h("small", null, facts.filter(Boolean).join(" · ")),
    ),
    h("div.faces", null, players.slice(0, 4).map(avatar)),
    !mine && players.length > 0 && way("button", "Watch", () => session.send("JOIN", { room: code, spectate: true })),
    (mine || hasSeat(room) || code === HOUSE) && way("button.primary", mine ? "Return" : "Join", () => takeSeat(code)),
  );
}
