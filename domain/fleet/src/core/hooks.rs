//! The points at which a subject joins the game. The core calls each hook on every registered system.

use umpire_kernel::Odds;

use crate::base::mine::MineKindId;
use crate::base::troops::{Harm, Trooper};
use crate::core::damage::ChartEntry;
use crate::core::movement::Manoeuvre;
use crate::core::seekers::{Flight, Launched};
use crate::core::setup::Draft;
use crate::core::weapons::Mode;
use crate::prelude::*;
use crate::registry::SYSTEMS;

/// The hazard of a hex that a unit would not survive.
pub(crate) const DEADLY: u32 = 1000;

/// An event or a secret, which changes the state. It never fails, rolls, reads a table or judges.
pub(crate) trait Fold {
    fn fold(&self, battle: &mut Battle);
}

/// Something that a unit would do, and that a system may forbid.
#[derive(Clone, Copy)]
pub(crate) enum Attempt<'a> {
    /// Leave its hex under its own power.
    Move,
    /// Plot this speed, which is above 0. A ship that cannot make speed 1 cannot turn or slip away either.
    MakeSpeed(u32),
    /// Pay for a hex with impulse power.
    MoveOnImpulse,
    /// Be pulled or pushed out of its hex.
    BeMoved,
    /// Be taken out of its hex without crossing any other.
    BeDisplaced,
    /// Have an enemy's parties come aboard.
    BeBoarded,
    /// Raise whatever guards one of its facings.
    RaiseShield(Shield),
    /// Switch its fire control to active.
    GoActive,
    /// A high energy turn, erratic manoeuvres or emergency deceleration.
    ViolentManoeuvre,
    /// A high energy turn in particular, by a ship or a seeker.
    HighEnergyTurn,
    Fire {
        mode: &'a Mode,
        target: &'a Unit,
    },
    /// Launch a seeking weapon or a small craft.
    Launch,
    /// Hold a unit in a tractor beam.
    Tractor {
        target: &'a Unit,
    },
    /// Guide a seeking weapon.
    Guide,
    /// Take over the control of a seeking weapon.
    TakeControl,
    /// Find a target by terminal guidance, or launch a seeker that will.
    HomeIn,
    /// Raise or keep up a field of force outside its hull, as an ESG or a web generator does.
    RaiseField,
    UseEccm,
    /// Fire or launch from a weapon, at whatever target.
    UseWeapon {
        mount: &'a Mount,
        mode: &'a Mode,
    },
    /// Switch a cloak on, or keep it on.
    Cloak,
    /// Beam out a mine, or drop one.
    LayMine,
    /// Open one of its shuttle bays for a craft or a mine.
    OpenBay(u32),
    /// Land in a ship's shuttle box.
    TakeBerth,
    /// Wreck itself inside an enemy ship.
    CrashAboard,
    /// Come down on a planet or a moon.
    Land,
    /// Start or join a dogfight with another craft.
    Dogfight {
        target: &'a Unit,
    },
    /// Use a transporter, whose far end is in this hex.
    Transport {
        hex: Hex,
    },
}

/// One unit's attack on another, by direct fire or by a seeker's impact.
pub(crate) struct Aim<'a> {
    pub(crate) attacker: &'a Unit,
    pub(crate) target: &'a Unit,
    /// Absent for a seeker.
    pub(crate) mode: Option<&'a Mode>,
    pub(crate) true_range: u32,
}

/// What guards one facing of a ship in place of an ordinary shield.
#[derive(Clone, Copy)]
pub(crate) struct Screen {
    /// With none, the facing is down.
    pub(crate) boxes: u32,
    /// Whether its own side's transporters work through it. If not, it is dropped as a shield is.
    pub(crate) open_to_friends: bool,
}

/// What a hit of some damage comes to, on a roll of one die.
pub(crate) type DamageDie = fn(u32, u8) -> u32;

/// A subject's hooks. One that is marked *public* may read only what every side knows.
#[expect(unused_variables, reason = "the defaults do nothing, and the names are documentation")]
pub(crate) trait System: Sync {
    /// Checks its part of a setup, and says what each side alone knows at the start. `battle` is the
    /// otherwise sound setup, opened.
    fn prepare(&self, battle: &Battle, draft: &Draft, flaws: &mut Flaws, secrets: &mut Secrets) {}

    /// Does its own work at a point in the sequence of play, before any action of that phase.
    fn at(&self, play: &mut Play<'_>, phase: Phase) -> Step {
        Ok(())
    }

