//! The rules of Umpire's games. Nothing here does I/O, reads a clock or draws on ambient randomness.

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

pub use campaign::{Admission, BattleGame, Chronicle, Errand, Fought, Rank, ServiceEntry, audit_results};
pub use game::{
    Audience, BadId, Body, Choice, Creation, Decided, DiceKeys, DiceMode, Dispute, Finding, Flaw, Forecast,
    Game, Input, LONGEST_NAME, Odds, OpenDecision, Outcome, Parent, Position, Prompt, Refusal, Rejection,
    ReportLine, Rule, RuleId, Scenario, SeatId, SeatSummary, SideId, Source, Standing, Status, Trail,
    TurnReport, UnitId, Unreadable, Verdict, Viewer, audit_dice, audit_rules, designs, odds, rules,
    sample_campaigns, scenarios,
};
pub use rulesets::{Command, ids as rulesets};
pub use wire::{Design, Malformed, OddsQuery, Options, Setup, SetupDraft, View, Vocabulary, read, unknown};
