/** A decision's ready-made orders. */

import { h } from "../page/dom.js";
import { grouped, titled } from "../page/words.js";

/**
 * @param {Api["Decision"]} decision
 * @returns {Editor<Api["Command"]>}
 */
export function choicesEditor({ choices, given }) {
  let chosen = choices.find(({ command }) => JSON.stringify(command) === JSON.stringify(given)) ?? choices[0];

  /** @param {Api["Choice"]} choice */
  const option = (choice) =>
    h(
      "label.choice",
      h("input", {
        type: "radio",
        name: "choice",
        checked: choice === chosen,
        oninput: () => (chosen = choice),
      }),
      h("span", choice.label),
    );
  const groups = grouped(choices, ({ group }) => group).map(([group, members]) =>
    h("fieldset", h("legend", titled(group)), members.map(option)),
  );
  return { node: h("div.choices.scroller", groups), read: () => chosen.command };
}
