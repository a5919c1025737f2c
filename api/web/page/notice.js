/** Tells the player, briefly, what has just happened or gone wrong. */

const SHOWN_MS = 6000;
const region = /** @type {HTMLElement} */ (document.getElementById("notice"));
let timer = 0;

/** @param {string} text */
export function notify(text) {
  region.textContent = text;
  clearTimeout(timer);
  timer = window.setTimeout(() => (region.textContent = ""), SHOWN_MS);
}

/** @param {unknown} error */
export function explain(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Runs what a control does, unless it is still running. The control is not disabled, which would drop the focus.
 * @param {HTMLElement} control
 * @param {() => unknown} action
 */
export async function attempt(control, action) {
  if (control.hasAttribute("aria-busy")) return;
  control.setAttribute("aria-busy", "true");
  try {
    await action();
  } catch (error) {
    notify(explain(error));
  } finally {
    control.removeAttribute("aria-busy");
  }
}

/** @param {string} text */
export async function copy(text) {
  // A page that is served over plain HTTP, other than from this machine, has no clipboard.
  if (!navigator.clipboard) return void prompt("Copy this:", text);
  await navigator.clipboard.writeText(text);
  notify("Copied.");
}
