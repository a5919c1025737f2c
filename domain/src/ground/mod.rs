//! Scaffold.
#![allow(clippy::all)]
use crate::game::*;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone)]
pub(crate) struct Battle {
    sides: Vec<Side>,
    turn: u32,
    totals: Vec<u32>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Draft {
    sides: Vec<Side>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Board {
    totals: Vec<u32>,
}

#[derive(
    Debug,
    Clone,
    PartialEq,
    Serialize,
    Deserialize,
    ToSchema,
    strum::VariantNames,
    derive_more::From,
    derive_more::TryInto,
)]
#[serde(tag = "type", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Order {
    GroundBid(Bid),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Bid {
    amount: u8,
}

subjects! { pub(crate) enum Event { Bidding(BidEvent), } }
subjects! { pub(crate) enum Secret { Bidding(BidSecret), } }

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, strum::VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum BidEvent {
    GroundRolled { side: SideId, roll: u8 },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, strum::VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum BidSecret {
    GroundNoted { amount: u8 },
}

impl Narrate for Order {
    fn narrate(&self, _: &Cast) -> String {
        format!("{self:?}")
    }
}
impl Narrate for BidEvent {
    fn narrate(&self, _: &Cast) -> String {
        format!("{self:?}")
    }
}
impl Narrate for BidSecret {
    fn narrate(&self, _: &Cast) -> String {
        format!("{self:?}")
    }
}

struct Bidding;
impl Decision<Battle> for Bidding {
    const KIND: &'static str = "bid";
    const RULE: RuleId = rule!("game.decision");
    type Order = Bid;
    fn asks(state: &Battle) -> Vec<SeatId> {
        state.sides.iter().flat_map(|side| side.seats.clone()).collect()
    }
    fn default(_: &Battle, _: Seat) -> Bid {
        Bid { amount: 0 }
    }
    fn menu(_: &Battle, _: Seat) -> Menu<Bid, Battle> {
        Menu { choices: (0..9).map(|amount| ("bid", Bid { amount })).collect(), options: None }
    }
    fn check(_: &Battle, _: Seat, order: &Bid) -> Result<(), Refusal> {
        require!(order.amount < 5, "game.decision", "Too high");
        Ok(())
    }
    fn resolve(battle: &mut Resolution<'_, Battle>, orders: Vec<(Seat, Bid)>) -> Step<Flow> {
        let mut secrets = Secrets::new();
        for (seat, Bid { amount }) in orders {
            let roll = battle.roll(2, 6, "the bid")?;
            battle.emit(rule!("game.decision"), BidEvent::GroundRolled { side: seat.side, roll });
            secrets.tell(seat.side, rule!("game.secrets"), BidSecret::GroundNoted { amount });
        }
        battle.seal(secrets);
        if battle.state().turn < 5 {
            return Ok(Flow::Next);
        }
        Ok(Flow::Finish(
            rule!("game.sequence"),
            Outcome { winner: None, reason: "time".into(), scores: vec![] },
        ))
    }
}

impl Ruleset for Battle {
    const ID: &'static str = "ground";
    const REVISION: u32 = 1;
    const SEQUENCE: &'static [Stage<Self>] = &[Stage::ask::<Bidding>()];
    type Draft = Draft;
    type Setup = Draft;
    type Order = Order;
    type Event = Event;
    type Secret = Secret;
    type Options = BidSecret;
    type View = Board;
    type Design = Board;
    type OddsQuery = Bid;
    fn designs() -> &'static [Board] {
        &[]
    }
    fn swap_design(_: &mut Draft, _: UnitId, _: &str) -> Result<(), Refusal> {
        Ok(())
    }
    fn prepare(draft: Draft) -> Result<(Draft, Secrets<Self>), Flaws> {
        let mut flaws = Flaws::default();
        let sides = check_sides(draft.sides, &mut flaws);
        if flaws.is_empty() { Ok((Draft { sides }, Secrets::new())) } else { Err(flaws) }
    }
    fn cast(setup: &Draft) -> Cast {
        Cast { sides: setup.sides.clone(), units: Default::default() }
    }
    fn open(setup: Draft) -> Self {
        Self { sides: setup.sides, turn: 0, totals: vec![] }
    }
    fn begin_turn(&mut self, turn: u32) {
        self.turn = turn;
    }
    fn apply(&mut self, Event::Bidding(BidEvent::GroundRolled { roll, .. }): &Event) {
        self.totals.push((*roll).into());
    }
    fn apply_secret(&mut self, _: &Secret) {}
    fn view(&self, _: Viewer) -> Board {
        Board { totals: self.totals.clone() }
    }
    fn withdraw(_: &mut Resolution<'_, Self>, _: SideId) {}
    fn scores(&self) -> Vec<Score> {
        vec![]
    }
    fn odds(_: &Bid) -> Result<Odds, Refusal> {
        Ok(Odds::count([1]))
    }
}
