// Who I am: an id and a secret that this browser makes up and keeps, and a name.

import { post } from "../net/http.js";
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

/** @typedef {Login & {name: string, untried?: boolean}} Identity `untried` until the host has first let it in. */

/** @param {string[]} words */
const oneOf = (words) => words[Math.floor(Math.random() * words.length)];

const madeUpName = () => `${oneOf(MANNERS)} ${oneOf(ANIMALS)}`;

/** @returns {Identity} */
export const newIdentity = () => ({
  id: `p-${randomHex(5)}`,
  secret: randomHex(16),
  name: madeUpName(),
  untried: true,
});

/** @returns {Identity | null} */
export const keptIdentity = () => browserStorage.read("identity");

/** The players that this browser was before, latest first. @returns {Identity[]} */
export const formerIdentities = () => browserStorage.read("former") ?? [];

/** Makes it this browser's player. The one that it replaces is kept, to go back to. @param {Identity} identity */
export function keepIdentity(identity) {
  const replaced = keptIdentity();
  const former = replaced && !replaced.untried ? [replaced, ...formerIdentities()] : formerIdentities();
  const others = former.filter(({ id }) => id !== identity.id);
  browserStorage.write("former", others);
  browserStorage.write("identity", identity);
}

/** @param {string} forgotten An id. */
export function forgetIdentity(forgotten) {
  const others = formerIdentities().filter(({ id }) => id !== forgotten);
  browserStorage.write("former", others);
  if (keptIdentity()?.id === forgotten) browserStorage.write("identity", null);
  if (televisionLogin()?.id === forgotten) keepTelevisionLogin(null);
}

/** The login with which the big screen reads a closed club's tables. @returns {Login | null} */
export const televisionLogin = () => browserStorage.read("television");

/** @param {Login | null} login */
export const keepTelevisionLogin = (login) => browserStorage.write("television", login);

/**
 * Asks the host whose login this is, without making a player of it.
 * @param {Login} login @returns {Promise<{name?: string, error?: string, mismatch?: boolean, banned?: boolean}>}
 */
export async function checkLogin({ id, secret }) {
  const response = await post("/api/login", { id, secret });
  const { name, error = "The host did not answer. Try again." } = (await response?.json().catch(() => null)) ?? {};
  if (response?.ok) return { name };
  return { error, mismatch: [400, 401].includes(response?.status ?? 0), banned: response?.status === 403 };
}

/** The login is in the fragment, which a browser never sends. @param {string} base @param {Login} login */
export const loginLink = (base, { id, secret }) => `${base}/#${new URLSearchParams({ id, secret })}`;

/** Takes the login out of such a link, and out of the address bar. A link that was cut off has no secret. */
export function takeLinkedLogin() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const id = fragment.get("id");
  if (id === null) return null;
  history.replaceState(null, "", location.pathname);
  const wellFormed = new RegExp(`^${ID_PATTERN}$`).test(id);
  return { id, secret: (wellFormed && fragment.get("secret")) || "" };
}
