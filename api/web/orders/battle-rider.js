/** Forms for `battle-rider`. */

import { h } from "../page/dom.js";
import { counter, labelled, select } from "../page/widgets.js";
import { titled } from "../page/words.js";

/**
 * @param {Api["OptionsFireBatteries"]} options
 * @param {Api["CommandFireBatteries"]} start
 * @param {import("../records/names.js").Namer} name
 * @returns {Editor<Api["Command"]>}
 */
export function batteriesEditor({ type, ships, salvos }, start, name) {
  /** @param {Api["BattleRiderOpenTarget"]} open */
  const label = ({ target, task, strength }) => `${name(target)} · ${task.percent}%, strength ${strength}`;
  const batteries = ships.flatMap(({ ship, batteries }) =>
    batteries.map(({ battery, mounts, bear, targets }) => ({
      title: `${name(ship)}: ${titled(battery)}, mounts to fire out of ${mounts}`,
      aims: targets.map((open) => {
        const shot = { ship, battery, target: open.target };
        const given = start.shots?.find(
          (it) => it.ship === ship && it.battery === battery && it.target === shot.target,
        );
        return { open, shot, ...counter(given ? (given.mounts ?? 1) : 0, bear) };
      }),
    })),
  );
  const strikes = salvos.map(({ salvo, targets }) => {
    /** @type {[string, string | undefined][]} */
    const aims = targets.map((open) => [label(open), open.target]);
    const given = start.attacks?.find((it) => it.salvo === salvo)?.target;
    return { salvo, ...select([["Hold", undefined], ...aims], (target) => target === given) };
  });
  return {
    node: h(
      "div.stack.scroller",
      batteries.map(
        ({ title, aims }) =>
          aims.length > 0 &&
          h(
            "fieldset.fields",
            h("legend", title),
            aims.map(({ open, node }) => labelled(label(open), node)),
          ),
      ),
      batteries.every(({ aims }) => aims.length === 0) && h("p.quiet", "No battery has a target."),
      strikes.map(({ salvo, node }) => labelled(name(salvo), node)),
    ),
    read: () => ({
      type,
      shots: batteries
        .flatMap(({ aims }) => aims.map(({ shot, read }) => ({ ...shot, mounts: read() })))
        .filter(({ mounts }) => mounts > 0),
      attacks: strikes.flatMap(({ salvo, read }) => {
        const target = read();
        return target ? [{ salvo, target }] : [];
      }),
    }),
  };
}

/**
 * The same orders with every task force named, so that a generated form has a part for each.
 * @param {Api["OptionsOrderTaskForces"]} options
 * @param {Api["Command"]} start
 * @returns {Api["Command"]}
 */
export function withEveryForce({ type, forces }, start) {
  const orders = start.type === type ? start : { type };
  const given = orders.forces ?? [];
  const idle = forces.filter(({ force }) => given.every((order) => order.force !== force));
  return { ...orders, forces: [...given, ...idle.map(({ force }) => ({ force }))] };
}
