/** The record of each unit, at the moment that is looked at. */

import { fill, h } from "../page/dom.js";
import { riderRecords } from "./battle-rider.js";
import { fleetRecords } from "./fleet.js";
import { groundRecords } from "./ground.js";

/**
 * @param {import("../service/visit.js").Visit} visit
 * @param {import("../panels/cast.js").Cast} cast
 */
export function recordsPanel(visit, cast) {
  const node = h("section.records", { "aria-label": "Units" });
  visit.watch(({ shown: { state } }) =>
    fill(
      node,
      state.ruleset === "fleet" && fleetRecords(state, cast),
      state.ruleset === "table" && state.target?.ruleset === "fleet" && fleetRecords(state.target, cast),
      state.ruleset === "ground" && groundRecords(state, cast),
      state.ruleset === "battle-rider" && riderRecords(state, cast),
    ),
  );
  return node;
}
