/** A campaign's table of factions. */

import { fill, h } from "../page/dom.js";
import { badge, table } from "../page/widgets.js";

/**
 * @param {import("../service/visit.js").Visit} visit
 * @param {import("../panels/cast.js").Cast} cast
 */
export function standingsPanel(visit, cast) {
  const node = h("div.standings");
  visit.watch(({ shown: { state } }) => {
    if (state.ruleset !== "campaign") return;
    const rows = state.standings.map(({ place, faction, name, points, won, drawn, lost }) => [
      place,
      [
        h("span.side", { "--side": cast.colour(faction) }, name),
        " ",
        state.factions.some(({ id, ready }) => id === faction && ready) && badge("ready", "good"),
      ],
      h("strong", points),
      won,
      drawn,
      lost,
    ]);
    fill(
      node,
      h(
        "header.spread",
        h("h2", "Standings"),
        h("span.quiet", `Round ${state.round} of ${state.last_round}, year ${state.year}`),
      ),
      table(["Place", "Faction", "Points", "Won", "Drawn", "Lost"], rows),
    );
  });
  return node;
}
