/** Builds elements. A string is only ever set as text, so nothing that a player writes can become markup. */

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @template {string} S
 * @typedef {(S extends `${infer T}.${string}` ? T : S) extends infer Tag extends keyof HTMLElementTagNameMap
 *   ? HTMLElementTagNameMap[Tag] : HTMLElement} Built
 */

/**
 * An element, such as `h("a.quiet", { href, onclick }, "Back")`.
 * @template {string} S
 * @param {S} selector a tag, and any classes
 * @param {...(Attributes | Content)} parts
 * @returns {Built<S>}
 */
export function h(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const part of parts) {
    if (part?.constructor === Object) set(element, /** @type {Attributes} */ (part));
    else element.append(...nodes(/** @type {Content} */ (part)));
  }
  return /** @type {Built<S>} */ (element);
}

/**
 * @param {HTMLElement} element
 * @param {Attributes} attributes
 */
function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value == null || value === false) continue;
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, value === true ? "" : String(value));
  }
}

/**
 * @param {Content} content
 * @returns {(Node | string)[]}
 */
function nodes(content) {
  if (Array.isArray(content)) return content.flatMap(nodes);
  if (content == null || content === false) return [];
  return [typeof content === "number" ? String(content) : content];
}

/**
 * Replaces what an element holds. The focus, and whether a `details` is open, pass to the new element that has
 * the same `data-key`, so that a live update does not lose a reader's place.
 * @param {HTMLElement} element
 * @param {...Content} content
 */
export function fill(element, ...content) {
  const keyed = () => [...element.querySelectorAll("[data-key]")].filter((it) => it instanceof HTMLElement);
  const [before, focused] = [new Map(keyed().map((it) => [it.dataset.key, it])), document.activeElement];
  element.replaceChildren(...nodes(content));
  const pairs = keyed().map((it) => ({ now: it, old: before.get(it.dataset.key) }));
  for (const { now, old } of pairs) {
    if (now instanceof HTMLDetailsElement && old instanceof HTMLDetailsElement) now.open = old.open;
  }
  pairs.find(({ old }) => old === focused)?.now.focus({ preventScroll: true });
}
