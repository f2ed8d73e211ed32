// One room as I see it in one drawing: its topics, my place in it, and what I may do.

import { redraw, redrawIn } from "../ui/redraw.js";
import { isolated } from "../ui/words.js";
import { feed } from "./feed.js";
import { session } from "./session.js";

let dismissedAt = 0;

export class RoomView {
  /** @param {Room} room */
  constructor(room) {
    const { attendance } = session;
    this.room = room;
    this.attending = attendance?.room === room.code;
    /** My playerID, if I have a seat here. */
    this.me = this.attending && attendance?.type === "PLAYER" ? (session.me?.id ?? null) : null;
    this.isOwner = this.me !== null && room.owner === this.me;
    this.playing = room.status === "playing";
    this.status = this.me ? session.topics.text(`sessions/${this.me}/status`) : "WATCH";
    this.turn = this.playing ? this.text("turn") : "";
    /** @type {GameInfo | null} */
    this.info = session.topics.json(`games/${room.game}`);
    for (const { playerID, name } of [...(this.topic("summary") ?? []), ...room.players])
      feed.names.set(playerID, name);
  }

  /** A public topic's JSON. @param {string} name */
  topic(name) {
    return session.topics.json(`rooms/${this.room.code}/${name}`);
  }

  /** @param {string} name */
  text(name) {
    return session.topics.text(`rooms/${this.room.code}/${name}`);
  }

  /** A private topic's JSON. @param {string} name */
  own(name) {
    return this.me && session.topics.json(`sessions/${this.me}/${name}`);
  }

  /** @returns {any[]} */
  get scoreboard() {
    return this.topic("scoreboard") ?? [];
  }

  /** @param {string | null | undefined} playerID */
  nameOf(playerID) {
    return isolated(
      feed.names.get(playerID ?? "") ?? (playerID === session.me?.id ? session.me?.name : playerID) ?? "",
    );
  }

  /** The subject of a sentence. @param {string | null | undefined} playerID */
  who(playerID) {
    return playerID && playerID === session.me?.id ? "You" : this.nameOf(playerID);
  }

  /** What I may do now: nothing while my last move awaits its answer. @returns {Command[]} */
  get moves() {
    const moving = session.outbox?.commands.some((command) => command.seq !== undefined);
    return (!moving && this.own("moves")?.moves) || [];
  }

  /** The action that makes a move, or null if I may not. @param {string} command @param {object} [message] */
  move(command, message = {}) {
    const move = this.moves.find(
      (listed) =>
        listed.command === command && Object.entries(message).every(([key, value]) => listed.message?.[key] === value),
    );
    return move ? this.action(move) : null;
  }

  /** It is guarded by the step on screen, so a late tap never lands on another position. @param {Command} move */
  action(move) {
    const guard = { seq: this.own("moves").seq, room: this.room.code };
    return () => this.moves.length > 0 && session.send(move.command, move.message, guard);
  }

  /** The latest event that passes the test. @param {(event: RoomEvent) => boolean} test */
  lastEvent(test) {
    return feed.events.filter(test).at(-1);
  }

  /**
   * A round's result stays on the table for a while, though the next is dealt at once.
   * Returns the action that clears it sooner, or null when it is not showing.
   * @param {number} seconds
   */
  recap(seconds) {
    const changedAt = session.topics.changedAt(`rooms/${this.room.code}/result`);
    const left = changedAt + seconds * 1000 - Date.now();
    if (!this.playing || left <= 0 || changedAt <= dismissedAt) return null;
    redrawIn(left);
    return () => {
      dismissedAt = changedAt;
      redraw();
    };
  }

  /** Whole seconds until the turn times out, or null. */
  get secondsLeft() {
    const deadline = this.playing && this.topic("deadline");
    if (!deadline) return null;
    const left = Math.max(0, deadline - feed.skew - Date.now());
    if (left) redrawIn(left % 1000 || 1000);
    return Math.ceil(left / 1000);
  }
}
