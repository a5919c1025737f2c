//! The kernel: what every ruleset shares.
//!
//! A ruleset implements [`Ruleset`], lists its [`Stage`]s, and works through a [`Resolution`]. The kernel
//! turns an [`Input`] into entries (`referee`), and entries into a [`Position`] (`fold`).

#[macro_use]
mod ids;
#[macro_use]
mod refusal;

mod aid;
mod audit;
mod board;
mod bot;
mod bounds;
mod catalog;
mod command;
mod creation;
mod dice;
mod dispute;
mod drawing;
mod event;
mod fold;
mod forces;
mod guest;
mod history;
mod moderation;
mod odds;
mod planning;
mod position;
mod prompt;
mod record;
mod referee;
mod report;
mod resolution;
mod rulebook;
mod ruleset;
mod sides;
mod stage;
mod wording;

pub(crate) use aid::{Aid, Roller};
pub(crate) use audit::published_keys;
pub use audit::{Finding, Trail, Verdict, audit_dice, audit_rules};
pub(crate) use bot::Briefing;
pub(crate) use bounds::Bounds;
pub use catalog::{Rule, RuleId, Standing, rules};
pub use command::Input;
pub(crate) use command::{GameCommand, Proxy};
pub use creation::{Creation, Parent, Source};
pub use dice::{DiceKeys, DiceMode};
pub use dispute::Dispute;
pub(crate) use event::GameEvent;
pub(crate) use forces::{
    Aftermath, Contingent, Forces, Goods, Muster, RepairLevel, Served, Station, Veteran, Work,
};
pub(crate) use guest::{Guest, GuestMut};
pub use history::{Game, Unreadable};
pub(crate) use ids::Slug;
pub use ids::{BadId, SeatId, SideId, UnitId};
pub(crate) use moderation::Moderation;
pub(crate) use odds::{Cost, Difficulty, Modifier, Prospect};
pub use odds::{Forecast, Odds};
pub(crate) use planning::{Planned, Planning};
pub use position::{Position, SeatSummary, Status};
pub use prompt::{Choice, OpenDecision, Prompt};
pub use record::Body;
pub use referee::Decided;
pub(crate) use referee::deadline::check_limit;
pub use refusal::{Flaw, Refusal};
pub(crate) use refusal::{Flaws, check_id, check_name};
pub use report::{ReportLine, TurnReport};
pub(crate) use resolution::{Resolution, Secrets, Step};
pub use rulebook::{Rejection, Scenario, designs, odds, sample_campaigns, scenarios};
pub(crate) use rulebook::{Rulebook, Rules, check_draft};
pub use ruleset::Outcome;
pub(crate) use ruleset::{MOST_TURNS, Narrate, Ruleset, Score};
pub use sides::{Audience, Viewer};
pub(crate) use sides::{Cast, Seat, Side, check_sides, check_so_many_sides, controlling_seat};
pub(crate) use stage::{Anytime, Decision, Flow, Menu, Stage, StandingOrder};
pub(crate) use wording::{clauses, counted, listed};
