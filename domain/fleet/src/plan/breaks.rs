//! What makes a plan stop and ask (`fleet.plan.break`).

use std::collections::BTreeMap;

use umpire_kernel::listed;

use crate::prelude::*;

/// Each counts only what has happened since the plan was sealed or resumed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct BreakConditions {
    /// An enemy ship comes within this range of one of the seat's ships.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) range: Option<u32>,
    /// An enemy seeker comes within this range of one of the seat's ships.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) seeker_range: Option<u32>,
    /// An enemy seeker, shuttle or other unit comes onto the map.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) launch: bool,
    /// One of the seat's ships takes this much damage, to its shields and within them together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) damage: Option<u32>,
    /// One of the seat's ships takes this much internal damage.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) internals: Option<u32>,
    /// One of these impulses begins.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) impulses: Vec<u32>,
}

/// How things stood when a plan was sealed or resumed.
#[derive(Clone)]
pub(super) struct Baseline {
    impulse: u32,
    enemies: Vec<UnitId>,
    /// Those that were already within the range that breaks the plan.
    near: Vec<UnitId>,
    ships: BTreeMap<UnitId, Soundness>,
}

#[derive(Clone, Copy)]
struct Soundness {
    shields: [u32; 6],
    internals: u32,
}

impl Baseline {
    pub(super) fn begin(battle: &Battle, seat: SeatId, breaks: &BreakConditions) -> Self {
        let soundness = |ship: &Ship| Soundness { shields: ship.shields, internals: ship.internals };
        let ships =
            battle.command_of(seat).filter_map(|unit| Some((unit.id, soundness(unit.ship.as_ref()?))));
        Self {
            impulse: battle.impulse,
            enemies: enemies(battle, seat).map(|enemy| enemy.id).collect(),
            near: breaks.near(battle, seat).map(|(enemy, _)| enemy.id).collect(),
            ships: ships.collect(),
        }
    }
}

fn enemies(battle: &Battle, seat: SeatId) -> impl Iterator<Item = &Unit> {
    let side = battle.setup.sides.iter().find(|side| side.seats.contains(&seat)).map(|side| side.id);
    battle.on_map().filter(move |unit| Some(unit.side) != side)
}

impl BreakConditions {
    /// Each enemy that is within its range, and the seat's nearest ship.
    fn near<'a>(&self, battle: &'a Battle, seat: SeatId) -> impl Iterator<Item = (&'a Unit, &'a Unit)> {
        let (range, seeker_range) = (self.range, self.seeker_range);
        enemies(battle, seat).filter_map(move |enemy| {
            let limit =
                range.filter(|_| enemy.ship.is_some()).or(seeker_range.filter(|_| enemy.seeker.is_some()))?;
            let own = battle.ships().map(|(unit, _)| unit).filter(|unit| unit.seat == seat);
            let nearest = own.min_by_key(|unit| unit.range_to(enemy))?;
            (nearest.range_to(enemy) <= limit).then_some((enemy, nearest))
        })
    }

    /// Refuses to go on if one of them has tripped, and names all that have.
    pub(super) fn check(&self, battle: &Battle, seat: Seat, baseline: &Baseline) -> Legality {
        let mut reasons = self.damage_taken(battle, baseline);
        let newcomers =
            enemies(battle, seat.id).filter(|enemy| self.launch && !baseline.enemies.contains(&enemy.id));
        reasons.extend(newcomers.map(|enemy| format!("{enemy} has been launched")));
        for (enemy, unit) in
            self.near(battle, seat.id).filter(|(enemy, _)| !baseline.near.contains(&enemy.id))
        {
            reasons.push(format!("{enemy} is at range {} from {unit}", unit.range_to(enemy)));
        }
        let begun =
            self.impulses.iter().filter(|&&impulse| baseline.impulse < impulse && impulse <= battle.impulse);
        reasons.extend(begun.max().map(|impulse| format!("impulse {impulse} has begun")));
        require!(reasons.is_empty(), "fleet.plan.break", "The plan breaks because {}", listed(reasons));
        Ok(())
    }

    fn damage_taken(&self, battle: &Battle, baseline: &Baseline) -> Vec<String> {
        let reaches = |taken: u32, limit: Option<u32>| limit.is_some_and(|limit| taken >= limit.max(1));
        let reason = |(&id, before): (&UnitId, &Soundness)| {
            let unit = battle.unit(id)?;
            let ship = unit.ship.as_ref()?;
            let internals = ship.internals.saturating_sub(before.internals);
            let shields = before.shields.iter().zip(ship.shields).map(|(then, now)| then.saturating_sub(now));
            let damage = internals + shields.sum::<u32>();
            (reaches(damage, self.damage) || reaches(internals, self.internals))
                .then(|| format!("{unit} has taken {damage} damage ({internals} internal)"))
        };
        baseline.ships.iter().filter_map(reason).collect()
    }

    /// Such as "break on range 8 or a launch".
    pub(super) fn words(&self) -> Option<String> {
        let conditions = [
            self.range.map(|range| format!("range {range}")),
            self.seeker_range.map(|range| format!("a seeker at range {range}")),
            self.launch.then(|| "a launch".to_owned()),
            self.damage.map(|damage| format!("{damage} damage")),
            self.internals.map(|damage| format!("{damage} internal damage")),
        ];
        let impulses = self.impulses.iter().map(|impulse| format!("impulse {impulse}"));
        let conditions: Vec<_> = conditions.into_iter().flatten().chain(impulses).collect();
        (!conditions.is_empty()).then(|| format!("break on {}", conditions.join(" or ")))
    }
}
