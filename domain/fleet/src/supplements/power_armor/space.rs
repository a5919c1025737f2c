//! A suit in space: how hard it is to hit, what kills it outright, what it cannot do that a fighter can,
//! and how it leaves the battle. The rest of its flight is a shuttle's, with `data/craft/`.

use super::suit::PackState;
use super::{PackKind, change, flying, snapshots, suit, terms};
use crate::base::disengagement;
use crate::base::terrain::TerrainKind;
use crate::base::terrain::radiation::{self, is_irradiated};
use crate::core::movement::DEADLY;
use crate::core::unit;
use crate::prelude::*;
use crate::registry;

const RADIATION: RuleId = rule!("fleet.power-armor.radiation");
const DISENGAGEMENT: RuleId = rule!("fleet.power-armor.disengagement");
/// From each of these effective ranges, a suit has 2 more ECM.
const ECM_FROM: [u32; 3] = [6, 11, 21];
const ECM_A_PACK: i32 = 2;
/// What a heavy weapon faces against a drone.
const ECM_AS_A_DRONE: i32 = 4;
const ECM_IN_ASTEROIDS: i32 = 6;
const ESCAPE_RANGE: u32 = 100;
/// The tags of the weapons whose hit destroys a suit.
const LETHAL: [Tag; 2] = [Tag::AntiDrone, Tag::ShieldsOnly];

/// Puts the suit's own cover in place of that of the asteroid hex that it is in.
fn take_cover(aim: &Aim<'_>, terms: &mut Vec<Modifier>) {
    let usual = rule!("fleet.terrain.asteroids.cover");
    let on_the_line: i32 = terms.extract_if(.., |term| term.rule == usual).map(|term| term.value).sum();
    let (reason, ecm) = if suit(aim.attacker).is_some() && aim.attacker.hex == aim.target.hex {
        ("no cover between suits in one hex", 0)
    } else {
        ("a suit among asteroids", ECM_IN_ASTEROIDS + on_the_line - 1)
    };
    terms.push(Modifier::new(rule!("fleet.power-armor.asteroids"), reason, ecm));
}

pub(super) fn irradiate(play: &mut Play<'_>) {
    let battle = play.state();
    let is_exposed = |unit: &Unit| unit.is_on_map() && is_irradiated(battle, unit.hex);
    let changed =
        snapshots(battle, |unit, suit| unit.is_in_play() && is_exposed(unit) != suit.irradiated.is_some());
    for (unit, suit) in changed {
        play.emit(RADIATION, Event::SuitIrradiated { suit: unit.id, exposed: suit.irradiated.is_none() });
    }
    let battle = play.state();
    if radiation::IMPULSES.contains(&battle.impulse) {
        let endurance = terms(battle).radiation_endurance;
        let spent = snapshots(battle, |unit, suit| {
            unit.is_on_map() && suit.irradiated.is_some() && !battle.is_within(endurance, suit.irradiated)
        });
        for (unit, _) in spent {
            unit::remove(play, RADIATION, unit.id, Fate::Destroyed, "is killed by radiation");
        }
    }
}

pub(super) fn offer(battle: &Battle, unit: &Unit, window: Window, offers: &mut Offers) {
    if window == Window::Activity && flying(unit).is_ok() {
        let is_stranded = unit.damage > 0 || battle.ships().all(|(ship, _)| ship.side != unit.side);
        offers.add("disengage", Action::EscapeToPlanet {}, is_stranded);
    }
}

pub(super) fn permits(unit: &Unit, attempt: Attempt<'_>) -> Legality {
    let is_suit = suit(unit).is_some();
    match attempt {
        Attempt::Dogfight { target } => require!(
            is_suit == suit(target).is_some(),
            "fleet.power-armor.dogfight",
            "A suit dogfights only with another suit"
        ),
        Attempt::CrashAboard => require!(
            !is_suit,
            "fleet.power-armor.docking-assault",
            "{unit} cannot crash aboard, but may use `assault_ship`"
        ),
        Attempt::TakeBerth => require!(
            !is_suit,
            "fleet.power-armor.not-a-fighter",
            "{unit} takes no shuttle box: a ship lands it with `recover_suits`"
        ),
        _ => {}
    }
    Ok(())
}

