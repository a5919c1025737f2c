//! A unit's service record, read from the campaign's log.

use crate::campaign::battle::Detail;
use crate::campaign::prelude::*;
use crate::campaign::{Event, Secret};
use crate::game::{Body, Game, GameEvent, Viewer};
use crate::rulesets::Within;

/// One thing that happened to a unit.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct ServiceEntry {
    /// The campaign's entry that records it.
    seq: u64,
    round: u32,
    rule: RuleId,
    text: String,
    /// The battle, if this is its result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub battle: Option<u32>,
    /// The turns of that battle in which the unit was harmed, spent something, or changed hands.
    pub turns: Vec<u32>,
    /// The path of the report of each of those turns.
    pub links: Vec<String>,
}

/// What an entry says of rosters and battles, in the open or under seal.
fn confidences(body: &Body) -> Vec<(&RuleId, &Secret)> {
    match (Event::find(&body.event), body.game_event()) {
        (Some(Event::Open(secret)), _) => vec![(&body.rule, secret)],
        (_, Some(GameEvent::Sealed { secrets })) => {
            secrets.iter().filter_map(|told| Some((&told.rule, Secret::find(&told.event)?))).collect()
        }
        _ => Vec::new(),
    }
}

impl Game {
    /// All that a viewer may know of one of this campaign's units, the earliest first.
    pub fn service_record(&self, unit: UnitId, viewer: Viewer) -> Vec<ServiceEntry> {
        let (cast, mut record) = (self.now().cast(), Vec::<ServiceEntry>::new());
        let Some(campaign) = self.now().state::<Campaign>() else { return record };
        let (rule, opening) =
            (rule!("campaign.factions"), campaign.setup.rosters.iter().cloned().map(Secret::from));
        let opening: Vec<Secret> = opening.collect();
        let logged = (1..).zip(self.bodies()).filter(|(_, body)| body.is_open_to(viewer));
        let logged = logged
            .flat_map(|(seq, body)| confidences(body).into_iter().map(move |told| (seq, body.turn(), told)));

        for (seq, round, (rule, secret)) in opening.iter().map(|secret| (1, 0, (&rule, secret))).chain(logged)
        {
            let (text, battle, turns) = match secret {
                Secret::Ledger(posting) if posting.unit() == Some(unit) => {
                    (posting.narrate(cast), None, Vec::new())
                }
                Secret::Battle(Detail::FatesReported { battle, units }) => {
                    let Some(result) = units.iter().find(|result| result.unit == unit) else { continue };
                    (
                        format!("In battle {battle}, {}", result.narrate(cast)),
                        Some(*battle),
                        result.turns.clone(),
                    )
                }
                _ => continue,
            };
            // Each side in a battle is told its result in an entry of its own.
            if battle.is_none() || record.last().is_none_or(|last| (&last.text, &last.rule) != (&text, rule))
            {
                record.push(ServiceEntry {
                    seq,
                    round,
                    rule: rule.clone(),
                    text,
                    battle,
                    turns,
                    links: Vec::new(),
                });
            }
        }
        record
    }
}
