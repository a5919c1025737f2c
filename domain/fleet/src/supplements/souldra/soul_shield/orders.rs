//! Assigning soul shields to facings (`fleet.soul-shield.assignment`), and raising one in mid-turn
//! (`fleet.soul-shield.reserve`).

use std::cmp::Reverse;

use super::{Event, Soul, all_round, fitting, souls};
use crate::prelude::*;
use crate::registry;

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Action {
    /// Gives every soul shield a facing. The first listed are the first powered, and the first struck.
    AssignSoulShields { shields: Vec<Posting> },
    /// Raises an unpowered soul shield with reserve power.
    RaiseSoulShield { number: u32 },
}

/// A soul shield, and the facing that it is to cover.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SoulShieldPosting)]
pub(crate) struct Posting {
    number: u32,
    facing: Shield,
}

fn soul(unit: &Unit, number: u32) -> Option<&Soul> {
    souls(unit).iter().find(|soul| soul.number == number)
}

/// Deals the shields out to some facings, the strongest first.
fn deal(unit: &Unit, facings: impl Iterator<Item = Shield>) -> Action {
    let mut souls = souls(unit).to_vec();
    souls.sort_by_key(|soul| Reverse(soul.boxes));
    let shields = souls.iter().zip(facings).map(|(soul, facing)| Posting { number: soul.number, facing });
    Action::AssignSoulShields { shields: shields.collect() }
}

pub(super) fn offer(battle: &Battle, unit: &Unit, window: Window, offers: &mut Offers) {
    let threatened = battle.nearest_enemy_ship(unit).map(|enemy| battle.shield_facing(unit, enemy).0);
    if window == Window::Allocation {
        offers.add("shields", deal(unit, all_round()), true);
        if let Some(facing) = threatened {
            let beside = [0, 1, 5].map(|sixths| Shield::ALL[(facing.index() + sixths) % 6]);
            offers.add("shields", deal(unit, beside.into_iter().cycle()), true);
        }
    } else if window == Window::Activity {
        for soul in souls(unit) {
            offers.add(
                "shields",
                Action::RaiseSoulShield { number: soul.number },
                Some(soul.facing) == threatened,
            );
        }
    }
}

impl Act for Action {
    fn phase(&self) -> Phase {
        match self {
            Self::AssignSoulShields { .. } => Phase::Announcements,
            Self::RaiseSoulShield { .. } => Phase::Shields,
        }
    }

    fn claim(&self) -> String {
        match self {
            Self::AssignSoulShields { .. } => "the soul shields".to_owned(),
            Self::RaiseSoulShield { number } => format!("soul shield {number}"),
        }
    }

    fn check(&self, battle: &Battle, unit: &Unit, _: &[&registry::Action]) -> Legality {
        require!(fitting(unit).is_some(), "fleet.soul-shield", "{unit} has no soul shields");
        match self {
            Self::AssignSoulShields { shields } => {
                let (count, is_listed) = (souls(unit).len(), |soul: &Soul| {
                    shields.iter().any(|posting| posting.number == soul.number)
                });
                require!(
                    shields.len() == count && souls(unit).iter().all(is_listed),
                    "fleet.soul-shield.assignment",
                    "Each of the {count} soul shields of {unit} must be given one facing"
                );
                Ok(())
            }
            &Self::RaiseSoulShield { number } => {
                let soul =
                    soul(unit, number).filter(|soul| !soul.powered && soul.boxes > 0).ok_or_else(|| {
                        refusal!(
                            "fleet.soul-shield.reserve",
                            "{unit} has no soul shield {number} that lacks only power"
                        )
                    })?;
                battle.permits(unit, Attempt::RaiseShield(soul.facing))
            }
        }
    }

    fn draw(&self, unit: &Unit) -> Option<Draw> {
        let (rule, amount) = (rule!("fleet.soul-shield.reserve"), fitting(unit)?.cost);
        matches!(self, Self::RaiseSoulShield { .. }).then_some(Draw {
            rule,
            line: None,
            source: PowerKind::Any,
            amount,
        })
    }

    fn perform(&self, play: &mut Play<'_>, unit: &Unit) -> Step {
        let ship = unit.id;
        match self {
            Self::AssignSoulShields { shields } => {
                let post = |&Posting { number, facing }| Some(Soul { facing, ..*soul(unit, number)? });
                let shields = shields.iter().filter_map(post).collect();
                play.emit(rule!("fleet.soul-shield.assignment"), Event::SoulShieldsArrayed { ship, shields });
            }
            &Self::RaiseSoulShield { number } => {
                play.emit(rule!("fleet.soul-shield.reserve"), Event::SoulShieldRaised { ship, number });
            }
        }
        Ok(())
    }
}

impl Narrate for Action {
    fn narrate(&self, _: &Cast) -> String {
        match self {
            Self::AssignSoulShields { shields } => {
                let covered = Shield::ALL
                    .into_iter()
                    .filter(|&facing| shields.iter().any(|posting| posting.facing == facing));
                format!("assign the soul shields to facings {}", umpire_kernel::listed(covered))
            }
            Self::RaiseSoulShield { number } => format!("raise soul shield {number}"),
        }
    }
}
