//! A battle's result: from its game (`campaign.result`) or from a table (`campaign.table`), objections to it
//! (`campaign.objection`), and its way into the books (`campaign.settlement`).

use super::{Battle, Detail, Event, Status};
use crate::campaign::organiser::check_seat;
use crate::campaign::prelude::*;
use crate::game::{Score, check_name, listed};

const SETTLEMENT: RuleId = rule!("campaign.settlement");
const OBJECTION: RuleId = rule!("campaign.objection");

/// What everyone is told of how a battle went.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct BattleResult {
    /// Absent in a draw.
    pub(in crate::campaign) winner: Option<SideId>,
    pub(in crate::campaign) scores: Vec<Score>,
    pub(in crate::campaign) source: Source,
}

/// On whose word a result stands.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[schema(as = ResultSource)]
pub(crate) enum Source {
    /// It follows from the log of this game, whose finishing entry has this hash.
    Game { game: String, hash: String },
    /// A seat has reported it from a table.
    Table { seat: SeatId },
    /// Only the winner came.
    Forfeit {},
    /// The organiser has put it in place of another.
    Ruling {},
}

/// How a battle went.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = BattleReport)]
pub(crate) struct Report {
    /// Absent in a draw.
    #[serde(default)]
    pub(in crate::campaign) winner: Option<SideId>,
    #[serde(default)]
    pub(in crate::campaign) scores: Vec<Score>,
    /// A unit that is left out is unharmed, or in a ruling is as the earlier result has it. A suit or an
    /// officer that is left out is lost with its ship.
    #[serde(default)]
    pub(in crate::campaign) units: Vec<UnitResult>,
}

/// What became of one unit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct UnitResult {
    pub(in crate::campaign) unit: UnitId,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(in crate::campaign) lost: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::campaign) captured_by: Option<SideId>,
    /// Its whole condition now. Absent if that is as it was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::campaign) condition: Option<Condition>,
    /// The ship that a suit or an officer ends on. With none it goes into reserve.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::campaign) aboard: Option<UnitId>,
    /// The turns in which any of that changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(in crate::campaign) turns: Vec<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
#[expect(clippy::enum_variant_names, reason = "a tag is unique among all rulesets")]
pub(crate) enum Order {
    /// From the service alone: the battle's game has ended with the entry of this hash.
    PostResult { battle: u32, hash: String, report: Report },
    /// From a faction in it or the organiser: how a battle at a table went. A faction accepts its own report.
    ReportResult { battle: u32, report: Report },
    /// Agrees with a result, which is settled once every faction in it has.
    AcceptResult { battle: u32 },
    /// Asks the organiser to look at a result, even one that is settled.
    ContestResult { battle: u32, statement: String },
    /// From the organiser: answers the objections and settles the result, or the `report` in its place. Once a
    /// result is settled, a ruling can change only its winner and scores.
    RuleOnResult {
        battle: u32,
        reason: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        report: Option<Report>,
    },
}

impl Order {
    pub(in crate::campaign) fn uphold(battle: u32) -> Self {
        Self::RuleOnResult { battle, reason: "The result stands".to_owned(), report: None }
    }

    pub(in crate::campaign) fn battle(&self) -> u32 {
        let (Self::PostResult { battle, .. }
        | Self::ReportResult { battle, .. }
        | Self::AcceptResult { battle }
        | Self::ContestResult { battle, .. }
        | Self::RuleOnResult { battle, .. }) = self;
        *battle
    }

    pub(in crate::campaign) fn plan(&self, campaign: &Campaign, seat: Seat) -> Planned {
        let (battle, id, faction, mut plan) =
            (campaign.battle(self.battle())?, self.battle(), seat.side, Plan::default());
        let has_fought = battle.status != Status::Mustering && battle.fighters().contains(&faction);
        match self {
            Self::PostResult { hash, report, .. } => {
                require!(
                    seat.id == SeatId::service(),
                    "campaign.result",
                    "A game's result is posted by the service"
                );
                let game = battle.game.clone().filter(|_| battle.status == Status::UnderWay);
                let game =
                    game.ok_or_else(|| refusal!("campaign.result", "Battle {id} has no game under way"))?;
                report.post(
                    &mut plan,
                    rule!("campaign.result"),
                    battle,
                    Source::Game { game, hash: hash.clone() },
                );
            }
            Self::ReportResult { report, .. } => {
                let is_due = battle.terms.at_a_table && battle.status == Status::UnderWay;
                require!(is_due, "campaign.table", "Battle {id} is not being fought at a table");
                require!(
                    has_fought || check_seat(seat).is_ok(),
                    "campaign.table",
                    "Only those in battle {id} can report it"
                );
                report.completed(campaign, battle)?.post(
                    &mut plan,
                    rule!("campaign.table"),
                    battle,
                    Source::Table { seat: seat.id },
                );
                if has_fought {
                    plan.announce(SETTLEMENT, Event::ResultAccepted { battle: id, faction });
                }
            }
            Self::AcceptResult { .. } => {
                let is_due =
                    has_fought && battle.status == Status::Posted && !battle.accepted.contains(&faction);
                require!(is_due, "campaign.settlement", "Battle {id} has no result for you to accept");
                plan.announce(SETTLEMENT, Event::ResultAccepted { battle: id, faction });
            }
            Self::ContestResult { statement, .. } => {
                let is_party = battle.result.is_some() && battle.terms.factions.contains(&faction);
                require!(is_party, "campaign.objection", "Battle {id} has no result for you to contest");
                check_words(statement)?;
                plan.announce(
                    OBJECTION,
                    Event::ResultContested { battle: id, faction, statement: statement.clone() },
                );
            }
            Self::RuleOnResult { reason, report, .. } => {
                check_seat(seat).and(check_words(reason))?;
                require!(
                    battle.result.is_some(),
                    "campaign.objection",
                    "Battle {id} has no result to rule on"
                );
                plan.announce(OBJECTION, Event::ResultRuledOn { battle: id, reason: reason.clone() });
                let amended = report.as_ref().map(|report| report.completed(campaign, battle)).transpose()?;
                amended
                    .iter()
                    .for_each(|report| report.post(&mut plan, OBJECTION, battle, Source::Ruling {}));
                if battle.status == Status::Posted {
                    settle(
                        &mut plan,
                        campaign,
                        battle,
                        amended.as_ref().map_or(&battle.units, |report| &report.units),
                    );
                }
            }
        }
        Ok(plan)
    }
}

