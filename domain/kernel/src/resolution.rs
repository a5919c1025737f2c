//! What a stage works with: the state to read, dice to roll, and a log to write.

use std::fmt::Display;

use crate::audit::Hindsight;
use crate::dice::{Shortfall, StageDice};
use crate::erased::{AnyEvent, AnySecret, Erased};
use crate::record::{Note, SealedItem};
use crate::{Audience, GameEvent, RuleId, Ruleset, SideId};

/// The result of work that rolls dice. It fails only when entered dice run out: the kernel then discards
/// the whole stage, asks for the roll, and runs the stage again.
pub type Step<T = ()> = Result<T, Shortfall>;

/// What a stage has written and rolled so far.
pub(crate) struct StageLog {
    pub(crate) sides: Vec<SideId>,
    pub(crate) dice: StageDice,
    pub(crate) notes: Vec<Note>,
    /// Present in an audit that has found a difference, with the number of entries written before this stage.
    pub(crate) hindsight: Option<(Hindsight, usize)>,
}

impl StageLog {
    /// Notes a public event, and gives it back. In an audit, a recorded one may take its place.
    fn note(&mut self, rule: RuleId, mut event: AnyEvent) -> &AnyEvent {
        if let Some((hindsight, before)) = &mut self.hindsight {
            event = hindsight.event_at(*before + self.notes.len(), &rule, event);
        }
        let rolls = self.dice.take_open();
        &self.notes.push_mut(Note { rolls, ..Note::public(rule, event) }).event
    }
}

/// One stage being played.
pub struct Resolution<'a, R> {
    state: &'a mut R,
    log: &'a mut StageLog,
}

impl<'a, R: Ruleset> Resolution<'a, R> {
    pub(crate) fn new(state: &'a mut R, log: &'a mut StageLog) -> Self {
        Self { state, log }
    }

    /// The state, with everything emitted so far applied.
    pub fn state(&self) -> &R {
        self.state
    }

    /// The same stage, played on the state that [`Ruleset::guest_mut`] gives, which `guest` must find too.
    pub fn on_guest<G: Ruleset>(&mut self, guest: fn(&mut R) -> Option<&mut G>) -> Option<Resolution<'_, G>> {
        Some(Resolution::new(guest(self.state)?, self.log))
    }

    /// Records a public event and applies it. The open rolls since the last one are recorded with it.
    pub fn emit(&mut self, rule: RuleId, event: impl Into<R::Event>) {
        self.record(rule, event.into());
    }

    fn record(&mut self, rule: RuleId, event: R::Event) {
        crate::board::Board::apply(self.state, self.log.note(rule, AnyEvent::new(event)));
    }

    /// Records and applies secrets, as one entry for each side and then one for the referee, however many
    /// there are. Everyone sees that this happened, so whether it is called must follow from public facts.
    pub fn seal(&mut self, secrets: Secrets<R>) {
        let sides = self.log.sides.iter().map(|&side| side.into());
        for audience in sides.chain([Audience::Referee]) {
            secrets.kept_for(audience).for_each(|(_, secret)| self.state.apply_secret(secret));
            // A side that saw the index of its own secret roll could count everyone else's.
            let rolls = if audience == Audience::Referee { self.log.dice.take_secret() } else { Vec::new() };
            self.log.notes.push(Note { rolls, ..secrets.note_for(audience) });
        }
    }

    /// Rolls in the open and gives the total. An event must follow. `purpose` completes "Roll 2d6 for …".
    pub fn roll(&mut self, dice: u8, sides: u8, purpose: impl Display) -> Step<u8> {
        self.log.dice.roll(dice, sides, false, &purpose)
    }

    /// Rolls where no side can see. A seal must follow. With entered dice, `purpose` is still public.
    pub fn roll_secretly(&mut self, dice: u8, sides: u8, purpose: impl Display) -> Step<u8> {
        self.log.dice.roll(dice, sides, true, &purpose)
    }
}

/// Secrets on their way to being sealed.
#[must_use]
pub struct Secrets<R: Ruleset>(Vec<(Audience, RuleId, R::Secret)>);

impl<R: Ruleset> Secrets<R> {
    #[expect(clippy::new_without_default, reason = "it is never made but by name")]
    pub fn new() -> Self {
        Self(Vec::new())
    }

    pub fn tell(&mut self, audience: impl Into<Audience>, rule: RuleId, secret: impl Into<R::Secret>) {
        self.0.push((audience.into(), rule, secret.into()));
    }

    fn kept_for(&self, audience: Audience) -> impl Iterator<Item = (&RuleId, &R::Secret)> {
        self.0.iter().filter(move |(to, ..)| *to == audience).map(|(_, rule, secret)| (rule, secret))
    }

    pub(crate) fn note_for(&self, audience: Audience) -> Note {
        let confide = |(rule, secret): (&RuleId, &R::Secret)| SealedItem {
            rule: rule.clone(),
            event: AnySecret(Erased::new(secret.clone())),
        };
        let secrets = self.kept_for(audience).map(confide).collect();
        Note {
            audience: Some(audience),
            ..Note::public(rule!("game.secrets"), GameEvent::Sealed { secrets })
        }
    }
}
