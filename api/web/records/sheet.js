/** The parts of a unit's record. */

import { h } from "../page/dom.js";

/** Beyond this many, boxes are only counted. */
const MOST_BOXES = 40;

/**
 * A record that can be folded away.
 * @param {{ id: string, name: string, colour: string, subtitle: Content, open: boolean }} head
 * @param {...Content} content
 */
export function sheet({ id, name, colour, subtitle, open }, ...content) {
  return h(
    "details.card.sheet",
    { open, "--side": colour, "data-key": `sheet ${id}` },
    h("summary", { "data-key": `title ${id}` }, h("strong", name), h("small", subtitle)),
    h("div.stack", content),
  );
}

/**
 * A row of boxes, with those that are lost struck out.
 * @param {string} name
 * @param {number} left
 * @param {number} whole
 */
export function boxes(name, left, whole) {
  const each = Array.from({ length: whole <= MOST_BOXES ? whole : 0 }, (_, index) =>
    h(index < left ? "i" : "i.lost"),
  );
  return h(
    "li.boxes",
    h("span", name),
    h("span", { "aria-hidden": "true" }, each),
    h(`small.${left < whole ? "hurt" : ""}`, `${left}/${whole}`),
  );
}

/**
 * @param {string} title
 * @param {string} key
 * @param {...Content} content
 */
export function fold(title, key, ...content) {
  return h(
    "details",
    { "data-key": `${title} ${key}` },
    h("summary", { "data-key": `${title} ${key} title` }, title),
    content,
  );
}
