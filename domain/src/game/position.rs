//! A game at one moment, and what can be read from it.

use std::collections::BTreeMap;
use std::sync::Arc;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::board::{Board, StageIndex};
use super::dice::{Dice, DiceTerms, RollRequest};
use super::dispute::Docket;
use super::{Body, Cast, DiceMode, Narrate, Outcome, Parent, Refusal, Seat, SeatId, SideId, Viewer};
use crate::rulesets::AnyCommand;
use crate::wire::{Setup, View};

/// How far a game has got.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Play waits for a seat to be claimed.
    Open,
    /// It is being played.
    Running,
    /// It is over, and every entry is open.
    Finished,
}

/// A seat and who has it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct SeatSummary {
    /// Its id.
    pub seat: SeatId,
    /// Absent for the umpire.
    pub side: Option<SideId>,
    /// Whether anyone has taken it.
    pub claimed: bool,
    /// What they call themselves.
    pub name: Option<String>,
    /// Whether the built-in bot plays it.
    pub bot: bool,
}

/// What the first entry settles. Only the cast of moderated proceedings ever changes.
#[derive(Clone)]
pub(super) struct Charter {
    pub(super) id: String,
    pub(super) name: String,
    pub(super) created_at: DateTime<Utc>,
    pub(super) scenario: Option<String>,
    pub(super) umpire: bool,
    pub(super) bots: Vec<SeatId>,
    pub(super) decision_seconds: Option<u32>,
    pub(super) dice: DiceTerms,
    pub(super) setup: Setup,
    pub(super) parent: Option<Parent>,
    pub(super) cast: Cast,
    /// How many entries were written at creation.
    pub(super) opening_entries: u64,
}

/// A decision that the ruleset opened.
#[derive(Debug, Clone, Copy)]
pub(super) struct Milestone {
    pub(super) id: u64,
    pub(super) stage: StageIndex,
}

/// What play is waiting for.
#[derive(Clone)]
pub(super) struct Pending {
    /// The open decision: that of `roll` if there is one.
    pub(super) id: u64,
    pub(super) opened_at: DateTime<Utc>,
    pub(super) stage: StageIndex,
    pub(super) seats: Vec<SeatId>,
    pub(super) orders: BTreeMap<SeatId, AnyCommand>,
    pub(super) roll: Option<RollRequest>,
}

/// The part of a position that a rewind takes back.
#[derive(Clone)]
pub(super) struct Line {
    /// Shared between positions until one of them changes it.
    pub(super) board: Arc<dyn Board>,
    pub(super) turn: u32,
    /// The `seq` at which each turn from 0 ended.
    pub(super) turn_ends: Vec<u64>,
    pub(super) conceded: Vec<SideId>,
    pub(super) last_decision: Option<Milestone>,
    pub(super) pending: Option<Pending>,
    /// The seats whose plans give no orders until they are resumed or replaced, and why.
    pub(super) halts: BTreeMap<SeatId, Refusal>,
}

impl Line {
    pub(super) fn board_mut(&mut self) -> &mut dyn Board {
        if Arc::get_mut(&mut self.board).is_none() {
            self.board = self.board.duplicate();
        }
        Arc::get_mut(&mut self.board).expect("a fresh copy has one owner")
    }
}

/// A game as it stood after one of its entries.
#[derive(Clone)]
pub struct Position {
    pub(super) seq: u64,
    pub(super) charter: Arc<Charter>,
    pub(super) seats: Vec<SeatSummary>,
    pub(super) dice: Dice,
    pub(super) docket: Docket,
    pub(super) line: Line,
    pub(super) result: Option<Outcome>,
}

impl Position {
    /// The seats that are still in the game.
    pub(super) fn players(&self) -> impl Iterator<Item = Seat> {
        self.charter.cast.seats().filter(|seat| !self.line.conceded.contains(&seat.side))
    }

    pub(crate) fn cast(&self) -> &Cast {
        &self.charter.cast
    }

    pub(crate) fn has_fair_dice_from(&self, keys: &super::DiceKeys) -> bool {
        self.charter.dice == DiceTerms::new(DiceMode::Fair, keys)
    }

    /// The ruleset's own state, if that is an `R`.
    pub(crate) fn state<R: super::Ruleset>(&self) -> Option<&R> {
        (self.line.board.as_ref() as &dyn std::any::Any).downcast_ref()
    }

    /// The last entry folded in.
    pub fn seq(&self) -> u64 {
        self.seq
    }

    /// 0 before the first turn.
    pub fn turn(&self) -> u32 {
        self.line.turn
    }

    /// How far the game has got.
    pub fn status(&self) -> Status {
        match self.result {
            Some(_) => Status::Finished,
            None if self.seats.iter().all(|seat| seat.claimed) => Status::Running,
            None if self.seats.iter().any(|seat| seat.claimed && self.is_moderator(seat.seat)) => {
                Status::Running
            }
            None => Status::Open,
        }
    }

    /// How the game ended, if it has.
    pub fn result(&self) -> Option<&Outcome> {
        self.result.as_ref()
    }

    /// Every seat, the umpire's last.
    pub fn seats(&self) -> &[SeatSummary] {
        &self.seats
    }

    /// The id that the game was created with.
    pub fn id(&self) -> &str {
        &self.charter.id
    }

    /// The game's name.
    pub fn name(&self) -> &str {
        &self.charter.name
    }

    /// When the game was created.
    pub fn created_at(&self) -> DateTime<Utc> {
        self.charter.created_at
    }

    /// The id of its ruleset.
    pub fn ruleset(&self) -> &'static str {
        self.line.board.ruleset()
    }

    /// The id of its scenario, unless it brought its own setup.
    pub fn scenario(&self) -> Option<&str> {
        self.charter.scenario.as_deref()
    }

    /// The game that it was forked from.
    pub fn parent(&self) -> Option<&Parent> {
        self.charter.parent.as_ref()
    }

    /// Where its dice come from.
    pub fn dice(&self) -> DiceMode {
        self.dice.mode
    }

    /// The `seq` at which a turn ended, on the line that has not been rewound.
    pub fn end_of_turn(&self, turn: u32) -> Option<u64> {
        self.line.turn_ends.get(turn as usize).copied()
    }

    /// What a seat, or anyone without one, may know.
    pub fn viewer(&self, seat: Option<SeatId>) -> Viewer {
        match self.seats.iter().find(|summary| Some(summary.seat) == seat) {
            _ if self.result.is_some() => Viewer::Omniscient,
            Some(summary) if self.is_moderator(summary.seat) => Viewer::Omniscient,
            Some(summary) => summary.side.map_or(Viewer::Omniscient, Viewer::Side),
            None => Viewer::Spectator,
        }
    }

    /// The event of an entry up to this one, as one plain sentence.
    pub fn text(&self, body: &Body) -> String {
        body.event.narrate(&self.charter.cast)
    }

    /// The ruleset's state, as far as `viewer` may know it.
    pub fn view(&self, viewer: Viewer) -> View {
        self.line.board.view(viewer)
    }
}
