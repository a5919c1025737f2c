/** Forms for every command that a game takes, made from the contract. */

import { fill, h } from "../page/dom.js";
import { attempt, explain } from "../page/notice.js";
import { labelled, select } from "../page/widgets.js";
import { titled } from "../page/words.js";
import { namedUnits } from "../records/names.js";
import { reference } from "../service/request.js";
import { composer } from "./composer.js";
import { referent, schemaEditor } from "./schema-form.js";

/** @returns {Promise<Record<string, Schema>>} */
async function contractSchemas() {
  return (await reference("openapi.json")).components.schemas;
}

/** @param {Record<string, Schema>} schemas */
function commandsIn(schemas) {
  return (schemas.Command.oneOf ?? []).map(({ $ref = "" }) => {
    const schema = schemas[referent($ref)];
    return { type: String(schema.properties?.type.const), schema };
  });
}

/**
 * The form for one type of command. It fills in once the contract has been read.
 * @param {string} type
 * @param {{ type: string } | undefined} start
 * @param {Api["Decision"] | null} decision
 * @param {Api["View"]} state
 * @returns {Editor<Api["Command"]>}
 */
export function generatedEditor(type, start, decision, state) {
  const node = h("div.stack.scroller");
  const value = start?.type === type ? start : undefined;
  let read = () => /** @type {Api["Command"]} */ (value ?? { type });
  Promise.all([contractSchemas(), reference("v1/designs")]).then(
    ([schemas, designs]) => {
      const schema = commandsIn(schemas).find((command) => command.type === type)?.schema ?? {};
      const context = { schemas, suggest: suggester(decision, state, designs) };
      const editor = schemaEditor(context, schema, value, { name: type, isRequired: true });
      read = editor.read;
      fill(node, h("p.quiet", schema.description?.replaceAll("`", "")), editor.node);
      node.dispatchEvent(new Event("input", { bubbles: true }));
    },
    (error) => fill(node, h("p.refusal", explain(error))),
  );
  return { node, read: () => read() };
}

/**
 * Suggests for a field the values that fields of its name have in the decision, or else the ids of its type.
 * @param {Api["Decision"] | null} decision
 * @param {Api["View"]} state
 * @param {Api["DesignList"]} designs
 */
function suggester(decision, state, designs) {
  /**
   * @param {unknown} value
   * @param {string} field
   * @returns {string[]}
   */
  const found = (value, field) =>
    Object.entries(value && typeof value === "object" ? value : {}).flatMap(([name, part]) =>
      name === field && typeof part === "string" ? [part] : found(part, field),
    );
  return (/** @type {string} */ field, /** @type {string} */ type) => {
    if (type === "UnitId") return [...namedUnits(state).keys()];
    if (type === "SideId") return [...new Set([...found(state, "side"), ...found(state, "faction")])];
    const shelf = designs.items.filter(
      ({ ruleset }) => !type || type.toLowerCase().startsWith(ruleset.replace("-", "")),
    );
    const seen = found(decision, field);
    if (seen.length === 0 && field === "design") return shelf.map(({ id }) => id);
    if (seen.length === 0 && field === "weapon") return [...new Set(shelf.flatMap(weaponsOf))];
    return [...new Set(seen)];
  };
}

/** @param {Api["Design"]} design */
function weaponsOf(design) {
  /** @type {(string | { kind?: string, weapon?: string })[]} */
  const weapons = ("weapons" in design && design.weapons) || [];
  return weapons.flatMap((it) => (typeof it === "string" ? it : (it.kind ?? it.weapon ?? [])));
}

/**
 * A list of a ruleset's commands and those of every game, with the form of the one that is picked.
 * @param {import("../service/visit.js").Visit} visit
 * @param {string} ruleset
 */
export function anyCommand(visit, ruleset) {
  const [node, body] = [h("div.stack"), h("div")];
  /** @type {import("../service/visit.js").Sight} */
  let sight;
  visit.watch((latest) => (sight = latest));

  async function open() {
    const all = commandsIn(await contractSchemas());
    if (node.hasChildNodes()) return;
    const owned = (/** @type {string | undefined} */ owner) =>
      all.filter(({ schema }) => schema["x-ruleset"] === owner);
    const kinds = select([...owned(ruleset), ...owned(undefined)].map(({ type }) => [titled(type), type]));
    const show = () =>
      fill(
        body,
        composer(visit, generatedEditor(kinds.read(), undefined, sight.prompt.decision, sight.shown.state)),
      );
    kinds.node.onchange = show;
    fill(node, labelled("Command", kinds.node), body);
    show();
  }

  return { node, open: () => attempt(node, open) };
}
