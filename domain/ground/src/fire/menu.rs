//! Every attack that a seat could declare, and the plans of fire that are worth offering ready-made.

use std::collections::BTreeSet;

use serde::Serialize;
use umpire_kernel::wire::ToSchema;
use umpire_kernel::{Modifier, Odds, Seat, UnitId};

use super::{AttackWindow, Strike};
use crate::attack::{Damage, Solution};
use crate::unit::Unit;
use crate::{Battle, victory};

/// The attacks that a seat's units can make.
#[derive(Serialize, ToSchema)]
pub(crate) struct AttackOptions {
    units: Vec<OpenAttacks>,
}

/// The attacks that one unit can make.
#[derive(Serialize, ToSchema)]
pub(crate) struct OpenAttacks {
    unit: UnitId,
    /// Whether it can make one attack with each weapon, as a vehicle does, or only one in all.
    one_per_weapon: bool,
    /// Whether it makes its one attack even if the order leaves it out.
    compulsory: bool,
    attacks: Vec<OpenAttack>,
}

/// An attack that can be declared as it stands.
#[derive(Serialize, ToSchema)]
pub(crate) struct OpenAttack {
    attack: Strike,
    /// One for its target, or for each unit in the hex that it bombs.
    effects: Vec<Effect>,
    /// The hundredths of a victory point that it can expect to earn.
    #[serde(skip)]
    worth: i64,
}

/// What an attack could do to one unit.
#[derive(Serialize, ToSchema)]
pub(crate) struct Effect {
    target: UnitId,
    /// What 2d6 and the modifiers must reach.
    needs: u8,
    modifiers: Vec<Modifier>,
    damage: Damage,
    odds: Odds,
}

impl OpenAttack {
    fn of(battle: &Battle, unit: &Unit, attack: Strike) -> Self {
        let effect = |(target, solution): (UnitId, Solution)| {
            let (odds, Solution { needs, modifiers, damage, .. }) = (solution.odds(), solution);
            Effect { target, needs, modifiers, damage, odds }
        };
        let effects: Vec<_> = attack.solutions(battle).into_iter().map(effect).collect();
        let worth = effects.iter().filter_map(|effect| {
            let target = battle.unit(effect.target)?;
            let to_destroy = target.starting_strength + target.vehicle().map_or(0, |vehicle| vehicle.armor);
            let harm = effect.odds.expected_hundredths() * victory::points(target).max(1).unsigned_abs();
            let share = i64::from(harm.div_ceil(to_destroy.max(1)));
            Some(if target.side == unit.side { -share } else { share })
        });
        Self { attack, worth: worth.sum(), effects }
    }
}

impl OpenAttacks {
    /// The unit's best attacks, with those that are `favoured` before any others.
    fn best(&self, favoured: impl Fn(&Strike) -> bool) -> Vec<Strike> {
        let mut useful: Vec<_> = self.attacks.iter().filter(|it| it.worth > 0 || self.compulsory).collect();
        useful.sort_by_key(|it| (!favoured(&it.attack), -it.worth));
        let mut weapons = BTreeSet::new();
        let one_each = useful.into_iter().map(|it| it.attack).filter(|attack| weapons.insert(attack.weapon));
        one_each.take(if self.one_per_weapon { usize::MAX } else { 1 }).collect()
    }
}

type Plan = (&'static str, Vec<Strike>);

pub(super) fn offer(battle: &Battle, seat: Seat, window: AttackWindow) -> (Vec<Plan>, AttackOptions) {
    let open = |unit: &Unit| {
        let armed = window.open_to(battle, unit).filter(|strike| unit.check_armed(strike.weapon).is_ok());
        OpenAttacks {
            unit: unit.id,
            one_per_weapon: !unit.is_troops(),
            compulsory: battle.blow_owed(unit.id).is_some(),
            attacks: armed.map(|strike| OpenAttack::of(battle, unit, strike)).collect(),
        }
    };
    let units: Vec<_> = battle.units_of(seat).map(open).filter(|open| !open.attacks.is_empty()).collect();
    let plan = |favoured: &dyn Fn(&Strike) -> bool| units.iter().flat_map(|it| it.best(favoured)).collect();

    let mut plans = vec![("best", plan(&|_| true))];
    plans.extend(battle.enemies_of(seat.side).map(|enemy| ("target", plan(&|it| it.bears_on(enemy)))));
    let weapons: BTreeSet<_> =
        units.iter().flat_map(|unit| &unit.attacks).map(|it| it.attack.weapon).collect();
    plans.extend(weapons.into_iter().map(|weapon| ("weapon", plan(&|it| it.weapon == weapon))));
    (plans, AttackOptions { units })
}
