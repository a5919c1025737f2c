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
      state.ruleset === "table" && targetRecord(state, cast),
      state.ruleset === "ground" && groundRecords(state, cast),
      state.ruleset === "battle-rider" && riderRecords(state, cast),
    ),
  );
  return node;
}

/**
 * A volley's target is the table's own unit in a fleet battle, whose other ship only stands in for the firer.
 * @param {Api["ViewTable"]} state
 * @param {import("../panels/cast.js").Cast} cast
 */
function targetRecord({ target }, cast) {
  if (target?.ruleset !== "fleet") return null;
  return fleetRecords(
    { ...target, units: target.units.filter(({ side }) => cast.sides.includes(side)) },
    cast,
  );
}