/// It replaces the terms for small targets and asteroids, which come before it.
pub(super) fn jamming_terms(battle: &Battle, aim: &Aim<'_>, effective_range: u32, terms: &mut Vec<Modifier>) {
    let Some(suit) = suit(aim.target) else { return };
    terms.retain(|term| term.rule != rule!("fleet.small-target"));
    if battle.is_in(TerrainKind::AsteroidField, aim.target.hex) {
        take_cover(aim, terms);
    }
    let size = ECM_FROM.iter().filter(|&&from| effective_range >= from).map(|_| 2).sum();
    let heavy = if aim.mode.is_some_and(|mode| mode.is(Tag::Heavy)) { ECM_AS_A_DRONE } else { 0 };
    let packs = ECM_A_PACK * suit.count(PackKind::Ecm, PackState::Ready).cast_signed();
    let own = [
        Modifier::new(rule!("fleet.power-armor.small-target"), "small target", size),
        Modifier::new(rule!("fleet.drone.hard-to-hit"), "heavy weapon against a suit", heavy),
        Modifier::new(PackKind::Ecm.rule(), format!("ECM pack of {}", aim.target), packs),
    ];
    terms.extend(own.into_iter().filter(|term| term.value > 0));
}

pub(super) fn hazard(battle: &Battle, unit: &Unit, hex: Hex) -> u32 {
    let is_fatal = || {
        !battle.setup.contains(hex) || (terms(battle).radiation_endurance == 0 && is_irradiated(battle, hex))
    };
    if suit(unit).is_some() && is_fatal() { DEADLY } else { 0 }
}

pub(super) fn forbid_disengaging(play: &mut Play<'_>, id: UnitId) {
    if play.state().unit(id).is_some_and(|unit| unit.status == Fate::Disengaged && suit(unit).is_some()) {
        unit::remove(play, DISENGAGEMENT, id, Fate::Destroyed, "cannot disengage by itself, and is lost");
    }
}

pub(super) fn kill_outright(play: &mut Play<'_>, hit: &mut Hit) {
    let is_suit = play.state().find(hit.target).is_ok_and(|target| suit(target).is_some());
    if is_suit && hit.damage > 0 && LETHAL.iter().any(|&tag| hit.is(tag)) {
        let rule = rule!("fleet.power-armor.instant-kills");
        unit::remove(play, rule, hit.target, Fate::Destroyed, "is destroyed outright");
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Action {
    /// A suit tries sublight evasion, to a planet within 100 hexes, if the setup allows that.
    EscapeToPlanet {},
}

impl Act for Action {
    fn phase(&self) -> Phase {
        Phase::Tracking
    }

    fn claim(&self) -> String {
        "disengaging".to_owned()
    }

    fn check(&self, battle: &Battle, unit: &Unit, _: &[&registry::Action]) -> Legality {
        flying(unit)?;
        require!(
            terms(battle).sublight_escape,
            "fleet.power-armor.disengagement",
            "In this battle a suit disengages only aboard a unit that can"
        );
        require!(
            battle.terrain_of(TerrainKind::Planet).any(|planet| planet.distance_to(unit.hex) <= ESCAPE_RANGE),
            "fleet.power-armor.disengagement",
            "There is no planet within {ESCAPE_RANGE} hexes of {unit}"
        );
        battle.permits(unit, Attempt::Move)?;
        disengagement::check_first_evasion(battle, unit)
    }

    fn perform(&self, play: &mut Play<'_>, unit: &Unit) -> Step {
        disengagement::evade(play, unit)?;
        if play.state().snapshot(unit.id).is_none() {
            play.emit(DISENGAGEMENT, Event::SuitEscaped { suit: unit.id });
        }
        Ok(())
    }
}

impl Narrate for Action {
    fn narrate(&self, _: &Cast) -> String {
        "try to slip away to a planet".to_owned()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    /// A suit is found to be in radiation, or to be clear of it again.
    SuitIrradiated { suit: UnitId, exposed: bool },
    /// A suit that has slipped away reaches a planet.
    SuitEscaped { suit: UnitId },
}

impl Fold for Event {
    fn fold(&self, battle: &mut Battle) {
        let now = battle.now();
        match *self {
            Self::SuitIrradiated { suit, exposed } => {
                change(battle, suit, |suit| suit.irradiated = exposed.then_some(now))
            }
            Self::SuitEscaped { suit } => change(battle, suit, |suit| suit.escaped = true),
        }
    }
}

impl Narrate for Event {
    fn narrate(&self, _: &Cast) -> String {
        match self {
            Self::SuitIrradiated { suit, exposed: true } => format!("{suit} is exposed to radiation"),
            Self::SuitIrradiated { suit, exposed: false } => format!("{suit} is clear of the radiation"),
            Self::SuitEscaped { suit } => format!("{suit} makes its way to a planet"),
        }
    }
}
