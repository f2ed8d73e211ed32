// The connection to `tablecast dev`, which sends its whole state at each change.

import { redraw } from "../ui/redraw.js";
import { toast } from "../ui/toast.js";

const RETRY_MS = 1000;

/** @type {{state: Dev.State | null, lost: boolean}} */
export const server = { state: null, lost: false };

/** @type {WebSocket} */
let socket;

/** @param {(state: Dev.State) => void} [changed] */
export function connect(changed) {
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/dev`);
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if ("refused" in message) return toast(message.refused, "problem");
    Object.assign(server, { state: message, lost: false });
    changed?.(message);
    redraw();
  };
  socket.onclose = () => {
    server.lost = true;
    setTimeout(() => connect(changed), RETRY_MS);
    redraw();
  };
}

/** @param {string} action @param {object} [details] */
export function ask(action, details) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ do: action, ...details }));
}
