/** The map, over its timeline. It is shown as an image, so nothing in it can run. */

import { h } from "../page/dom.js";
import { queryString } from "../service/seating.js";
import { timelinePanel } from "./timeline.js";

/**
 * @param {import("../service/visit.js").Visit} visit
 * @param {import("./cast.js").Cast} cast
 * @param {AbortSignal} left
 */
export function boardPanel(visit, cast, left) {
  const image = h("img", { alt: "The board. The records of the units say the same in words." });
  const pane = h("div.map", { tabindex: 0, role: "group", "aria-label": "Map" }, image);
  const save = h("a.button", "Save");
  const zoom = h("button", { type: "button", "aria-pressed": "false" }, "Zoom");
  zoom.onclick = () => {
    zoom.setAttribute("aria-pressed", String(pane.classList.toggle("zoomed")));
    pane.scrollTo((pane.scrollWidth - pane.clientWidth) / 2, (pane.scrollHeight - pane.clientHeight) / 2);
  };

  visit.watch(async ({ shown, summary }) => {
    const reply = await visit.send(`/map.svg${queryString({ ...visit.moment, at: shown.seq })}`);
    const [picture, old] = [await reply.blob(), image.src];
    image.src = save.href = URL.createObjectURL(picture);
    save.download = `${summary.name} ${shown.seq}.svg`;
    URL.revokeObjectURL(old);
  });
  left.addEventListener("abort", () => URL.revokeObjectURL(image.src));
  return h("section.card.board", pane, timelinePanel(visit, cast, [zoom, save]));
}
