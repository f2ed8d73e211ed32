// Making a room, with a form drawn from the game's JSON Schema.

import { session } from "../app/session.js";
import { button, checkbox, field, form, submitButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { openSheet } from "../ui/sheet.js";
import { inWords } from "../ui/words.js";

/** A game's options, with references and "or null" resolved. @param {GameInfo} info @returns {[string, Schema][]} */
export function optionsOf({ options }) {
  return Object.entries(options.properties ?? {}).map(([name, schema]) => {
    const inner = schema.anyOf?.find((choice) => choice.type !== "null") ?? schema;
    const defined = options.$defs?.[inner.$ref?.split("/").at(-1) ?? ""];
    return [name, { ...defined, ...inner, title: inWords(name), ...schema }];
  });
}

/** @param {Schema} schema */
const numeric = ({ type }) => type === "integer" || type === "number";

/** @param {[string, Schema]} option */
function optionField([option, schema]) {
  const { title = option, description, minimum: min, maximum: max, type } = schema;
  const name = `option.${option}`;
  if (type === "boolean") return checkbox(title, { name, checked: schema.default === true }, description);
  if (schema.enum) {
    const choices = schema.enum.map((choice, value) =>
      h("option", { value, selected: choice === schema.default }, String(choice)),
    );
    return h("label.field", null, h("span", null, title), h("select", { name }, choices));
  }
  const value = type === "string" || schema.default == null ? schema.default : JSON.stringify(schema.default);
  if (!numeric(schema)) return field(title, { name, value }, description);
  const hint = [min !== undefined && max !== undefined && `${min} to ${max}.`, description].filter(Boolean).join(" ");
  return field(title, { name, value, type: "number", min, max, step: type === "integer" ? 1 : "any" }, hint);
}

/** Undefined leaves the option to the host. @param {Schema} schema @param {string | undefined} text */
function optionValue(schema, text) {
  if (schema.type === "boolean") return text !== undefined;
  if (!text) return undefined;
  if (schema.enum) return schema.enum[Number(text)];
  if (numeric(schema)) return Number(text);
  try {
    return schema.type === "string" ? text : JSON.parse(text);
  } catch {
    return text; // the host says what is wrong with it
  }
}

/** @param {GameInfo} info */
export function openNewRoom(info) {
  const options = optionsOf(info);
  const create = (/** @type {Record<string, string>} */ values) =>
    session.send("CREATE", {
      game: info.game,
      name: values.room || undefined,
      key: values.key || undefined,
      options: Object.fromEntries(
        options.map(([name, schema]) => [name, optionValue(schema, values[`option.${name}`])]),
      ),
    });
  openSheet(`New room: ${info.title}`, () =>
    form(
      "stack",
      create,
      field("Room name", { name: "room", maxlength: 40, placeholder: "Optional" }),
      field(
        "Key",
        { name: "key", maxlength: 64, placeholder: "None: anyone may join", autocapitalize: "none" },
        "With a key the room is locked, and newcomers must type it.",
      ),
      options.length > 0 && h("div.options", null, options.map(optionField)),
      submitButton("Create room"),
    ),
  );
}

/** @param {GameInfo} info @param {string} level */
async function playBots(info, level) {
  let reply = await session.send("CREATE", { game: info.game });
  for (let seats = 1; reply.ok && seats < Math.max(info.minPlayers, Math.min(2, info.maxPlayers)); seats++) {
    reply = await session.send("ADD_BOT", { level });
  }
  if (reply.ok) session.send("START");
}

/** @param {GameInfo} info */
export function openBotGame(info) {
  /** @param {string} level @param {string} nature */
  const choice = (level, nature) =>
    button(() => playBots(info, level), icon("bot"), h("span", null, inWords(level), h("small", null, nature)));
  openSheet(`Play a bot: ${info.title}`, () =>
    h("div.menu", null, choice("easy", "Good for learning the game."), choice("hard", "Plays to win.")),
  );
}
