/** The form for a campaign's market. */

import { h } from "../page/dom.js";
import { labelled, select } from "../page/widgets.js";

/**
 * @param {Api["OptionsBuyUnit"]} options
 * @param {Map<string, string>} units their names, by id
 * @returns {Editor<Api["Command"]>}
 */
export function marketEditor({ type, market }, units) {
  const design = select(market.map(({ name, price, design }) => [`${name} · ${price} points`, design]));
  /** @type {[string, string | undefined][]} */
  const ships = [...units].map(([id, name]) => [name, id]);
  const [name, aboard] = [h("input", { maxlength: 80 }), select([["Nothing", undefined], ...ships])];
  return {
    node: h(
      "div.stack",
      labelled("Buy", design.node),
      h("div.fields", labelled("Its name", name), labelled("Put it aboard", aboard.node)),
    ),
    read: () => ({
      type,
      design: design.read(),
      name: name.value.trim() || undefined,
      aboard: aboard.read(),
    }),
  };
}
