// Who I am: an id and a secret that this browser makes up and keeps, and a name.

import { randomHex } from "../net/random.js";
import { browserStorage } from "../net/storage.js";

const MANNERS = [
  "Bold",
  "Brisk",
  "Calm",
  "Clever",
  "Jolly",
  "Keen",
  "Lucky",
  "Merry",
  "Nimble",
  "Quiet",
  "Sly",
  "Swift",
];
const ANIMALS = ["Badger", "Crane", "Fox", "Hare", "Heron", "Lynx", "Mole", "Otter", "Owl", "Robin", "Stoat", "Wren"];

export const ID_PATTERN = "[A-Za-z0-9_\\-]{1,64}";

/** @typedef {Login & {name: string}} Identity */

/** @param {string[]} words */
const oneOf = (words) => words[Math.floor(Math.random() * words.length)];

const madeUpName = () => `${oneOf(MANNERS)} ${oneOf(ANIMALS)}`;

/** @returns {Identity} */
export const newIdentity = () => ({ id: `p-${randomHex(5)}`, secret: randomHex(16), name: madeUpName() });

/** @returns {Identity | null} */
export const keptIdentity = () => browserStorage.read("identity");

/** @param {Identity} identity */
export const keepIdentity = (identity) => browserStorage.write("identity", identity);

/** The login is in the fragment, which a browser never sends. @param {string} base @param {Login} login */
export const loginLink = (base, { id, secret }) => `${base}/#${new URLSearchParams({ id, secret })}`;

/** Takes the login out of a link that `loginLink` made, and out of the address bar. @returns {Login | null} */
export function takeLinkedLogin() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [id, secret] = [fragment.get("id"), fragment.get("secret")];
  if (!id || !secret) return null;
  history.replaceState(null, "", location.pathname);
  return new RegExp(`^${ID_PATTERN}$`).test(id) ? { id, secret } : null;
}