impl Report {
    fn post(&self, plan: &mut Plan, rule: RuleId, battle: &Battle, source: Source) {
        let result = BattleResult { winner: self.winner, scores: self.scores.clone(), source };
        plan.announce(rule.clone(), Event::ResultPosted { battle: battle.id, result });
        if battle.status != Status::Settled {
            plan.confide(
                rule,
                battle.fighters(),
                Detail::FatesReported { battle: battle.id, units: self.units.clone() },
            );
        }
    }

    /// Checks what a person wrote, and gives it with every unit listed.
    fn completed(&self, campaign: &Campaign, battle: &Battle) -> Result<Self, Refusal> {
        let id = battle.id;
        let mut named = self.winner.iter().chain(self.scores.iter().map(|score| &score.side));
        if let Some(stranger) = named.find(|side| !battle.terms.factions.contains(side)) {
            return Err(refusal!("campaign.table", "{stranger} is not in battle {id}"));
        }
        for (place, Score { side, points, grade }) in self.scores.iter().enumerate() {
            require!(
                self.scores[..place].iter().all(|other| other.side != *side),
                "campaign.table",
                "{side} has two scores"
            );
            check_amount(points.unsigned_abs()).and(grade.as_deref().map_or(Ok(()), check_name))?;
        }
        if battle.status == Status::Settled {
            require!(
                self.units.is_empty(),
                "campaign.objection",
                "Battle {id} is settled: correct its units with `adjust_faction`"
            );
            return Ok(self.clone());
        }
        for (place, given) in self.units.iter().enumerate() {
            let is_new = battle.committed().any(|(_, unit)| unit == given.unit)
                && self.units[..place].iter().all(|other| other.unit != given.unit);
            require!(is_new, "campaign.table", "`{}` is not in battle {id}, or is listed twice", given.unit);
        }
        let known = |unit: UnitId| self.units.iter().chain(&battle.units).find(|result| result.unit == unit);
        let complete = |(faction, unit)| {
            let unit = campaign.own_unit(faction, unit)?;
            if let Some(given) = self.units.iter().find(|result| result.unit == unit.id) {
                return given.checked(campaign, battle, unit);
            }
            let lost =
                unit.aboard.and_then(known).is_some_and(|ship| ship.lost || ship.captured_by.is_some());
            let aboard = unit.aboard.filter(|_| !lost);
            let unharmed = UnitResult {
                unit: unit.id,
                lost,
                captured_by: None,
                condition: None,
                aboard,
                turns: Vec::new(),
            };
            Ok(known(unit.id).cloned().unwrap_or(unharmed))
        };
        Ok(Self { units: battle.committed().map(complete).collect::<Result<_, Refusal>>()?, ..self.clone() })
    }
}

impl UnitResult {
    fn checked(&self, campaign: &Campaign, battle: &Battle, unit: &Unit) -> Result<Self, Refusal> {
        let (arm, enlisted) = campaign.enlisted(unit)?;
        let is_captor = |side| side != unit.faction && battle.fighters().contains(&side) && !self.lost;
        require!(
            self.captured_by.is_none_or(is_captor),
            "campaign.table",
            "Only an enemy in the battle can capture {unit}, and not if it is lost"
        );
        let is_berth = |ship| enlisted.design.is_none() && battle.committed().any(|(_, other)| other == ship);
        require!(
            self.aboard.is_none_or(is_berth),
            "campaign.table",
            "Only a suit or an officer ends aboard, and on a ship in the battle"
        );
        let condition = self.condition.as_ref().map(|given| arm.condition(Some(given))).transpose()?;
        if let Some(condition) = condition.clone() {
            campaign.check_fit(&Unit { condition, ..unit.clone() }, std::iter::empty())?;
        }
        Ok(Self { condition, turns: Vec::new(), ..self.clone() })
    }
}

