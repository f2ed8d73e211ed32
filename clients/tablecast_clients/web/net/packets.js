// MQTT 3.1.1 packets, as far as a QoS 0 client needs them.

export const CONNACK = 2;
export const PUBLISH = 3;
export const SUBACK = 9;
export const PINGRESP = 13;

/** @typedef {{type: number, flags: number, body: Uint8Array}} Packet */
/** @typedef {{topic: string, text: string, retained: boolean}} Message */
/**
 * @typedef {object} Greeting
 * @property {string} clientId
 * @property {number} keepAlive In seconds.
 * @property {Login} [login]
 * @property {{topic: string, text: string}} [will]
 */

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** @param {number} value */
const word = (value) => [value >> 8, value & 255];

/** @param {string} text */
function string(text) {
  const bytes = encoder.encode(text);
  return [...word(bytes.length), ...bytes];
}

/** @param {number} first @param {number[]} body */
function packet(first, body) {
  const header = [first];
  let rest = body.length;
  do {
    header.push((rest & 127) | (rest > 127 ? 128 : 0));
    rest >>= 7;
  } while (rest);
  return Uint8Array.from([...header, ...body]);
}

/** @param {Greeting} greeting */
export function connect({ clientId, keepAlive, login, will }) {
  const cleanSession = 0x02;
  const flags = cleanSession | (will ? 0x04 : 0) | (login ? 0xc0 : 0);
  const fields = [clientId, ...(will ? [will.topic, will.text] : []), ...(login ? [login.id, login.secret] : [])];
  return packet(0x10, [...string("MQTT"), 4, flags, ...word(keepAlive), ...fields.flatMap(string)]);
}

/** @param {string} topic @param {string} text */
export const publish = (topic, text) => packet(0x30, [...string(topic), ...encoder.encode(text)]);

/** @param {number} id @param {string[]} filters */
export const subscribe = (id, filters) =>
  packet(0x82, [...word(id), ...filters.flatMap((filter) => [...string(filter), 0])]);

/** @param {number} id @param {string[]} filters */
export const unsubscribe = (id, filters) => packet(0xa2, [...word(id), ...filters.flatMap(string)]);

export const ping = () => packet(0xc0, []);

/** @param {Packet} publication @returns {Message} */
export function message({ flags, body }) {
  const end = 2 + (body[0] << 8) + body[1];
  return {
    topic: decoder.decode(body.subarray(2, end)),
    text: decoder.decode(body.subarray(end)),
    retained: Boolean(flags & 1),
  };
}

/** Finds packets in a byte stream: a WebSocket frame may hold many of them, or a part of one. */
export class Splitter {
  #held = new Uint8Array();

  /** @param {Uint8Array} chunk @returns {Packet[]} The packets that this chunk completes. */
  feed(chunk) {
    const bytes = new Uint8Array(this.#held.length + chunk.length);
    bytes.set(this.#held);
    bytes.set(chunk, this.#held.length);
    const packets = [];
    let start = 0;
    for (let body; (body = bodyOf(bytes, start)); start = body.end) {
      packets.push({ type: bytes[start] >> 4, flags: bytes[start] & 15, body: bytes.subarray(body.start, body.end) });
    }
    this.#held = bytes.subarray(start);
    return packets;
  }
}

/**
 * Where the body of the packet at `start` lies, if all of it has come.
 * @param {Uint8Array} bytes @param {number} start
 */
function bodyOf(bytes, start) {
  let length = 0;
  for (let digit = 0, at = start + 1; at < bytes.length; digit++, at++) {
    if (digit === 4) throw new RangeError("An MQTT packet's length has at most four bytes.");
    length += (bytes[at] & 127) * 128 ** digit;
    if (bytes[at] < 128) return at + length < bytes.length ? { start: at + 1, end: at + 1 + length } : null;
  }
  return null;
}
