//! Carriers and their passengers (`ground.transport`).

use serde::Serialize;
use umpire_kernel::hex::Hex;
use umpire_kernel::wire::{Tagged, ToSchema};
use umpire_kernel::{Cast, Narrate, Refusal, Step, UnitId};

use super::damage::{self, Cause};
use super::movement::check_room;
use super::unit::{Place, Unit};
use super::{Battle, Resolution};

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, strum::VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    /// Troops have got into a carrier.
    TroopsEmbarked { unit: UnitId, carrier: UnitId },
    /// Troops have got out of their carrier, and cannot attack this turn.
    TroopsDisembarked { unit: UnitId, hex: Hex },
    /// Troops have got out of a carrier that was destroyed.
    WreckAbandoned { unit: UnitId, hex: Hex },
}

impl Event {
    pub(crate) fn apply(&self, battle: &mut Battle) {
        match *self {
            Self::TroopsEmbarked { unit, carrier } => battle.change(unit, |unit| {
                unit.place = Place::CarriedBy(carrier);
                unit.this_turn.had_move = true;
            }),
            Self::TroopsDisembarked { unit, hex } => battle.change(unit, |unit| {
                unit.place = Place::Hex(hex);
                unit.this_turn.had_move = true;
                unit.this_turn.left_carrier = true;
            }),
            Self::WreckAbandoned { unit, hex } => battle.change(unit, |unit| unit.place = Place::Hex(hex)),
        }
    }
}

impl Battle {
    pub(crate) fn passengers(&self, carrier: UnitId) -> impl Iterator<Item = &Unit> {
        self.units.iter().filter(move |unit| unit.place == Place::CarriedBy(carrier))
    }
}

pub(crate) fn check_boarding(battle: &Battle, unit: &Unit, carrier: &Unit) -> Result<(), Refusal> {
    let (name, other) = (&unit.name, &carrier.name);
    require!(unit.is_troops(), "ground.transport", "Only troops are carried, and {name} is a vehicle");
    require!(carrier.side == unit.side, "ground.transport", "{other} is an enemy");
    require!(
        unit.hex().is_some() && unit.place == carrier.place,
        "ground.transport",
        "{name} can only get into a carrier from the ground in its hex"
    );
    let room = carrier.vehicle().map_or(0, |vehicle| vehicle.design.carries.into());
    require!(
        battle.passengers(carrier.id).count() < room,
        "ground.transport",
        "{other} has no room for {name}"
    );
    check_stillness(carrier)
}

/// Checks that troops can get out of their carrier, and gives the hex where they would be.
pub(crate) fn check_leaving(battle: &Battle, unit: &Unit) -> Result<Hex, Refusal> {
    let carrier = if let Place::CarriedBy(carrier) = unit.place { battle.unit(carrier) } else { None };
    let Some((carrier, hex)) = carrier.and_then(|carrier| Some((carrier, carrier.hex()?))) else {
        return Err(refusal!("ground.transport", "{} is not a passenger", unit.name));
    };
    check_stillness(carrier)?;
    check_footing(battle, unit, hex).map(|()| hex)
}

fn check_stillness(carrier: &Unit) -> Result<(), Refusal> {
    let has_flown = carrier.flies() && !carrier.this_turn.track.is_empty();
    require!(!has_flown, "ground.transport", "{} has already flown this turn", carrier.name);
    Ok(())
}

fn check_footing(battle: &Battle, unit: &Unit, hex: Hex) -> Result<(), Refusal> {
    let is_passable = battle.landscape.terrain(hex).is_some_and(|terrain| terrain.troop_cost.is_some());
    require!(is_passable, "ground.terrain", "{} cannot stand at {hex}", unit.name);
    check_room(battle, unit, hex)
}

/// Gets the passengers out of a carrier, which is given as it was just before it was destroyed.
pub(crate) fn abandon(battle: &mut Resolution<'_>, wreck: &Unit) -> Step {
    for unit in battle.state().passengers(wreck.id).cloned().collect::<Vec<_>>() {
        let Some(hex) = wreck.hex().filter(|&hex| check_footing(battle.state(), &unit, hex).is_ok()) else {
            damage::wipe_out(battle, unit.id, Cause::Wreck);
            continue;
        };
        let dice = if wreck.flies() { 2 } else { 1 };
        let lost = battle.roll(dice, 6, format_args!("the losses of {} in the wreck", unit.name))?.into();
        damage::kill(battle, unit.id, lost, Cause::Wreck);
        if lost < unit.kind.strength() {
            battle.emit(rule!("ground.transport.wreck"), Event::WreckAbandoned { unit: unit.id, hex });
        }
    }
    Ok(())
}

impl Narrate for Event {
    fn narrate(&self, cast: &Cast) -> String {
        match self {
            Self::TroopsEmbarked { unit, carrier } => {
                format!("{} gets into {}", cast.unit(unit), cast.unit(carrier))
            }
            Self::TroopsDisembarked { unit, hex } => format!("{} gets out at {hex}", cast.unit(unit)),
            Self::WreckAbandoned { unit, hex } => {
                format!("{} climbs out of the wreck at {hex}", cast.unit(unit))
            }
        }
    }
}
