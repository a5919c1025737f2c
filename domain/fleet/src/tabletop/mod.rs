//! What `fleet` resolves for a real table: a volley, a round of boarding (`table.boarding`) and a raid
//! (`table.raid`).

mod volley;

use umpire_kernel::{Aid, Roller, listed};
pub use volley::cast;
use volley::{ShotRolled, TableVolley};

use crate::base::boarding::roll_casualties;
use crate::base::hit_and_run::{Column, RaidOutcome};
use crate::core::setup::PriorDamage;
use crate::prelude::*;

const MOST_POTENTIAL: u32 = 1000;

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, strum::VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub enum Order {
    RollVolley(TableVolley),
    /// Rolls each side's casualty points for one round of boarding combat.
    RollBoarding {
        attackers: Fighters,
        defenders: Fighters,
    },
    /// Rolls one hit-and-run raid.
    RollRaid {
        column: Column,
        /// Whether a guard must be got past first.
        #[serde(default)]
        guarded: bool,
    },
}

/// One side of a round of boarding combat.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Fighters {
    /// 1 for each ordinary boarding party.
    potential: u32,
    /// Added to each die, for security stations, crew quality and officers.
    #[serde(default)]
    modifier: i8,
}

/// What one side rolled in a round of boarding combat.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Scored {
    #[schema(value_type = Vec<u32>)]
    rolls: Vec<u8>,
    /// The casualty points that the other side suffers.
    points: u32,
}

/// One roll of a raid.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RaidStep {
    /// Whether it is on the table for a guard.
    guarded: bool,
    roll: u8,
    outcome: RaidOutcome,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, strum::VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub enum Event {
    /// A volley is rolled at a table.
    TableVolleyRolled { shots: Vec<ShotRolled>, total: u32 },
    /// All that a volley's target has now lost. It can be sent as the `damage` of the next.
    TableTargetRecorded { destroyed: bool, damage: PriorDamage },
    /// A round of boarding combat is rolled at a table.
    TableBoardingRolled { attackers: Scored, defenders: Scored },
    /// A raid is rolled at a table. Its last step is its result.
    TableRaidRolled { steps: Vec<RaidStep> },
}

impl Order {
    /// Every raid.
    pub fn raids() -> impl Iterator<Item = Self> {
        let columns = [Column::Regular, Column::Commando, Column::Outstanding, Column::Poor];
        columns.into_iter().flat_map(|column| [false, true].map(|guarded| Self::RollRaid { column, guarded }))
    }

    pub fn rule(&self) -> RuleId {
        match self {
            Self::RollVolley(_) => rule!("table.volley"),
            Self::RollBoarding { .. } => rule!("table.boarding"),
            Self::RollRaid { .. } => rule!("table.raid"),
        }
    }
}

impl Fighters {
    fn roll(self, dice: &mut dyn Roller, whose: &str) -> Step<Scored> {
        let (rolls, points) = roll_casualties(dice, whose, self.potential, self.modifier.into())?;
        Ok(Scored { rolls, points })
    }
}

fn raid(dice: &mut dyn Roller, column: Column, guarded: bool) -> Step<Vec<RaidStep>> {
    let roll = dice.total(1, 6, if guarded { &"the guard" } else { &"the raid" })?;
    let outcome = column.read(guarded, roll);
    let rest =
        if guarded && outcome == RaidOutcome::Passed { raid(dice, column, false)? } else { Vec::new() };
    Ok([vec![RaidStep { guarded, roll, outcome }], rest].concat())
}

impl Aid for Order {
    type Event = Event;

    fn check(&self) -> Legality {
        match self {
            Self::RollVolley(volley) => volley.check(),
            Self::RollBoarding { attackers, defenders } => {
                let fits = attackers.potential.max(defenders.potential) <= MOST_POTENTIAL;
                require!(fits, "table.boarding", "A side has at most {MOST_POTENTIAL} offensive potential");
                Ok(())
            }
            Self::RollRaid { .. } => Ok(()),
        }
    }

    fn roll(&self, dice: &mut dyn Roller) -> Step<Option<Event>> {
        Ok(Some(match *self {
            Self::RollVolley(ref volley) => volley.roll(dice)?,
            Self::RollBoarding { attackers, defenders } => Event::TableBoardingRolled {
                attackers: attackers.roll(dice, "the attackers")?,
                defenders: defenders.roll(dice, "the defenders")?,
            },
            Self::RollRaid { column, guarded } => {
                Event::TableRaidRolled { steps: raid(dice, column, guarded)? }
            }
        }))
    }
}

impl Narrate for Order {
    fn narrate(&self, _: &Cast) -> String {
        match self {
            Self::RollVolley(volley) => volley.to_string(),
            Self::RollBoarding { attackers, defenders } => {
                format!("Roll a round of boarding, {} against {}", attackers.potential, defenders.potential)
            }
            Self::RollRaid { column, guarded } => {
                let column = format!("{column:?}").to_lowercase();
                format!(
                    "Roll a raid by {column} troops on {} box",
                    if *guarded { "a guarded" } else { "an unguarded" }
                )
            }
        }
    }
}

impl Narrate for Event {
    fn narrate(&self, _: &Cast) -> String {
        match self {
            Self::TableVolleyRolled { shots, total } => {
                format!("The volley does {total} damage: {}", listed(shots))
            }
            Self::TableTargetRecorded { destroyed: true, .. } => "The target is gone".to_owned(),
            Self::TableTargetRecorded { .. } => "The target's damage is recorded".to_owned(),
            Self::TableBoardingRolled { attackers, defenders } => {
                let told = |Scored { rolls, points }: &Scored| match rolls[..] {
                    [] => "score nothing".to_owned(),
                    _ => format!("roll {} for {points} casualty points", listed(rolls)),
                };
                format!("The attackers {}, and the defenders {}", told(attackers), told(defenders))
            }
            Self::TableRaidRolled { steps } => {
                let told: Vec<String> =
                    steps.iter().map(|step| format!("on a {} {}", step.roll, step.outcome)).collect();
                format!("In the raid, {}", told.join("; then "))
            }
        }
    }
}
