//! Web generators, which spin web and strengthen it (`fleet.web.generator`).

use super::{Event, STRONGEST, Spinner, strength};
use crate::prelude::*;
use crate::registry;

pub(super) const RULE: RuleId = rule!("fleet.web.generator");
const LINE: LineId = LineId::new("web");
/// The most power of one use.
const MOST_POWER: u32 = 4;
const USES_A_TURN: u32 = 4;
const STRENGTH_A_POINT: u32 = 4;
/// Within this range of an enemy ship, web is worth spinning.
const WORTHWHILE_RANGE: u32 = 15;

fn generators(unit: &Unit) -> impl Iterator<Item = &Mount> {
    unit.weapons.iter().filter(|mount| mount.weapon().is(Tag::WebGenerator))
}

/// Whether a unit was built with a generator, and so passes freely through web.
pub(super) fn is_spinner(unit: &Unit) -> bool {
    generators(unit).next().is_some()
}

pub(super) fn line(battle: &Battle, unit: &Unit) -> Option<EnergyLine> {
    let working: u32 = generators(unit).map(|mount| u32::from(mount.boxes > 0)).sum();
    (working > 0).then(|| {
        EnergyLine::new(LINE, RULE, PowerKind::Any, Energy::points(working * MOST_POWER * USES_A_TURN))
            .in_steps_of(Energy::ONE)
            .featured(
                Energy::points(2 * MOST_POWER),
                battle.has_enemy_ship_within(unit, 2 * WORTHWHILE_RANGE),
            )
    })
}

pub(crate) fn offer(battle: &Battle, unit: &Unit, offers: &mut Offers) {
    for weapon in generators(unit).map(|mount| mount.id) {
        let enemy = battle.nearest_enemy_ship(unit).filter(|enemy| unit.range_to(enemy) <= WORTHWHILE_RANGE);
        for hex in Direction::ALL.map(|direction| unit.hex.neighbour(direction)) {
            let is_in_the_way = enemy.is_some_and(|enemy| enemy.hex.distance(hex) < unit.range_to(enemy));
            for power in 1..=MOST_POWER {
                offers.add("web", Action::SpinWeb { weapon, hex, power }, is_in_the_way && power % 2 == 0);
            }
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Action {
    /// Puts from 1 to 4 power into web in the ship's hex or one beside it.
    SpinWeb { weapon: MountId, hex: Hex, power: u32 },
}

impl Act for Action {
    fn phase(&self) -> Phase {
        Phase::Tractors
    }

    fn claim(&self) -> String {
        let Self::SpinWeb { weapon, .. } = self;
        format!("the weapon {weapon}")
    }

    fn check(&self, battle: &Battle, unit: &Unit, _: &[&registry::Action]) -> Legality {
        let Self::SpinWeb { weapon, hex, power } = *self;
        unit.as_ship()?;
        let mount = generators(unit).find(|mount| mount.id == weapon);
        let mount =
            mount.ok_or_else(|| refusal!("fleet.web.generator", "{unit} has no web generator `{weapon}`"))?;
        mount.check_intact(unit)?;
        require!(
            !battle.is_within(QUARTER_TURN, mount.used.last().copied()),
            "fleet.web.generator",
            "A web generator must rest for {QUARTER_TURN} impulses between uses"
        );
        require!(unit.hex.distance(hex) <= 1, "fleet.web.generator", "{unit} is not in or beside {hex}");
        require!(
            (1..=MOST_POWER).contains(&power),
            "fleet.web.generator",
            "A web generator takes from 1 to {MOST_POWER} power at a time"
        );
        battle.permits(unit, Attempt::RaiseField)
    }

    fn draw(&self, _: &Unit) -> Option<Draw> {
        let Self::SpinWeb { power, .. } = *self;
        Some(Draw { rule: RULE, line: Some(LINE), source: PowerKind::Any, amount: Energy::points(power) })
    }

    fn perform(&self, play: &mut Play<'_>, unit: &Unit) -> Step {
        let Self::SpinWeb { weapon, hex, power } = *self;
        let strength = (strength(play.state(), hex) + power * STRENGTH_A_POINT).min(STRONGEST);
        play.emit(RULE, Event::WebSpun { hex, strength, by: Some(Spinner { ship: unit.id, weapon }) });
        Ok(())
    }
}

impl Narrate for Action {
    fn narrate(&self, _: &Cast) -> String {
        let Self::SpinWeb { weapon, hex, power } = self;
        format!("spin web in {hex} with {power} power from {weapon}")
    }
}
