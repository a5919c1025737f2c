/** Units' records in `ground`. */

import { badge, facts } from "../page/widgets.js";
import { described, spoken } from "../page/words.js";
import { unitNames } from "./names.js";
import { sheet } from "./sheet.js";

const IN_THE_FIGHT = ["on_map", "aboard"];

/**
 * @param {Api["ViewGround"]} state
 * @param {import("../panels/cast.js").Cast} cast
 */
export function groundRecords(state, cast) {
  const name = unitNames(state);
  const fights = (/** @type {{ status: string }} */ { status }) => IN_THE_FIGHT.includes(status);
  return [...state.units.filter(fights), ...state.units.filter((unit) => !fights(unit))].map((unit) => {
    const isFighting = fights(unit);
    const subtitle = [
      spoken(unit.design),
      " ",
      !isFighting && badge(spoken(unit.status), "warn"),
      unit.id === state.mover && badge("to move", "good"),
    ];
    return sheet(
      { id: unit.id, name: unit.name, colour: cast.colour(unit.side), subtitle, open: isFighting },
      facts({
        Soldiers: unit.soldiers,
        Hull: unit.hull,
        Armor: unit.armor,
        Power: unit.power,
        Speed: unit.speed,
        Hex: described(unit.hex),
        Aboard: unit.carrier && name(unit.carrier),
        Initiative: unit.initiative,
        Intent: described(unit.intent),
        Mode: unit.mode,
        Cover: unit.cover,
        Major: unit.major,
        Hazards: described(unit.hazards),
        Hits: described(unit.system_hits),
        Energy: described(unit.energy),
        Weapons: unit.weapons
          .map(({ id, uses_left }) => spoken(id) + (uses_left == null ? "" : ` ×${uses_left}`))
          .join(", "),
      }),
    );
  });
}
