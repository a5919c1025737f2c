/** The names of the units in a state. */

/** @typedef {(id: string) => string} Namer */

/**
 * Everything in a state that has an id and a name, and is a unit in its ruleset.
 * @param {Api["View"]} state
 */
export function namedUnits(state) {
  /** @type {{ id: string, name: string }[]} */
  const units =
    state.ruleset === "battle-rider"
      ? [
          ...state.counters,
          ...state.ships,
          ...state.counters.flatMap(({ sighting }) => sighting?.ships ?? []),
        ]
      : "units" in state
        ? state.units
        : [];
  return new Map(units.map(({ id, name }) => [id, name]));
}

/**
 * @param {Api["View"]} state
 * @returns {Namer}
 */
export function unitNames(state) {
  const names = namedUnits(state);
  return (id) => names.get(id) ?? id;
}
