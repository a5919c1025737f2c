//! New games: from a scenario or a setup, as a fork, or from an export.

use std::sync::Arc;

use sha2::{Digest, Sha256};
use umpire_domain::{Body, Creation, Game, Source, Status, Verdict, audit_rules};
use umpire_openapi::request::{CreateGame, ForkGame, Visibility};
use umpire_openapi::{Code, reply};
use umpire_store::{Entry, Head};

use super::idempotency::{Attempt, Scope};
use super::ledger::Fact;
use super::record::link;
use super::{Outcome, Repeatable, Service, Visit, fault, now};
use crate::export::{Export, WHOLE_LOG};

/// A game that is ready to be stored.
struct Founding {
    game: Game,
    entries: Vec<Entry>,
    visibility: Visibility,
    imported: Option<reply::Checkpoint>,
}

impl Founding {
    fn new(bodies: Vec<Body>, visibility: Visibility) -> Outcome<Self> {
        let entries = link(Head::EMPTY, &bodies)?;
        Ok(Self { game: Game::replay(bodies).map_err(fault)?, entries, visibility, imported: None })
    }
}

impl Service {
    pub(crate) async fn create(
        self: &Arc<Self>,
        request: CreateGame,
        repeat: Repeatable,
    ) -> Outcome<reply::GameCreated> {
        let attempt = repeat.attempt(&self.keys, Scope::Nobody, &request)?;
        self.found(attempt, move |service, id| {
            let source = match (&request.scenario, &request.setup) {
                (Some(scenario), None) => Source::Scenario(scenario),
                (None, Some(setup)) => Source::Setup(setup),
                _ => return Err(Code::MalformedRequest.because("Give either `scenario` or `setup`")),
            };
            let keys = service.keys.dice(&id);
            let creation = Creation { id, name: request.name, dice: request.dice, umpire: request.umpire };
            Founding::new(creation.begin(source, &request.designs, &keys, now())?, request.visibility)
        })
        .await
    }

    pub(crate) async fn fork(
        self: &Arc<Self>,
        visit: Visit,
        request: ForkGame,
        repeat: Repeatable,
    ) -> Outcome<reply::GameCreated> {
        let table = self.table(&visit.game).await?;
        table.read(&visit).await?;
        let attempt =
            repeat.attempt(&self.keys, visit.token.as_ref().map_or(Scope::Nobody, Scope::Token), &request)?;
        self.found(attempt, move |service, id| {
            // Not held any earlier: looking for a repeat may lock this same game.
            let parent = table.record.blocking_read();
            if parent.ledger.imported.is_some()
                && audit_rules(parent.game.bodies(), None).finding(&WHOLE_LOG).verdict != Verdict::Ok
            {
                return Err(Code::Forbidden
                    .because("An imported game can be forked only if the audit of its rules is `ok`"));
            }
            let keys = service.keys.dice(&id);
            let creation = Creation { id, name: request.name, dice: request.dice, umpire: request.umpire };
            let bodies = creation.fork(&parent.game, request.seq, |seq| parent.hash_of(seq), &keys, now())?;
            Founding::new(bodies, request.visibility.unwrap_or(parent.ledger.visibility))
        })
        .await
    }

    pub(crate) async fn import(
        self: &Arc<Self>,
        file: impl AsRef<[u8]> + Send + 'static,
        visibility: Visibility,
        repeat: Repeatable,
    ) -> Outcome<reply::GameCreated> {
        let attempt = repeat.attempt(&self.keys, Scope::Nobody, &hex::encode(Sha256::digest(&file)))?;
        self.found(attempt, move |_, _| {
            let invalid = |cause: String| Code::InvalidExport.because(cause);
            let export = Export::read(file.as_ref()).map_err(|damage| invalid(damage.to_string()))?;
            if let Some(failure) = export.first_failure(&export.examine(&[]).audit(&WHOLE_LOG)) {
                return Err(invalid(failure));
            }
            let game = export.whole_log().and_then(|bodies| Game::replay(bodies).ok());
            let game = game.filter(|game| game.now().status() == Status::Finished);
            let game =
                game.ok_or_else(|| invalid("Only the export of a finished game can be imported".to_owned()))?;
            if game.has_unknown_revision() {
                return Err(invalid(
                    "The game was judged by a later revision of the rules than this service has".to_owned(),
                ));
            }
            Ok(Founding {
                game,
                visibility,
                imported: Some(export.checkpoint().clone()),
                entries: export.into_entries(),
            })
        })
        .await
    }

    /// Stores the game that `prepare` makes for an id, unless an earlier attempt has.
    async fn found(
        self: &Arc<Self>,
        attempt: Attempt,
        prepare: impl FnOnce(&Self, String) -> Outcome<Founding> + Send + 'static,
    ) -> Outcome<reply::GameCreated> {
        if let Some(first_reply) = self.founded_earlier(attempt).await? {
            return Ok(first_reply);
        }
        let id = attempt.mint.game_id();
        let Founding { game, entries, visibility, imported } =
            self.blocking(move |service| prepare(service, attempt.mint.game_id())).await?;

        let mut facts = vec![Fact::Hosted { token: attempt.mint.token().fingerprint(), visibility }];
        let invited = |seat| Fact::Invited { seat, invite: attempt.mint.invite(seat).fingerprint() };
        facts.extend(game.now().waiting_for().into_iter().map(invited));
        facts.extend(imported.map(|checkpoint| Fact::Imported { checkpoint }));
        facts.extend(attempt.receipt(&(1..=game.now().seq())));
        match self.save(&reply::GameSummary::new(&id, visibility, game.now()), entries, &facts).await {
            Ok(()) => Ok(credentials(attempt, game.now())),
            // A twin of this request may have got there first.
            Err(problem) => self.founded_earlier(attempt).await?.ok_or(problem),
        }
    }

    /// An idempotency key decides the id of its game, so that game is where its receipt is.
    async fn founded_earlier(self: &Arc<Self>, attempt: Attempt) -> Outcome<Option<reply::GameCreated>> {
        let table = match self.table(&attempt.mint.game_id()).await {
            Err(problem) if problem.code == Code::NotFound => return Ok(None),
            found => found?,
        };
        let record = table.record.read().await;
        let then = attempt.earlier(&record.ledger)?.and_then(|span| record.game.at(*span.end()));
        Ok(then.map(|position| credentials(attempt, &position)))
    }
}

fn credentials(Attempt { mint, .. }: Attempt, new_game: &umpire_domain::Position) -> reply::GameCreated {
    let seats = new_game
        .waiting_for()
        .into_iter()
        .map(|seat| reply::Invitation { seat, invite: mint.invite(seat).0 });
    reply::GameCreated { id: mint.game_id(), host_token: mint.token().0, seats: seats.collect() }
}
