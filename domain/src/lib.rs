//! The rules of Umpire's games. Nothing here does I/O, reads a clock or draws on ambient randomness.
//!
//! A [`Game`] is the fold of its entries. [`Game::decide`] gives those that an input adds, or refuses it, and
//! [`Game::extend`] folds them in. Here the built-in bot plays both seats of a battle, which is then audited:
//!
//! ```
//! use umpire_domain::{Creation, DiceKeys, Game, Input, Source, Verdict, audit_rules};
//!
//! let (keys, at) = (DiceKeys::from_seed([7; 32]), chrono::DateTime::UNIX_EPOCH);
//! let opening = Creation::default().begin(Source::Scenario("boarding"), &[].into(), &keys, at)?;
//! let mut game = Game::replay(opening)?;
//! for seat in game.now().waiting_for() {
//!     game.extend(game.decide(Input::Claim { seat, name: None, entropy: None }, &keys, at)?);
//! }
//!
//! let seat = game.now().waiting_for()[0];
//! let cheat = umpire_domain::read(&serde_json::json!({ "type": "enter_dice", "values": [6, 6] }))?;
//! assert_eq!(game.preview(seat, &cheat).unwrap_err().rule.as_ref(), "game.fair-dice");
//!
//! while let Some(&seat) = game.now().waiting_for().first() {
//!     let command = game.now().advice(seat).ok_or("a seat that is waited for has a choice")?;
//!     game.extend(game.decide(Input::Command { seat, command }, &keys, at)?);
//! }
//! assert_eq!(audit_rules(game.bodies(), None).finding(&(1..=u64::MAX)).verdict, Verdict::Ok);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Commands, events, setups and views are opaque here. They are read and written as the JSON of the HTTP
//! contract. What this documentation shows is kept in later releases; an item that it hides is not.

// `rule!("ground.cover")` gives that rule's id, and does not compile if the catalog lacks it.
include!(concat!(env!("OUT_DIR"), "/rule.rs"));

#[macro_use]
mod wire;
#[macro_use]
mod game;

mod battle_rider;
mod campaign;
mod data;
mod fleet;
mod ground;
mod hex;
mod picture;
mod rulesets;
mod table;

pub use game::{
    Audience, BadId, Body, Choice, Creation, Decided, DiceKeys, DiceMode, Dispute, Finding, Flaw, Forecast,
    Game, Input, Odds, OpenDecision, Outcome, Parent, Position, Prompt, Refusal, Rejection, ReportLine, Rule,
    RuleId, Scenario, SeatId, SeatSummary, SideId, Source, Standing, Status, Trail, TurnReport, UnitId,
    Unreadable, Verdict, Viewer, audit_dice, audit_rules, designs, odds, rules, sample_campaigns, scenarios,
};
pub use rulesets::{Command, ids as rulesets};
pub use wire::{Design, Malformed, OddsQuery, Setup, SetupDraft, View, read};
// For Umpire's other crates, which pin this one's exact version.
#[doc(hidden)]
pub use {
    campaign::{Admission, BattleGame, Chronicle, Errand, Fought, Rank, ServiceEntry, audit_results},
    wire::{Vocabulary, unknown},
};
