//! Web: hexes that stop fire and beams (`fleet.web`), and catch what enters them (`fleet.web.caught`).

mod generator;
mod snare;

pub(crate) use generator::{Action, offer};
pub(crate) use snare::struggle;
use umpire_kernel::picture::Shape;

use crate::prelude::*;

const RULE: RuleId = rule!("fleet.web");
const STRONGEST: u32 = 35;
const MOST_HEXES: usize = 200;

/// The web that is on the map at the start.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Terms {
    /// At most 200.
    #[serde(default)]
    hexes: Vec<WebHex>,
}

/// The web that is on the map now.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Shared {
    hexes: Vec<WebHex>,
}

/// One hex of web.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct WebHex {
    hex: Hex,
    /// From 1 to 35.
    strength: u32,
}

/// Whether a unit is stuck in web.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct State {
    caught: bool,
    /// When it has lately spent a hex of movement on getting free.
    efforts: Vec<Moment>,
}

/// 0 where there is no web.
fn strength(battle: &Battle, hex: Hex) -> u32 {
    battle.systems.web.hexes.iter().find(|web| web.hex == hex).map_or(0, |web| web.strength)
}

pub(crate) fn prepare(battle: &Battle, flaws: &mut Flaws) {
    let hexes = &battle.setup.systems.web.hexes;
    if hexes.len() > MOST_HEXES {
        flaws
            .add("systems.web.hexes", refusal!("fleet.web", "A setup has at most {MOST_HEXES} hexes of web"));
    }
    for (place, &WebHex { hex, strength }) in hexes.iter().enumerate().take(MOST_HEXES) {
        let field = format!("systems.web.hexes[{place}]");
        if !(1..=STRONGEST).contains(&strength) {
            let refusal = refusal!("fleet.web", "The strength of web is from 1 to {STRONGEST}");
            flaws.add(format!("{field}.strength"), refusal);
        }
        if hexes[..place].iter().any(|other| other.hex == hex) {
            flaws.add(format!("{field}.hex"), refusal!("fleet.web", "There is already web in {hex}"));
        }
    }
}

/// Puts the web of the setup on the map.
pub(crate) fn set_out(play: &mut Play<'_>) {
    for WebHex { hex, strength } in play.state().setup.systems.web.hexes.clone() {
        play.emit(RULE, Event::WebSpun { hex, strength, by: None });
    }
}

pub(crate) fn decay(play: &mut Play<'_>) {
    if !play.state().systems.web.hexes.is_empty() {
        play.emit(generator::RULE, Event::WebDecayed {});
    }
}

pub(crate) fn energy_lines(battle: &Battle, unit: &Unit, lines: &mut Vec<EnergyLine>) {
    lines.extend(generator::line(battle, unit));
}

pub(crate) fn permits(battle: &Battle, unit: &Unit, attempt: Attempt<'_>) -> Legality {
    let far_end = match attempt {
        Attempt::Move | Attempt::BeMoved => {
            require!(!unit.systems.web.caught, "fleet.web.caught", "{unit} is caught in web");
            return Ok(());
        }
        Attempt::Fire { target, .. } | Attempt::Tractor { target } => target.hex,
        Attempt::Transport { hex } => hex,
        _ => return Ok(()),
    };
    let is_blocked = unit.hex.is_screened_from(far_end, battle.systems.web.hexes.iter().map(|web| web.hex));
    require!(!is_blocked, "fleet.web", "There is web between {unit} and {far_end}");
    Ok(())
}

pub(crate) fn catch(play: &mut Play<'_>, unit: UnitId) -> Step {
    play.state().snapshot(unit).map_or(Ok(()), |unit| snare::catch(play, &unit))
}

pub(crate) fn hazard(battle: &Battle, unit: &Unit, hex: Hex) -> u32 {
    if generator::is_spinner(unit) { 0 } else { strength(battle, hex) }
}

pub(crate) fn paint(view: &View, picture: &mut Picture) {
    let hexes: Vec<_> = view.systems.web.hexes.iter().map(|web| web.hex).collect();
    if !hexes.is_empty() {
        picture.paint("web", "#8a6a2a", Shape::Hexes(hexes));
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    /// A hex now has web of this strength.
    WebSpun {
        hex: Hex,
        strength: u32,
        /// Absent for the web of the setup.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        by: Option<Spinner>,
    },
    /// Every hex of web loses a point of strength.
    WebDecayed {},
    /// A unit enters web, and sticks.
    CaughtInWeb { unit: UnitId, strength: u32 },
    /// A ship that hit web hard rolls, and breaks down at or over its rating.
    WebShockRolled { ship: UnitId, roll: u8, rating: u32 },
    /// A unit spends a hex of movement on getting free.
    StrainedAtWeb { unit: UnitId },
    /// A unit may move on.
    FreedFromWeb { unit: UnitId },
}

/// The generator that spun some web.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Spinner {
    ship: UnitId,
    weapon: MountId,
}

impl Fold for Event {
    fn fold(&self, battle: &mut Battle) {
        let (now, hexes) = (battle.now(), &mut battle.systems.web.hexes);
        match *self {
            Self::WebSpun { hex, strength, by } => {
                hexes.retain(|web| web.hex != hex);
                hexes.push(WebHex { hex, strength });
                if let Some(Spinner { ship, weapon }) = by {
                    battle.change(ship, |unit| unit.mark_used(weapon, now, 1));
                }
            }
            Self::WebDecayed {} => {
                hexes.retain(|web| web.strength > 1);
                hexes.iter_mut().for_each(|web| web.strength -= 1);
            }
            Self::CaughtInWeb { unit, .. } => {
                battle.change(unit, |unit| unit.systems.web = State { caught: true, efforts: Vec::new() })
            }
            Self::WebShockRolled { .. } => {}
            Self::StrainedAtWeb { unit } => battle.change(unit, |unit| {
                unit.systems.web.efforts.retain(|&effort| snare::still_counts(effort, now));
                unit.systems.web.efforts.push(now);
            }),
            Self::FreedFromWeb { unit } => battle.change(unit, |unit| unit.systems.web = State::default()),
        }
    }
}

impl Narrate for Event {
    fn narrate(&self, cast: &Cast) -> String {
        match self {
            Self::WebSpun { hex, strength, by: None } => {
                format!("There is web of strength {strength} in {hex}")
            }
            Self::WebSpun { hex, strength, by: Some(Spinner { ship, .. }) } => {
                format!("{} spins the web in {hex} up to strength {strength}", cast.unit(ship))
            }
            Self::WebDecayed {} => "All web loses a point of strength".to_owned(),
            Self::CaughtInWeb { unit, strength } => {
                format!("{} is caught in web of strength {strength}", cast.unit(unit))
            }
            Self::WebShockRolled { ship, roll, rating } => {
                format!("The web jolts {}: die {roll}, breakdown on {rating}", cast.unit(ship))
            }
            Self::StrainedAtWeb { unit } => format!("{} strains at the web", cast.unit(unit)),
            Self::FreedFromWeb { unit } => format!("{} is free of the web", cast.unit(unit)),
        }
    }
}
