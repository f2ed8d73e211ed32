// Telling the operators about another player.

import { chat } from "../app/chat.js";
import { session } from "../app/session.js";
import { checkbox, field, form, submitButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { closeSheet, openSheet } from "../ui/sheet.js";
import { toast } from "../ui/toast.js";
import { isolated } from "../ui/words.js";

const MOST_LINES = 20;

/** @param {Named} person */
export function openReport({ playerID, name }) {
  const said = chat.all.filter((line) => line.playerID === playerID).slice(-MOST_LINES);
  async function send(/** @type {Record<string, string>} */ values) {
    const lines = said.map(({ at }) => at).filter((at) => values[`line.${at}`]);
    if (!(await session.ask("REPORT", { playerID, reason: values.reason || undefined, lines })).ok) return;
    closeSheet();
    toast("Your report was sent to the operators.");
  }
  openSheet(`Report ${isolated(name)}`, () =>
    form(
      "stack",
      send,
      field("What happened?", { name: "reason", maxlength: 300 }, "Only those who run this host read it."),
      said.length > 0 &&
        h(
          "fieldset.quoted",
          null,
          h("legend", null, "Lines of chat to send with it"),
          said.map(({ at, text }) => checkbox(text, { name: `line.${at}`, checked: true })),
        ),
      submitButton("Send the report"),
    ),
  );
}