    /// Follows the actions of a phase, whether or not there were any. `tasks` are all those of the decision.
    fn after_actions(&self, play: &mut Play<'_>, phase: Phase, tasks: &[Task]) {}

    /// Adds lines to a ship's energy allocation.
    fn energy_lines(&self, battle: &Battle, unit: &Unit, ship: &Ship, lines: &mut Vec<EnergyLine>) {}

    /// Power, of no special kind, that a ship has besides that of its boxes.
    fn extra_power(&self, unit: &Unit, ship: &Ship) -> Energy {
        Energy::ZERO
    }

    /// Adds to the secrets of an allocation, once `unit.sealed.lines` holds it.
    fn allocated(&self, unit: &Unit, secrets: &mut Secrets) {}

    /// Whether the unit's seat should be asked even at a brisk pace. *Public.*
    fn is_worth_asking(&self, battle: &Battle, unit: &Unit, window: Window) -> bool {
        false
    }

    /// Lists the unit's actions. Illegal ones are dropped afterwards.
    fn offer(&self, battle: &Battle, unit: &Unit, window: Window, offers: &mut Offers) {}

    /// Refuses an attempt. *Public.*
    fn permits(&self, battle: &Battle, unit: &Unit, attempt: Attempt<'_>) -> Legality {
        Ok(())
    }

    /// Refuses a shot for a reason that only the unit's side knows.
    fn permits_in_secret(&self, unit: &Unit, attempt: Attempt<'_>) -> Legality {
        Ok(())
    }

    /// What seekers fly at in place of `target`. *Public.*
    fn lure(&self, target: &Unit) -> Option<UnitId> {
        None
    }

    /// The move that a unit makes whatever its orders.
    fn steers(&self, battle: &Battle, unit: &Unit) -> Option<Manoeuvre> {
        None
    }

    /// Whether `unit` has no lock-on to `target`. *Public.*
    fn denies_lock_on(&self, battle: &Battle, unit: &Unit, target: &Unit) -> bool {
        false
    }

    /// Adds to the true range, to make the effective range. *Public.*
    fn range_terms(&self, battle: &Battle, aim: &Aim<'_>, terms: &mut Vec<Modifier>) {}

    /// Adds ECM as positive terms and ECCM as negative ones. *Public* for direct fire.
    fn jamming_terms(&self, battle: &Battle, aim: &Aim<'_>, effective_range: u32, terms: &mut Vec<Modifier>) {
    }

    /// A die that takes the place of all jamming against a target. The system rolls it in `on_hit`. *Public.*
    fn damage_die(&self, target: &Unit) -> Option<DamageDie> {
        None
    }

    /// The tractor beams that a ship has besides its tractor boxes. *Public.*
    fn tractor_beams(&self, unit: &Unit) -> u32 {
        0
    }

    /// The most mines that a ship may carry with some of this kind among them, if not the usual number, and
    /// the rule that says so.
    fn mine_room(&self, unit: &Unit, kind: MineKindId) -> Option<(RuleId, u32)> {
        None
    }

    /// The odds, outside any game, of something that it knows by this name and that is not a weapon.
    fn odds(&self, name: &str, range: u32) -> Option<Result<Odds, Refusal>> {
        None
    }

    /// The speed factor of a cloaked unit, in place of that of its manoeuvre rate. *Public.*
    fn speed_factor(&self, unit: &Unit) -> Option<Modifier> {
        None
    }

    /// The highest roll on which a cloaked unit sets a mine off, if that is not 1. *Public.*
    fn cloaked_mine_roll(&self, unit: &Unit) -> Option<u32> {
        None
    }

    /// The negative tractor that a unit has for nothing, in every auction.
    fn negative_tractor(&self, unit: &Unit) -> u32 {
        0
    }

    /// Hexes added to the unit's turn mode. *Public.*
    fn turn_mode_penalty(&self, battle: &Battle, unit: &Unit) -> u32 {
        0
    }

    /// Roughly the damage that the unit risks by entering a hex, for ready-made moves. *Public.*
    fn hazard(&self, battle: &Battle, unit: &Unit, hex: Hex) -> u32 {
        0
    }

    /// A speed that is worth a ready-made allocation of its own.
    fn advised_speed(&self, battle: &Battle, unit: &Unit) -> Option<u32> {
        None
    }

    /// Comes before each move that a unit is due to make, and may move it, or see to it that it cannot.
    fn before_move(&self, play: &mut Play<'_>, unit: UnitId) -> Step {
        Ok(())
    }

    /// Comes as a unit that leaps passes over a hex, on its way to the one that it enters.
    fn hex_passed(&self, play: &mut Play<'_>, unit: UnitId, hex: Hex) {}

    /// Follows each hex that a unit enters.
    fn hex_entered(&self, play: &mut Play<'_>, unit: UnitId) -> Step {
        Ok(())
    }

    /// Follows each direct-fire shot, whether or not it hits.
    fn weapon_fired(&self, play: &mut Play<'_>, unit: UnitId, weapon: MountId, mode: &Mode) -> Step {
        Ok(())
    }

    /// Adds hits to those of the impulse's shots, so that they fall in the same volleys.
    fn add_fire(&self, play: &mut Play<'_>, hits: &mut Vec<Hit>) {}

    /// Follows a weapon's hit, and may change it before it joins a volley.
    fn on_hit(&self, play: &mut Play<'_>, hit: &mut Hit) -> Step {
        Ok(())
    }

    /// Divides hits among shields, before they are gathered into volleys.
    fn divide_hits(&self, battle: &Battle, hits: &mut Vec<Hit>) {}

    /// What stands in for one of a ship's shields. *Public.*
    fn screen(&self, unit: &Unit, shield: Shield) -> Option<Screen> {
        None
    }

    /// Follows the launch of a seeker from a weapon.
    fn seeker_launched(&self, play: &mut Play<'_>, launched: &Launched) -> Step {
        Ok(())
    }

    /// Changes the warhead with which a seeker strikes, before jamming.
    fn warhead(&self, flight: Flight<'_>, warhead: u32) -> u32 {
        warhead
    }

    /// Follows `on_hit` for a seeker. It may move the hit to another shield, or add `others`.
    fn seeker_hit(&self, flight: Flight<'_>, hit: &mut Hit, others: &mut Vec<Hit>) {}

    /// Meets a volley in place of every later defence, and gives the damage that gets through.
    fn absorb(&self, play: &mut Play<'_>, volley: &Volley) -> Step<Option<u32>> {
        Ok(None)
    }

    /// Changes the damage that got through, before it is allocated.
    fn penetrate(&self, play: &mut Play<'_>, volley: &Volley, internals: u32) -> Step<u32> {
        Ok(internals)
    }

    /// Allocates a volley's internal damage in place of the chart's usual procedure, and says if it did.
    fn allocate(&self, play: &mut Play<'_>, volley: &Volley, internals: u32) -> Step<bool> {
        Ok(false)
    }

    /// Follows each point of a volley that takes a box, with the entry of the chart that it fell on.
    fn point_scored(&self, play: &mut Play<'_>, volley: &Volley, entry: ChartEntry) {}

    /// Follows the loss of a ship's box.
    fn box_lost(&self, play: &mut Play<'_>, unit: UnitId, part: Part) -> Step {
        Ok(())
    }

    /// How a unit fights as a party. *Public.*
    fn trooper(&self, battle: &Battle, unit: &Unit) -> Option<Trooper> {
        None
    }

    /// Makes good the casualty points, or the loss, that a trooper has been given.
    fn trooper_harmed(&self, play: &mut Play<'_>, unit: &Unit, harm: Harm, points: u32) {}

    /// Settles the fate of a trooper whose raid on `target` would have killed a party.
    fn raider_lost(&self, play: &mut Play<'_>, unit: &Unit, target: UnitId) -> Step {
        Ok(())
    }

    /// The ship whose technology a smaller unit shares. *Public.*
    fn maker(&self, unit: &Unit) -> Option<UnitId> {
        None
    }

    /// The quarters of a point that a ship has spent on the system's Commander's Options. *Public.*
    fn options_bought(&self, battle: &Battle, ship: UnitId) -> u32 {
        0
    }

    /// Writes its last events, as the game ends.
    fn conclude(&self, play: &mut Play<'_>) {}

    /// Adds what it has on the map to the picture of a view.
    fn draw(&self, view: &View, picture: &mut Picture) {}

    /// Points that a side scores besides those for enemy ships. *Public.*
    fn bonus(&self, battle: &Battle, side: SideId) -> u32 {
        0
    }

    /// What a ship is worth beyond its design's point value. *Public.*
    fn added_value(&self, unit: &Unit) -> u32 {
        0
    }

    /// The percentage of a ship's value that its enemies score; the highest counts. *Public.*
    fn forfeit(&self, unit: &Unit, ship: &Ship) -> u32 {
        0
    }
}

/// Calls a hook that plays, on every system.
pub(crate) fn each(mut hook: impl FnMut(&dyn System) -> Step) -> Step {
    SYSTEMS.iter().try_for_each(|system| hook(*system))
}

/// Gathers what every system adds to a list.
pub(crate) fn gather<T: Default>(mut hook: impl FnMut(&dyn System, &mut T)) -> T {
    let mut list = T::default();
    SYSTEMS.iter().for_each(|system| hook(*system, &mut list));
    list
}
