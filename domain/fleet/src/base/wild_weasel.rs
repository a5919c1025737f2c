//! Wild weasels (`fleet.wild-weasel`): a shuttle that seekers take for its ship, while the ship lies low.

use crate::base::crippling;
use crate::base::erratic::manoeuvre_rate;
use crate::base::fire_control::{self, FireControlMode};
use crate::base::shuttle::launch::CraftLaunch;
use crate::base::shuttle::load::{self, Sortie};
use crate::base::shuttle::{Cargo, hangar, mission};
use crate::prelude::*;
use crate::registry;

const RULE: RuleId = rule!("fleet.wild-weasel");
const CHARGING: RuleId = rule!("fleet.wild-weasel.charging");
const ECM: i32 = 6;
const HIGHEST_RATE: u32 = 4;
const REACH: u32 = 35;
/// The impulses for which a destroyed weasel goes on attracting.
const AFTERGLOW: u32 = 4;
/// Within this range, an enemy seeker is a reason to launch.
const ALARM_RANGE: u32 = 6;

/// The weasel that protects a ship.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct State {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    weasel: Option<UnitId>,
    launched: Moment,
    /// When it was destroyed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    destroyed: Option<Moment>,
}

/// The energy line that charges the shuttle in a berth.
pub(crate) fn line(berth: u32) -> LineId {
    LineId::of("wild-weasel", berth)
}

fn is_hunted(battle: &Battle, unit: &Unit) -> bool {
    battle.enemies_of(unit).any(|enemy| enemy.seeker.is_some() && unit.range_to(enemy) <= ALARM_RANGE)
}

/// Why a ship's weasel no longer works, if it does not.
fn why_void(battle: &Battle, unit: &Unit, weasel: &Unit) -> Option<&'static str> {
    let State { launched, destroyed, .. } = unit.systems.wild_weasel;
    let has_fired = unit.weapons.iter().any(|mount| mount.used.last().is_some_and(|&used| used >= launched));
    let reasons = [
        (manoeuvre_rate(unit) > HIGHEST_RATE, "its ship moves too fast"),
        (has_fired, "its ship has used a weapon"),
        (fire_control::is_active(unit), "its ship's fire control is active"),
        (unit.range_to(weasel) > REACH, "its ship is too far away"),
        (!weasel.is_on_map() && weasel.status != Fate::Destroyed, "it has left the map"),
        (destroyed.is_some() && !battle.is_within(AFTERGLOW + 1, destroyed), "its wreck has faded"),
    ];
    reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
}

/// Voids each weasel that no longer works, and notes each that has been destroyed.
pub(crate) fn review(play: &mut Play<'_>) {
    for unit in play.state().snapshots(|unit| unit.systems.wild_weasel.weasel.is_some()) {
        let (battle, ship) = (play.state(), unit.id);
        let Some(weasel) = unit.systems.wild_weasel.weasel.and_then(|id| battle.unit(id)) else {
            continue;
        };
        if let Some(reason) = why_void(battle, &unit, weasel) {
            let voided = Event::WeaselVoided { ship, weasel: weasel.id, reason: reason.to_owned() };
            play.emit(rule!("fleet.wild-weasel.void"), voided);
        } else if weasel.status == Fate::Destroyed && unit.systems.wild_weasel.destroyed.is_none() {
            let wrecked = Event::WeaselWrecked { ship, weasel: weasel.id };
            play.emit(rule!("fleet.wild-weasel.wreck"), wrecked);
        }
    }
}

pub(crate) fn energy_lines(battle: &Battle, unit: &Unit, lines: &mut Vec<EnergyLine>) {
    let is_launcher = |mount: &Mount| mount.modes(battle).any(|mode| mode.table.is_none());
    let mut is_wanted = hangar::is_carrier(unit)
        && battle.enemies_of(unit).any(|enemy| enemy.weapons.iter().any(is_launcher));
    for berth in unit.systems.shuttle.hangar.convertible() {
        let line = EnergyLine::new(line(berth.id), CHARGING, PowerKind::Any, Energy::ONE).all_or(&[]);
        match unit.sealed.systems.shuttle.cargo(berth.id) {
            None => lines.push(line.featured(Energy::ONE, std::mem::take(&mut is_wanted))),
            Some(Cargo::WeaselCharge { .. }) => {
                lines.push(line.routine().featured_stopped(Energy::ONE, true))
            }
            Some(_) => {}
        }
    }
}

pub(crate) fn allocated(unit: &Unit, secrets: &mut Secrets) {
    for berth in unit.systems.shuttle.hangar.convertible().map(|berth| berth.id) {
        let is_paid = |line: LineId| !unit.sealed.line(line).is_zero();
        let turns_left = match unit.sealed.systems.shuttle.cargo(berth) {
            None if is_paid(line(berth)) && !is_paid(mission::line(berth)) => 1,
            Some(Cargo::WeaselCharge { .. }) => 0,
            _ => continue,
        };
        let charge = is_paid(line(berth)).then_some(Cargo::WeaselCharge { turns_left });
        load::tell(secrets, CHARGING, unit, berth, charge);
    }
}

