//! Decides every input of a log again by today's rules, and compares what follows with what was recorded.

use std::ops::RangeInclusive;

use super::excuses::{Cause, Hindsight, Later};
use super::meaning::{self, first_difference};
use super::{Fault, Gap, Trail, opening};
use crate::dice::Key;
use crate::referee::Hearing;
use crate::report::differences;
use crate::{Body, DiceKeys, Game, GameEvent, Input, Proxy, Refusal};

const REWORDED: &str =
    "Some entries are worded otherwise than today's rules would word them. Only their meaning is checked";

/// Audits a log in which every entry is open. Without the service's `keys`, the game must be finished.
pub fn audit_rules(bodies: &[Body], keys: Option<&DiceKeys>) -> Trail {
    let Some(keys) = keys.cloned().or_else(|| published_keys(bodies)) else {
        return Trail::unchecked(
            "The rules can be checked without the service only once the game is finished",
        );
    };
    let game = match Game::replay(bodies.first().cloned()) {
        Ok(game) => game,
        Err(cause) => return Trail::failed(1, "the creation of a game", cause.to_string()),
    };
    let mut audit = RulesAudit { game, keys, trail: Trail::default(), disallowed: None };
    let fault = audit.walk(bodies).err();
    Trail { fault, ..audit.trail }
}

pub fn published_keys(bodies: &[Body]) -> Option<DiceKeys> {
    let events = || bodies.iter().rev().filter_map(Body::game_event);
    let secret = events().find_map(|event| match event {
        GameEvent::GameFinished { secret_key, .. } => Some(*secret_key),
        _ => None,
    })?;
    let last = events().find_map(|event| match event {
        GameEvent::EpochEnded { epoch, key } => Some((*epoch, *key)),
        _ => None,
    });
    let (epoch, key) = last.unwrap_or((0, Key::default()));
    Some(DiceKeys::from_published(epoch, key, secret))
}

pub(super) struct RulesAudit {
    /// As far as the record has been followed.
    pub(super) game: Game,
    pub(super) keys: DiceKeys,
    pub(super) trail: Trail,
    /// A decision that has an order which today's rules refuse, so that they cannot say what came of it.
    disallowed: Option<(u64, Cause)>,
}

/// What an entry says was sent, if it records that and not an order given by proxy.
fn input_of(body: &Body) -> Option<Input> {
    Some(match *body.game_event()? {
        GameEvent::SeatClaimed { seat, ref name, ref entropy, .. } => {
            Input::Claim { seat, name: name.clone(), entropy: entropy.clone() }
        }
        GameEvent::DeadlinePassed { decision, .. } => Input::Lapse { decision },
        GameEvent::SeatReinvited { seat } => Input::Reinvite { seat },
        GameEvent::CommandGiven { seat, ref command, by: None, .. } => {
            Input::Command { seat, command: command.clone() }
        }
        _ => return None,
    })
}

fn changes_rules(body: &Body) -> bool {
    matches!(body.game_event(), Some(GameEvent::RulesChanged { .. }))
}

fn is_planned(body: &Body) -> bool {
    matches!(body.game_event(), Some(GameEvent::CommandGiven { by: Some(Proxy::Plan), .. }))
}

fn asks_for_dice(body: &Body) -> bool {
    matches!(body.game_event(), Some(GameEvent::RollRequested { .. } | GameEvent::DieDropped { .. }))
}

impl RulesAudit {
    fn walk(&mut self, bodies: &[Body]) -> Result<(), Fault> {
        if !opening::check(self, bodies)? {
            return Ok(());
        }
        while let rest @ [first, ..] = &bodies[self.game.bodies().len()..] {
            // Everything that one input wrote: a change of rules, its own entry, and what followed.
            let own = usize::from(changes_rules(first));
            let follows = |body: &&Body| !changes_rules(body) && input_of(body).is_none();
            let length = own + 1 + rest.iter().skip(own + 1).take_while(follows).count();
            let mut recorded = &rest[..length.min(rest.len())];
            if !self.knows_revision(first) {
                return Ok(());
            }
            let Some(input) = recorded.get(own).and_then(input_of) else {
                let found = self.described(recorded.get(own));
                return Err(Fault::new(self.next_seq() + own as u64, "a claim or a command", found));
            };
            let mut input = Some(input);
            // Past a difference, the check takes up again at the next order that a plan gave.
            while !recorded.is_empty() {
                recorded = &recorded[self.check(input.take(), recorded)?..];
            }
        }
        Ok(())
    }

    fn next_seq(&self) -> u64 {
        self.game.now().seq() + 1
    }

    /// If it does not, nothing from here on is vouched for.
    pub(super) fn knows_revision(&mut self, body: &Body) -> bool {
        let unknown = self.game.now().unknown_revision(body);
        unknown.map(|reason| self.trail.skip(self.next_seq()..=u64::MAX, reason)).is_none()
    }

