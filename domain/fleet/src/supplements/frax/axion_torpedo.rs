//! Axion torpedoes (`fleet.axion-torpedo`) under a cloak: they fire at true range, and an overload gives
//! the ship away. Arming and the table are data.

use crate::base::cloak;
use crate::core::weapons::{self, Mode};
use crate::prelude::*;

const EJECTION: RuleId = rule!("fleet.axion-torpedo.ejection");

fn holds_overload(unit: &Unit, mount: &Mount) -> bool {
    let charge = unit.charge(mount.id).filter(|charge| charge.ready && mount.boxes > 0);
    charge
        .is_some_and(|charge| mount.weapon().mode(charge.mode).is_ok_and(|mode| mode.is(Tag::AxionOverload)))
}

pub(crate) struct AxionTorpedo;

impl Supplement for AxionTorpedo {
    fn is_in_play(&self, equipment: &Equipment<'_>) -> bool {
        equipment.has(Tag::Axion) || equipment.has(Tag::AxionOverload)
    }

    fn phases(&self) -> &'static [Phase] {
        &[Phase::FinalActivity]
    }

    fn at(&self, play: &mut Play<'_>, _: Phase) -> Step {
        for unit in play.state().snapshots(|_| true) {
            for mount in unit.weapons.iter().filter(|mount| holds_overload(&unit, mount)) {
                play.emit(EJECTION, Event::AxionOverloadEjected { ship: unit.id, weapon: mount.id });
                weapons::discharge(play, EJECTION, &unit, mount.id);
                cloak::expose(play, unit.id, EJECTION);
            }
        }
        Ok(())
    }

    /// Takes back whatever the base game has added.
    fn range_terms(&self, _: &Battle, aim: &Aim<'_>, terms: &mut Vec<Modifier>) {
        let is_axion = aim.mode.is_some_and(|mode| mode.is(Tag::Axion));
        if is_axion && cloak::is_veiled(aim.attacker) && !cloak::is_veiled(aim.target) {
            let rule = rule!("fleet.axion-torpedo.cloaked");
            terms.push(Modifier::new(rule, "true range from under a cloak", -Modifier::total(terms)));
        }
    }

    fn weapon_fired(&self, play: &mut Play<'_>, unit: UnitId, _: MountId, mode: &Mode) -> Step {
        if mode.is(Tag::AxionOverload) {
            cloak::expose(play, unit, rule!("fleet.axion-torpedo.overload"));
        }
        Ok(())
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    /// An overloaded axion torpedo that was not fired is thrown away at the end of the turn.
    AxionOverloadEjected { ship: UnitId, weapon: MountId },
}

impl Fold for Event {
    fn fold(&self, _: &mut Battle) {}
}

impl Narrate for Event {
    fn narrate(&self, cast: &Cast) -> String {
        let Self::AxionOverloadEjected { ship, weapon } = self;
        format!("{} ejects the overload in {weapon}", cast.unit(ship))
    }
}