pub(crate) fn is_worth_asking(battle: &Battle, unit: &Unit, window: Window) -> bool {
    window == Window::Activity
        && hangar::is_carrier(unit)
        && unit.speed <= HIGHEST_RATE
        && unit.systems.wild_weasel.weasel.is_none()
        && unit.systems.shuttle.hangar.convertible().next().is_some()
        && is_hunted(battle, unit)
}

pub(crate) fn offer(battle: &Battle, unit: &Unit, offers: &mut Offers) {
    for berth in unit.systems.shuttle.hangar.convertible() {
        let launch = Action::LaunchWeasel { berth: berth.id, facing: None, speed: None };
        offers.add("weasel", launch, is_hunted(battle, unit));
    }
}

pub(crate) fn lure(target: &Unit) -> Option<UnitId> {
    target.systems.wild_weasel.weasel
}

pub(crate) fn jamming_terms(aim: &Aim<'_>, terms: &mut Vec<Modifier>) {
    let state = &aim.target.systems.wild_weasel;
    if state.weasel.is_some() && state.destroyed.is_none() {
        terms.push(Modifier::new(RULE, "wild weasel", ECM));
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Action {
    /// Launches a charged weasel, which flies straight. The ship's fire control goes passive.
    LaunchWeasel {
        berth: u32,
        /// By default, the ship's own.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        facing: Option<Direction>,
        /// By default, its top speed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        speed: Option<u32>,
    },
}

impl Action {
    fn launch(self) -> CraftLaunch {
        let Self::LaunchWeasel { berth, facing, speed } = self;
        CraftLaunch { berth, facing, speed, ..CraftLaunch::default() }
    }
}

impl Act for Action {
    fn phase(&self) -> Phase {
        Phase::Shuttles
    }

    fn claim(&self) -> String {
        "a wild weasel".to_owned()
    }

    fn check(&self, battle: &Battle, unit: &Unit, _: &[&registry::Action]) -> Legality {
        let (berth, ..) = self.launch().clear(battle, unit)?;
        require!(
            unit.sealed.systems.shuttle.cargo(berth.id) == Some(&Cargo::WeaselCharge { turns_left: 0 }),
            "fleet.wild-weasel.charging",
            "A weasel needs 1 power on each of two turns running, and the shuttle in berth {} has not had that",
            berth.id
        );
        require!(!crippling::is_uncontrolled(unit), "fleet.uncontrolled", "{unit} has no control box left");
        require!(
            manoeuvre_rate(unit) <= HIGHEST_RATE,
            "fleet.wild-weasel.void",
            "A weasel would be void at once: the manoeuvre rate of {unit} is over {HIGHEST_RATE}"
        );
        Ok(())
    }

    fn perform(&self, play: &mut Play<'_>, unit: &Unit) -> Step {
        let sortie = Sortie { cargo: Some(Cargo::WeaselCharge { turns_left: 0 }), ..Sortie::default() };
        if let Some(weasel) = self.launch().send_off(play, unit, sortie) {
            play.emit(RULE, Event::WeaselLaunched { ship: unit.id, weasel });
            fire_control::switch(play, unit.id, FireControlMode::Passive);
        }
        Ok(())
    }
}

impl Narrate for Action {
    fn narrate(&self, _: &Cast) -> String {
        format!("launch the wild weasel in berth {}", self.launch().berth)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
#[expect(clippy::enum_variant_names, reason = "the names are the tags of the log")]
pub(crate) enum Event {
    /// A shuttle shows itself to be a weasel, and replaces any earlier one.
    WeaselLaunched { ship: UnitId, weasel: UnitId },
    /// A weasel has been destroyed, and attracts seekers for a little longer.
    WeaselWrecked { ship: UnitId, weasel: UnitId },
    /// A weasel stops working, and seekers turn back to its ship.
    WeaselVoided { ship: UnitId, weasel: UnitId, reason: String },
}

impl Fold for Event {
    fn fold(&self, battle: &mut Battle) {
        let now = battle.now();
        match *self {
            Self::WeaselLaunched { ship, weasel } => battle.change(ship, |unit| {
                unit.systems.wild_weasel = State { weasel: Some(weasel), launched: now, destroyed: None };
            }),
            Self::WeaselWrecked { ship, .. } => {
                battle.change(ship, |unit| unit.systems.wild_weasel.destroyed = Some(now));
            }
            Self::WeaselVoided { ship, .. } => {
                battle.change(ship, |unit| unit.systems.wild_weasel = State::default())
            }
        }
    }
}

impl Narrate for Event {
    fn narrate(&self, cast: &Cast) -> String {
        match self {
            Self::WeaselLaunched { ship, weasel } => {
                format!("{weasel} is a wild weasel, and draws off the seekers aimed at {}", cast.unit(ship))
            }
            Self::WeaselWrecked { weasel, .. } => {
                format!("The wreck of {weasel} attracts seekers for {AFTERGLOW} more impulses")
            }
            Self::WeaselVoided { ship, weasel, reason } => {
                format!("{weasel} no longer protects {}: {reason}", cast.unit(ship))
            }
        }
    }
}