    /// Checks what an input wrote, or with none what plans went on to write. Gives how many entries it has followed.
    fn check(&mut self, input: Option<Input>, recorded: &[Body]) -> Result<usize, Fault> {
        let (seq, now) = (self.next_seq(), self.game.now());
        let revision = recorded[0].game_event().and_then(GameEvent::revision).unwrap_or(now.revision);
        let hearing = Hearing { game: &self.game, input, keys: &self.keys, at: recorded[0].at, revision };
        let mut today = hearing.again(None).map(|(today, _)| today);
        if today.as_ref().is_ok_and(|today| today == recorded) {
            self.game.extend(recorded.iter().cloned());
            return Ok(recorded.len());
        }

        let (later, mut swaps) = (Later(now.errata_since(revision)), Vec::new());
        if let Ok((swapped, Some(hindsight))) = hearing.again(Some(Hindsight::new(&later, recorded, false))) {
            (today, swaps) = (Ok(swapped), hindsight.swaps);
        }
        let place = today.as_ref().map_or(Some(0), |today| first_difference(today, recorded));
        let by_dice =
            today.as_ref().ok().zip(place).and_then(|(today, place)| {
                request_for_dice(&hearing, &later, today.get(place), recorded, place)
            });
        let agreed = place.unwrap_or(recorded.len());
        self.game.extend(recorded[..agreed].iter().cloned());

        let span = seq..=seq + recorded.len() as u64 - 1;
        for (place, event, cause) in swaps.into_iter().filter(|(place, ..)| *place < agreed) {
            let contrast =
                self.contrast(Some(&Body { event, ..recorded[place].clone() }), recorded.get(place));
            self.excuse(span.clone(), Fault { seq: seq + place as u64, ..contrast }, cause, true);
        }
        if let Ok(today) = &today {
            self.note_wording(&today[..agreed], &recorded[..agreed]);
        }
        let Some(place) = place else { return Ok(agreed) };

        let (found, decision) = (recorded.get(place), self.game.now().timeline.last_decision.map(|it| it.id));
        let (expected, refusal) = match &today {
            Ok(today) => (today.get(place), self.broken_plan(found)),
            Err(refusal) => (None, Some(refusal.clone())),
        };
        let (fault, cause) = match refusal {
            Some(refusal) => {
                let cause = later.refusal(&refusal.rule);
                self.disallowed = decision.zip(cause);
                let fault =
                    Fault::new(self.next_seq(), format!("a refusal: {refusal}"), self.described(found));
                (fault, cause.or_else(|| today.is_ok().then(|| later.difference(expected, found))?))
            }
            None => {
                let disallowed = self.disallowed.filter(|(id, _)| Some(*id) == decision && place > 0);
                let cause =
                    later.difference(expected, found).or(by_dice).or(disallowed.map(|(_, cause)| cause));
                (self.contrast(expected, found), cause)
            }
        };
        let cause = cause.ok_or_else(|| fault.clone())?;
        let unchecked = recorded[place..].iter().skip(1).take_while(|body| !is_planned(body)).count();
        let followed = recorded.len().min(place + 1 + unchecked);
        let is_public = [expected, found].iter().all(|body| body.is_some_and(|body| body.audience.is_none()));
        self.excuse(seq..=seq + followed as u64 - 1, fault, cause, is_public);
        self.game.extend(recorded[place..followed].iter().cloned());
        Ok(followed)
    }

    /// Why today's rules do not give an order that the record has from a plan.
    fn broken_plan(&self, recorded: Option<&Body>) -> Option<Refusal> {
        match recorded?.game_event()? {
            GameEvent::CommandGiven { seat, by: Some(Proxy::Plan), .. } => self.game.now().plan_break(*seat),
            _ => None,
        }
    }

    pub(super) fn note_wording(&mut self, today: &[Body], recorded: &[Body]) {
        if today != recorded && self.trail.caveats.iter().all(|caveat| caveat != REWORDED) {
            self.trail.caveats.push(REWORDED.to_owned());
        }
    }

    /// Leaves a span unchecked, for a difference that an erratum explains.
    pub(super) fn excuse(
        &mut self,
        span: RangeInclusive<u64>,
        difference: Fault,
        cause: Cause,
        is_public: bool,
    ) {
        let (Fault { seq, expected, found }, Cause { erratum, rule }) = (difference, cause);
        let reason = format!(
            "Entry {seq} is from before revision {} corrected {rule}. Today's rules give: {expected}. The record has: {found}",
            erratum.revision
        );
        self.trail.gaps.push(Gap { span, reason, is_erratum: true, is_public });
    }

    /// What today's rules write at the next entry, and what the record has there.
    pub(super) fn contrast(&self, expected: Option<&Body>, found: Option<&Body>) -> Fault {
        let (mut should, mut is) = (self.described(expected), self.described(found));
        if let Some((expected, found)) = expected.zip(found).filter(|_| should == is)
            && let Some(change) = differences(&meaning::of(expected), &meaning::of(found)).first()
        {
            should = format!("{should}, with {} = {}", change.path, change.before);
            is = format!("{is}, with {} = {}", change.path, change.after);
        }
        Fault::new(self.next_seq(), should, is)
    }

    pub(super) fn described(&self, body: Option<&Body>) -> String {
        body.map_or_else(|| "no further entry".to_owned(), |body| self.game.now().text(body))
    }
}

/// A stage that runs out of entered dice writes only its request for more, which cites none of the ruleset's rules.
/// So this looks at what that stage goes on to write, by today's rules, when it has all the dice that it wants.
fn request_for_dice(
    hearing: &Hearing<'_>,
    later: &Later,
    expected: Option<&Body>,
    recorded: &[Body],
    place: usize,
) -> Option<Cause> {
    let asked_then = match recorded.last()?.game_event() {
        Some(GameEvent::RollRequested { stage, .. }) if recorded[place..].iter().all(asks_for_dice) => {
            Some(stage)
        }
        _ if expected.is_some_and(asks_for_dice) => None,
        _ => return None,
    };
    let (today, hindsight) = hearing.again(Some(Hindsight::new(later, recorded, true))).ok()?;
    let (stage, written) = hindsight?.stages.into_iter().find(|(_, written)| written.contains(&place))?;
    let is_that_stage = written.start == place && asked_then.is_none_or(|then| then == stage);
    today[written].iter().filter(|_| is_that_stage).find_map(|body| later.request_for_dice(body))
}