pub(super) fn forfeit(battle: u32, winner: SideId) -> Plan {
    let result = BattleResult { winner: Some(winner), scores: Vec::new(), source: Source::Forfeit {} };
    let mut plan = Plan::of(rule!("campaign.forfeit"), Event::ResultPosted { battle, result });
    plan.announce(SETTLEMENT, Event::ResultSettled { battle });
    plan
}

/// Takes what became of each unit into the rosters.
fn settle(plan: &mut Plan, campaign: &Campaign, battle: &Battle, results: &[UnitResult]) {
    plan.announce(SETTLEMENT, Event::ResultSettled { battle: battle.id });
    let id = battle.id;
    let holder = |result: &UnitResult| {
        result.captured_by.or(Some(campaign.units.get(&result.unit)?.faction)).filter(|_| !result.lost)
    };
    for result in results {
        let Some(before) = campaign.units.get(&result.unit) else { continue };
        let Some(faction) = holder(result) else {
            plan.strike_off(SETTLEMENT, before, format!("is lost in battle {id}"));
            continue;
        };
        let is_berth = |ship: &UnitId| {
            let can_carry = campaign
                .units
                .get(ship)
                .is_some_and(|ship| campaign.enlisted(ship).is_ok_and(|(_, it)| it.design.is_some()));
            can_carry && results.iter().any(|other| other.unit == *ship && holder(other) == Some(faction))
        };
        let condition = result.condition.as_ref().unwrap_or(&before.condition).clone();
        let after = Unit {
            faction,
            condition,
            aboard: result.aboard.filter(is_berth),
            fought: true,
            ..Unit::clone(before)
        };
        if faction == before.faction {
            plan.amend(SETTLEMENT, after, format!("returns from battle {id}"));
        } else {
            plan.strike_off(SETTLEMENT, before, format!("is captured in battle {id}"));
            plan.enlist(SETTLEMENT, after, format!("is taken as a prize in battle {id}"));
        }
    }
}

fn settle_those(resolution: &mut Resolution<'_>, is_due: impl Fn(&Battle) -> bool) {
    for battle in resolution.state().battles.clone() {
        if battle.status == Status::Posted && is_due(&battle) {
            let mut plan = Plan::default();
            settle(&mut plan, resolution.state(), &battle, &battle.units);
            plan.carry_out(resolution);
        }
    }
}

pub(in crate::campaign) fn settle_if_agreed(resolution: &mut Resolution<'_>, id: u32) {
    settle_those(resolution, |battle| {
        battle.id == id && battle.fighters().iter().all(|side| battle.accepted.contains(side))
    });
}

pub(in crate::campaign) fn settle_all(resolution: &mut Resolution<'_>) {
    settle_those(resolution, |_| true);
}

impl Narrate for Order {
    fn narrate(&self, _: &Cast) -> String {
        let battle = self.battle();
        match self {
            Self::PostResult { .. } => format!("Post the result of battle {battle}"),
            Self::ReportResult { .. } => format!("Report battle {battle}"),
            Self::AcceptResult { .. } => format!("Accept the result of battle {battle}"),
            Self::ContestResult { .. } => format!("Contest the result of battle {battle}"),
            Self::RuleOnResult { report: None, .. } => format!("Uphold the result of battle {battle}"),
            Self::RuleOnResult { .. } => format!("Amend the result of battle {battle}"),
        }
    }
}

/// Completes a sentence that begins with the battle.
impl Narrate for BattleResult {
    fn narrate(&self, cast: &Cast) -> String {
        let end = self
            .winner
            .as_ref()
            .map_or("is drawn".to_owned(), |side| format!("is won by {}", cast.side(side)));
        let scores = listed(
            self.scores.iter().map(|score| format!("{} for {}", score.points, cast.side(&score.side))),
        );
        let scores = if scores.is_empty() { scores } else { format!(", with {scores}") };
        match &self.source {
            Source::Game { game, .. } => format!("{end}{scores}, as game {game} shows"),
            Source::Table { seat } => format!("{end}{scores}, as seat {seat} reports"),
            Source::Forfeit {} => format!("{end}, since nobody else came"),
            Source::Ruling {} => format!("{end}{scores}, as the organiser rules"),
        }
    }
}

impl Narrate for UnitResult {
    fn narrate(&self, cast: &Cast) -> String {
        match (self.lost, &self.captured_by, &self.condition) {
            (true, ..) => format!("{} is lost", self.unit),
            (_, Some(captor), _) => format!("{} is captured by {}", self.unit, cast.side(captor)),
            (_, _, Some(_)) => format!("{} survives in a new condition", self.unit),
            _ => format!("{} is unharmed", self.unit),
        }
    }
}
