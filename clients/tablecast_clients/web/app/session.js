// The page's one connection to the host: what it knows, and the commands that it sends.

import { Link } from "../net/link.js";
import { Outbox } from "../net/outbox.js";
import { redraw, redrawIn } from "../ui/redraw.js";
import { toast } from "../ui/toast.js";
import { feed } from "./feed.js";
import { keepIdentity, keptIdentity } from "./identity.js";
import { go, route } from "./route.js";

/** @typedef {import("./identity.js").Identity} Identity */

const ENTERING = ["CREATE", "JOIN"];
const TOO_LATE = "Too late: the game had moved on.";
const HELLO_EVERY_MS = 3000;

class Session {
  /** @type {Identity | null} Null for an observer. */
  me = null;
  /** @type {Outbox | null} */
  outbox = null;
  link = /** @type {Link} */ (/** @type {unknown} */ (null));
  #room = "";
  #accepted = false;
  #leaving = false;
  #greetedAt = 0;

  /** Connects as that player, or as an observer. @param {Identity | null} me */
  start(me) {
    this.link?.close();
    this.outbox?.stop();
    this.me = me;
    this.#accepted = false;
    this.#room = "";
    this.link = new Link(me ?? undefined, {
      changed: redraw,
      online: () => this.#online(),
      message: (message) => this.#receive(message),
    });
    this.outbox =
      me &&
      new Outbox(
        me.id,
        (text, again) => this.#transmit(text, again),
        (reply, command) => this.#settled(reply, command),
      );
    this.watch([]);
    redraw();
  }

  get topics() {
    return this.link.topics;
  }

  /** @returns {{type: "PLAYER" | "SPECTATOR", room: string, game: string} | null} */
  get attendance() {
    return this.me && this.topics.json(`sessions/${this.me.id}`);
  }

  get hostOnline() {
    return this.topics.all("hosts/+").some((host) => host.online);
  }

  /** Whether the page has heard from the broker at least once. */
  get known() {
    return this.link.knows("hosts/+");
  }

  /** The address to give to other devices. */
  get base() {
    const local = ["localhost", "127.0.0.1", "[::1]", "0.0.0.0"].includes(location.hostname);
    return ((local && this.link.config?.address) || location.origin).replace(/\/$/, "");
  }

  /** @param {string[]} filters What the screen needs, beside what every screen does. */
  watch(filters) {
    this.link.watch(["hosts/+", "games/#", ...(this.me ? [`sessions/${this.me.id}/#`] : []), ...filters]);
  }

  /**
   * A refusal is shown as a notice.
   * @param {string} command @param {Command["message"]} [message] @param {{seq?: number, room?: string}} [guard]
   * @returns {Promise<Reply>}
   */
  async send(command, message, guard) {
    this.#leaving ||= command === "LEAVE";
    redraw();
    return this.outbox?.send({ command, message, ...guard }) ?? { ok: false };
  }

  /** @param {string} name */
  rename(name) {
    if (!this.me || !name || name === this.me.name) return;
    this.me.name = name;
    this.send("HELLO", { name });
  }

  /** Follows me from room to room, whichever device moved me, and corrects the host if it thinks me away. */
  keepUp() {
    if (!this.me || this.link.state !== "online") return;
    const room = this.attendance?.room ?? "";
    if (room !== this.#room) {
      if (this.#room && route().code === this.#room) go(room ? `/r/${room}` : "/", true);
      if (this.#room && !room && !this.#leaving) toast("You are no longer in that room.");
      this.#leaving = false;
      this.#room = room;
      feed.listenIn(room);
    }
    /** @type {Room | null} */
    const shown = this.topics.json(`rooms/${room}`);
    const seat = shown?.players.find((player) => player.playerID === this.me?.id && player.kind === "human");
    // On an external broker, the Will of any one of my connections marks me away.
    if (!seat || seat.present) return;
    const wait = this.#greetedAt + HELLO_EVERY_MS - Date.now();
    if (wait > 0) redrawIn(wait);
    else this.#greet();
  }

  #greet() {
    this.#greetedAt = Date.now();
    if (!this.outbox?.commands.some(({ command }) => command === "HELLO")) this.send("HELLO");
  }

  #online() {
    if (!this.me) return;
    // Kept only now, so that a mistyped login never replaces one that works; and only once, so that a
    // tab that reconnects does not undo a later login in another.
    if (!this.#accepted) keepIdentity(this.me);
    this.#accepted = true;
    this.outbox?.flush();
    this.#greet();
  }

  /** @param {string} text @param {boolean} again */
  #transmit(text, again) {
    this.link.publish(`sessions/${this.me?.id}/command`, text);
    if (again && this.link.state === "online") this.link.wake();
    redraw();
  }

  /** @param {import("../net/packets.js").Message} message */
  #receive({ topic, text, retained }) {
    if (!text) return;
    const mine = `sessions/${this.me?.id}`;
    if (topic === `${mine}/reply`) this.outbox?.answer(JSON.parse(text));
    else if (topic === `${mine}/chat`) feed.heard(this.attendance?.room ?? "", JSON.parse(text));
    else if (topic === `rooms/${feed.code}/events`) feed.happened(JSON.parse(text), !retained);
  }

  /** @param {Reply} reply @param {Command} sent */
  #settled(reply, { command, message }) {
    if (!this.me) return;
    if (reply.error) toast(reply.error.code === "stale" ? TOO_LATE : reply.error.message, "problem");
    if (reply.ok && command === "HELLO" && reply.name) this.#hearName(this.me, reply.name);
    if (!reply.ok && command === "HELLO" && message) {
      this.me.name = ""; // the host would not have it, so go back to the one that it has
      this.#greet();
    }
    if (reply.ok && ENTERING.includes(command)) go(`/r/${reply.room}`);
    redraw();
  }

  /** The host's name for me wins, unless it knows none. @param {Identity} me @param {string} name */
  #hearName(me, name) {
    if (this.outbox?.commands.some(({ command }) => command === "HELLO")) return;
    if (name !== me.id || !me.name || name === me.name) me.name = name;
    else this.send("HELLO", { name: me.name });
    if (keptIdentity()?.id === me.id) keepIdentity(me);
  }
}

export const session = new Session();

for (const type of ["online", "pageshow", "visibilitychange"]) {
  addEventListener(type, () => {
    if (!document.hidden) session.link?.wake();
    redraw();
  });
}
