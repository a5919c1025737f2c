//! The life of an ESG field, and what it does to units that meet it (`fleet.esg.field`).

use super::{EsgField, RULE, stored};
use crate::core::clock::IMPULSES;
use crate::core::damage;
use crate::prelude::*;

const FIELD: RuleId = rule!("fleet.esg.field");
/// The impulses between the announcement of a field and its forming.
pub(super) const WARNING: u32 = 4;

/// Each point of power gives 4 at radius 0, and a third less for each hex of radius.
fn strength(power: u32, radius: u32) -> u32 {
    (power * (12 - radius) + 1) / 3
}

/// Forms the fields that are due, and ends those that have run their time or cannot stand.
pub(crate) fn form_and_fade(play: &mut Play<'_>) {
    for unit in play.state().snapshots(|unit| !unit.systems.esg.fields.is_empty()) {
        for &EsgField { weapon, radius, strength: left, since } in &unit.systems.esg.fields {
            let (ship, age) = (unit.id, play.state().now().since(since));
            if age >= IMPULSES || play.state().permits(&unit, Attempt::RaiseField).is_err() {
                play.emit(RULE, Event::EsgEnded { ship, weapon });
            } else if left == 0 && age >= WARNING {
                let strength = strength(stored(&unit, weapon), radius);
                play.emit(RULE, Event::EsgFormed { ship, weapon, strength });
            }
        }
    }
}

/// Resolves the meetings that one unit's move brings about: with others' fields, and of its own with them.
pub(crate) fn sweep(play: &mut Play<'_>, mover: UnitId) -> Step {
    for ship in play.state().snapshots(|unit| !unit.systems.esg.fields.is_empty()) {
        let is_met = |unit: &Unit| {
            unit.id != ship.id && [unit.id, ship.id].contains(&mover) && !unit.is(UnitKind::Plasma)
        };
        let mut met = play.state().snapshots(is_met);
        met.sort_by_key(|unit| std::cmp::Reverse(unit.size_class));
        for target in met {
            ship.systems
                .esg
                .fields
                .iter()
                .try_for_each(|field| strike(play, ship.id, field.weapon, target.id))?;
        }
    }
    Ok(())
}

fn strike(play: &mut Play<'_>, ship: UnitId, weapon: MountId, target: UnitId) -> Step {
    let battle = play.state();
    let (Ok(source), Ok(victim)) = (battle.find(ship), battle.find(target)) else { return Ok(()) };
    let touches = |field: &&EsgField| {
        field.weapon == weapon && field.strength > 0 && field.radius == source.range_to(victim)
    };
    let Some(field) = source.systems.esg.fields.iter().find(touches) else { return Ok(()) };
    let enough =
        victim.sealed.toughness.map_or(u32::MAX, |toughness| toughness.saturating_sub(victim.damage));
    let damage = field.strength.min(enough);
    let hit = Hit::on(battle, victim, source, FIELD, damage);
    play.emit(FIELD, Event::EsgStruck { ship, weapon, target, damage });
    damage::strike(play, vec![hit])
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
#[expect(clippy::enum_variant_names, reason = "the names are the tags of the log")]
pub(crate) enum Event {
    /// A field will form in 4 impulses.
    EsgAnnounced { ship: UnitId, weapon: MountId, radius: u32 },
    /// A field forms, and takes all of its generator's power.
    EsgFormed { ship: UnitId, weapon: MountId, strength: u32 },
    /// A field damages a unit, and loses as much strength. With none left it is gone.
    EsgStruck { ship: UnitId, weapon: MountId, target: UnitId, damage: u32 },
    /// A field is dropped or runs out, or loses its generator.
    EsgEnded { ship: UnitId, weapon: MountId },
}

impl Fold for Event {
    fn fold(&self, battle: &mut Battle) {
        let (Self::EsgAnnounced { ship, weapon, .. }
        | Self::EsgFormed { ship, weapon, .. }
        | Self::EsgStruck { ship, weapon, .. }
        | Self::EsgEnded { ship, weapon }) = *self;
        let since = battle.now();
        battle.change(ship, |unit| {
            let fields = &mut unit.systems.esg.fields;
            let old = fields.extract_if(.., |field| field.weapon == weapon).last();
            fields.extend(match *self {
                Self::EsgAnnounced { radius, .. } => Some(EsgField { weapon, radius, strength: 0, since }),
                Self::EsgFormed { strength, .. } => {
                    unit.sealed.systems.esg.stored.remove(&weapon);
                    old.map(|field| EsgField { strength, since, ..field })
                }
                Self::EsgStruck { damage, .. } => old
                    .filter(|field| field.strength > damage)
                    .map(|field| EsgField { strength: field.strength - damage, ..field }),
                Self::EsgEnded { .. } => None,
            });
        });
    }
}

impl Narrate for Event {
    fn narrate(&self, cast: &Cast) -> String {
        match self {
            Self::EsgAnnounced { ship, weapon, radius } => {
                format!("{} announces a field of radius {radius} from {weapon}", cast.unit(ship))
            }
            Self::EsgFormed { ship, weapon, strength } => {
                format!("A field of strength {strength} forms from {weapon} of {}", cast.unit(ship))
            }
            Self::EsgStruck { ship, target, damage, .. } => {
                format!("The field of {} strikes {} for {damage}", cast.unit(ship), cast.unit(target))
            }
            Self::EsgEnded { ship, weapon } => format!("The field from {weapon} of {} ends", cast.unit(ship)),
        }
    }
}
