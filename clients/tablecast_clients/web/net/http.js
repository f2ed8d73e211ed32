// Requests to the host. Each gives null when no answer comes in time.

const TIMEOUT_MS = 6000;

/** @param {string} path @param {RequestInit} [request] */
export const get = (path, request) =>
  fetch(path, { cache: "no-store", ...request, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => null);

/** @param {string} path @param {object} body */
export const post = (path, body) =>
  get(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
