// Making a room, with a form drawn from the game's JSON Schema.

import { session } from "../app/session.js";
import { KNOWN_GAMES } from "../games/index.js";
import { button, checkbox, field, form, submitButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { openSheet } from "../ui/sheet.js";
import { inWords } from "../ui/words.js";
import { playerCounts } from "./catalogue.js";

/** @typedef {import("../ui/dom.js").Child} Child */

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

/** The options that the pages choose for a game that has them, where the wire's default differs. */
const PREFERRED = { recapSeconds: 8, admit: "ask" };

/** @param {GameInfo} info @returns {Record<string, any>} */
export const defaultOptions = (info) =>
  Object.fromEntries(optionsOf(info).map(([name, schema]) => [name, schema.default]));

/** An added game may have an option of the same name that means something else. @param {GameInfo} info */
const preferredOptions = ({ game, options }) =>
  Object.fromEntries(
    Object.entries(PREFERRED).filter(([name]) => KNOWN_GAMES.includes(game) && options.properties?.[name]),
  );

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

/** @param {Record<string, Child>} fields */
const inColumns = (fields) => h("div.options", null, Object.values(fields));

/**
 * @typedef {object} FormHooks
 * @property {Record<string, any>} [preset] The options that the form starts with.
 * @property {(byName: Record<string, Child>) => Child} [fields] Arranges the options' fields.
 * @property {(values: Record<string, string>) => Record<string, any>} [options] Reads fields of the face's own.
 * @property {(options: Record<string, any>, values: Record<string, string>) => unknown} [created]
 */

/** @param {GameInfo} info @param {FormHooks} [hooks] */
export function newRoomForm(info, { preset, fields = inColumns, options: readOwn, created } = {}) {
  const start = { ...defaultOptions(info), ...preferredOptions(info), ...preset };
  /** @type {[string, Schema][]} */
  const schemas = optionsOf(info).map(([name, schema]) => [name, { ...schema, default: start[name] }]);
  async function create(/** @type {Record<string, string>} */ values) {
    const read = schemas.map(([name, schema]) => [name, optionValue(schema, values[`option.${name}`])]);
    const options = { ...Object.fromEntries(read), ...readOwn?.(values) };
    const message = { game: info.game, name: values.room || undefined, key: values.key || undefined, options };
    if ((await session.send("CREATE", message)).ok) created?.(options, values);
  }
  return form(
    "stack",
    create,
    field("Room name", { name: "room", maxlength: 40, placeholder: "Optional" }),
    field(
      "Key",
      { name: "key", maxlength: 64, placeholder: "Optional", autocapitalize: "none" },
      "With a key the room is locked, and newcomers must type it.",
    ),
    schemas.length > 0 && fields(Object.fromEntries(schemas.map((option) => [option[0], optionField(option)]))),
    submitButton("Create room"),
  );
}

/** @param {GameInfo} info */
export const openNewRoom = (info) => openSheet(`New room: ${info.title}`, () => newRoomForm(info));

/** @param {GameInfo} info @param {string} level */
async function playBots(info, level) {
  let reply = await session.send("CREATE", { game: info.game, options: preferredOptions(info) });
  const wanted = playerCounts(info).find((count) => count > 1) ?? 1;
  for (let seats = 1; reply.ok && seats < wanted; seats++) {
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
