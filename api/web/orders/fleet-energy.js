/** The energy allocation form of `fleet`. */

import { h } from "../page/dom.js";
import { checkbox, counter, labelled, select } from "../page/widgets.js";
import { described, grouped, numeric, spoken, titled } from "../page/words.js";
import { actionsEditor } from "./fleet.js";
import { listEditor } from "./list.js";

const IMPULSES = 32;

/**
 * @param {Api["OptionsAllocateEnergy"]} options
 * @param {Api["CommandAllocateEnergy"]} start
 * @param {import("../records/names.js").Namer} name
 * @returns {Editor<Api["Command"]>}
 */
export function energyEditor({ type, ships, actions }, start, name) {
  const sheets = ships.map((form) =>
    sheet(form, start.ships?.find(({ ship }) => ship === form.ship) ?? { ship: form.ship }, name(form.ship)),
  );
  const extras = actionsEditor(actions, name);
  return {
    node: h(
      "div.stack.scroller",
      sheets.map(({ node }) => node),
      extras.node,
    ),
    read: () => ({ type, ships: sheets.map(({ read }) => read()), actions: extras.read() }),
  };
}

/**
 * @param {Api["FleetEnergyForm"]} form
 * @param {Api["FleetAllocation"]} start
 * @param {string} title
 * @returns {Editor<Api["FleetAllocation"]>}
 */
function sheet(form, start, title) {
  const plot = plotEditor(form, start.plot ?? { speed: 0 });
  const weapons = grouped(form.arm, ({ arm }) => arm.weapon).map(([weapon, ways]) => ({
    weapon,
    ...loadEditor(
      ways,
      start.arm?.find((arm) => arm.weapon === weapon),
    ),
  }));
  const lines = form.lines
    .filter(({ most }) => numeric(most) > 0)
    .map((line) => ({
      id: line.id,
      usual: line.default,
      ...lineEditor(line, start.lines?.[line.id] ?? line.default),
    }));
  const { any: power, warp, impulse } = form.power;
  return {
    node: h(
      "div.stack",
      h(
        "p",
        h("strong", `${title} has ${power} power`),
        h("small", ` ${described({ warp, impulse })}; ${form.batteries} more in batteries`),
      ),
      h("fieldset", h("legend", `Movement, at ${form.move_cost} a hex`), plot.node),
      weapons.length > 0 &&
        h(
          "fieldset.lines",
          h("legend", "Weapons"),
          weapons.map(({ weapon, node }) => labelled(weapon, node)),
        ),
      h(
        "fieldset.fields.small",
        h("legend", "Systems"),
        lines.map(({ id, node }) => labelled(titled(id), node)),
      ),
    ),
    read: () => ({
      ship: form.ship,
      plot: plot.read(),
      arm: weapons.flatMap(({ read }) => read() ?? []),
      lines: Object.fromEntries(
        lines
          .filter(({ usual, read }) => numeric(usual) !== 0 || numeric(read()) !== 0)
          .map(({ id, read }) => [id, read()]),
      ),
    }),
  };
}

/**
 * @param {Api["FleetEnergyForm"]} form
 * @param {Api["FleetPlot"]} start
 * @returns {Editor<Api["FleetPlot"]>}
 */
function plotEditor({ top_speed }, start) {
  const speed = counter(start.speed, IMPULSES);
  const [reverse, onImpulse, disengage] = [start.reverse, start.on_impulse, start.disengage].map(checkbox);
  const changes = listEditor("Change speed in mid-turn", start.changes ?? [], (change) => {
    const [impulse, to] = [
      counter(change?.impulse ?? IMPULSES / 2, IMPULSES, 1),
      counter(change?.speed ?? speed.read(), IMPULSES),
    ];
    return {
      node: h("div.fields.small", labelled("From impulse", impulse.node), labelled("New speed", to.node)),
      read: () => ({ impulse: impulse.read(), speed: to.read() }),
    };
  });
  return {
    node: h(
      "div.stack",
      h(
        "div.fields",
        labelled("Speed", speed.node, `Up to ${top_speed}`),
        h(
          "div",
          labelled("One hex on impulse", onImpulse.node),
          labelled("In reverse", reverse.node),
          labelled("Disengage", disengage.node),
        ),
      ),
      changes.node,
    ),
    read: () => ({
      speed: speed.read(),
      changes: changes.read(),
      reverse: reverse.read(),
      on_impulse: onImpulse.read(),
      disengage: disengage.read(),
    }),
  };
}

/**
 * @param {Api["FleetWay"][]} ways
 * @param {Api["FleetArm"]} [start]
 */
function loadEditor(ways, start) {
  /** @type {[string, Api["FleetArm"] | null][]} */
  const loads = ways.map(({ arm, charge, price }) => {
    const load = `${titled(arm.mode)}${arm.extra ? ` +${arm.extra}` : ""}`;
    const cost = Object.entries(price).map(([source, amount]) => `${amount} ${spoken(source)}`);
    return [`${load} · ${cost.join(", ") || "free"}${charge.ready ? "" : " · not ready yet"}`, arm];
  });
  return select(
    [["Empty", null], ...loads],
    (arm) => arm?.mode === start?.mode && numeric(arm?.extra ?? 0) === numeric(start?.extra ?? 0),
  );
}

/**
 * @param {Api["FleetLine"]} line
 * @param {Api["FleetEnergy"]} start
 * @returns {Editor<Api["FleetEnergy"]>}
 */
function lineEditor({ levels, most }, start) {
  if (levels?.length) {
    return select(
      [0, ...levels].map((level) => [String(level), level]),
      (level) => numeric(level) === numeric(start),
    );
  }
  // It is text, since an amount can be a fraction such as 1/3.
  const node = h("input", {
    value: numeric(start) ? start : "",
    placeholder: `0 to ${most}`,
    pattern: "[\\d .\\/]*",
  });
  return { node, read: () => node.value.trim() || 0 };
}
