// A finished game's score sheet, as a file.

import { session } from "../app/session.js";
import { get } from "../net/http.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { toast } from "../ui/toast.js";

const KEEP_FILE_MS = 60_000;

/** A link cannot carry a login, which a closed club asks for. @param {string} path @param {Login} login */
async function downloadAs(path, { id, secret }) {
  const basic = btoa(String.fromCharCode(...new TextEncoder().encode(`${id}:${secret}`)));
  const response = await get(path, { headers: { Authorization: `Basic ${basic}` }, credentials: "omit" });
  if (!response?.ok) return toast("The score sheet could not be fetched. Try again in a moment.", "problem");
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: `tablecast-${path.split("/").at(-1)}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
}

/** @param {string} gameID @param {string} label */
export function scoreSheetLink(gameID, label) {
  const href = `/api/games/${encodeURIComponent(gameID)}.csv`;
  const onclick = (/** @type {MouseEvent} */ event) => {
    if (!session.me || session.link.config?.observers !== "closed") return;
    event.preventDefault();
    downloadAs(href, session.me);
  };
  return h("a.button", { href, download: "", onclick }, icon("download"), label);
}
