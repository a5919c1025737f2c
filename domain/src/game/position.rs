//! A game at one moment: the fold of its entries.

use std::collections::BTreeMap;
use std::sync::Arc;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::board::{Board, StageIndex};
use super::dice::{Dice, DiceTerms, RollRequest};
use super::dispute::Docket;
use super::planning::gone_back;
use super::rulebook::{Opened, rulebook_of};
use super::{
    Body, Cast, DiceMode, GameEvent, Outcome, Parent, Refusal, Seat, SeatId, SideId, Unreadable, Viewer,
};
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

    fn halt_plans(&mut self, cast: &Cast) {
        self.halts = cast.seats().map(|seat| (seat.id, gone_back())).collect();
    }

    /// Notes that the turn ends at `seq`, unless it has already.
    fn end_turn(&mut self, seq: u64) {
        if self.turn_ends.len() == self.turn as usize {
            self.turn_ends.push(seq);
        }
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
    pub(super) fn first(body: &Body) -> Result<Self, Unreadable> {
        let Some(GameEvent::GameCreated {
            game,
            name,
            scenario,
            umpire,
            bots,
            decision_seconds,
            dice,
            setup,
            parent,
        }) = body.game_event().cloned()
        else {
            return Err(Unreadable::NoBeginning);
        };
        let Opened { cast, board } = rulebook_of(&setup.0)?.open(&setup)?;
        let players = cast.seats().map(|seat| (seat.id, Some(seat.side)));
        let seats = players.chain(umpire.then(|| (SeatId::umpire(), None)));
        let seats = seats
            .map(|(seat, side)| SeatSummary {
                seat,
                side,
                claimed: false,
                name: None,
                bot: bots.contains(&seat),
            })
            .collect();
        let mut line = Line {
            board,
            turn: 0,
            turn_ends: Vec::new(),
            conceded: Vec::new(),
            last_decision: None,
            pending: None,
            halts: BTreeMap::new(),
        };
        if parent.is_some() {
            line.halt_plans(&cast);
        }
        let (created_at, parent) = (body.at, parent.map(|parent| *parent));
        let opening_entries =
            parent.as_ref().map_or(cast.sides.len() as u64 + 1, |parent| parent.inherited).saturating_add(1);
        let charter = Charter {
            id: game,
            name,
            created_at,
            scenario,
            umpire,
            bots,
            decision_seconds,
            dice,
            setup,
            parent,
            cast,
            opening_entries,
        };
        let dice = Dice::new(charter.dice.mode);
        Ok(Self {
            seq: 1,
            charter: charter.into(),
            seats,
            dice,
            docket: Docket::default(),
            line,
            result: None,
        })
    }

    /// Folds in the next entry. For a rewind, the caller has put the earlier line in place.
    pub(super) fn apply(&mut self, body: &Body) {
        self.count(body);
        match body.game_event() {
            Some(event) => self.apply_game_event(event, body.at),
            None => self.line.board_mut().apply(&body.event),
        }
    }

    /// All there is to do for an entry that a stage has applied to the board itself.
    pub(super) fn count(&mut self, body: &Body) {
        self.seq += 1;
        body.rolls.iter().for_each(|roll| self.dice.spend(roll));
        if let Some(newcomers) = self.line.board.enrols(&body.event) {
            self.enrol(newcomers);
        }
    }

    fn apply_game_event(&mut self, event: &GameEvent, at: DateTime<Utc>) {
        let (seq, line, queue) = (self.seq, &mut self.line, &mut self.dice.queue);
        match event {
            GameEvent::SeatClaimed { seat, name, entropy, .. } => {
                for summary in self.seats.iter_mut().filter(|summary| summary.seat == *seat) {
                    // Whoever takes over a seat plays it.
                    summary.bot &= !summary.claimed;
                    (summary.claimed, summary.name) = (true, name.clone().or(summary.name.take()));
                }
                self.dice.entropy =
                    entropy.as_ref().map_or(self.dice.entropy, |text| self.dice.entropy.stirred(text));
            }
            GameEvent::SeatHandedOver { seat, bot } => {
                self.seats
                    .iter_mut()
                    .filter(|summary| summary.seat == *seat)
                    .for_each(|summary| summary.bot = *bot);
            }
            GameEvent::CommandGiven { seat, command, decision: Some(_), plan_break, .. } => {
                line.halts.extend(plan_break.clone().map(|reason| (*seat, reason)));
                line.pending
                    .iter_mut()
                    .for_each(|pending| _ = pending.orders.insert(*seat, command.0.clone()));
            }
            GameEvent::CommandGiven { seat, command, .. } if line.board.sets_plan_going(&command.0) => {
                line.halts.remove(seat);
            }
            GameEvent::Rewound { .. } => line.halt_plans(&self.charter.cast),
            GameEvent::Sealed { secrets } => {
                secrets.iter().for_each(|told| line.board_mut().apply_secret(&told.event))
            }
            GameEvent::TurnBegan { turn } => {
                line.end_turn(seq - 1);
                line.turn = *turn;
                line.board_mut().begin_turn(*turn);
            }
            GameEvent::TurnEnded { .. } => line.end_turn(seq),
            GameEvent::DecisionOpened { kind, seats } => {
                line.last_decision = line.board.find_stage(kind).map(|stage| Milestone { id: seq, stage });
                line.pending = line.last_decision.map(|Milestone { id, stage }| Pending {
                    id,
                    opened_at: at,
                    stage,
                    seats: seats.clone(),
                    orders: BTreeMap::new(),
                    roll: None,
                });
            }
            GameEvent::RollRequested { stage, decision, roll } => {
                let kept = line.pending.take().filter(|_| decision.is_some());
                let orders = kept.map(|pending| pending.orders).unwrap_or_default();
                let seats = self.charter.cast.seats().filter(|seat| !line.conceded.contains(&seat.side));
                let (seats, roll) = (seats.map(|seat| seat.id).collect(), Some(roll.clone()));
                line.pending = line.board.find_stage(stage).map(|stage| Pending {
                    id: seq,
                    opened_at: at,
                    stage,
                    seats,
                    orders,
                    roll,
                });
            }
            GameEvent::DiceQueued { values, place } => {
                let place = queue.len().min(*place as usize);
                queue.splice(place..place, values.iter().copied());
            }
            GameEvent::DieDropped { place, .. } if (*place as usize) < queue.len() => {
                _ = queue.remove(*place as usize)
            }
            GameEvent::EpochEnded { .. } => self.dice.end_epoch(),
            GameEvent::SideConceded { side } => line.conceded.push(*side),
            GameEvent::GameFinished { result, .. } => {
                line.end_turn(seq);
                (line.pending, self.result) = (None, Some(result.clone()));
            }
            _ => {}
        }
        self.docket.apply(seq, event);
    }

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

    /// The ruleset's state, as far as `viewer` may know it.
    pub fn view(&self, viewer: Viewer) -> View {
        self.line.board.view(viewer)
    }
}
