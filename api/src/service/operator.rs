//! What is for whoever runs the service: its health and figures, backups, and taking a game off it.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use futures_util::future::try_join_all;
use umpire_openapi::{Code, reply};
use umpire_store::WriteError;

use super::cache::Role;
use super::campaign::battle_prefix;
use super::{
    Credential, Kind, Lane, Service, ServiceResult, lock, no_such_game, read_problem, write_problem,
};

/// The counts behind `/metrics`. Campaigns and their battles count as games.
pub(crate) struct Statistics {
    pub(crate) commits: u64,
    pub(crate) games: u64,
    pub(crate) games_in_memory: usize,
    pub(crate) damaged_games: usize,
    pub(crate) streams: usize,
    pub(crate) is_writable: bool,
}

impl Service {
    pub(super) fn is_operator(&self, token: Option<&Credential>) -> bool {
        self.policy
            .operator_key
            .as_ref()
            .zip(token)
            .is_some_and(|(key, it)| key.fingerprint() == it.fingerprint())
    }

    pub(crate) fn admit_operator(&self, token: Option<&Credential>) -> ServiceResult<()> {
        match self.policy.operator_key {
            None => {
                Err(Code::Forbidden
                    .because("The service has no operator key. Start it with UMPIRE_OPERATOR_KEY"))
            }
            _ if self.is_operator(token) => Ok(()),
            _ => Err(Code::Unauthorized.because("Send the operator key as `Authorization: Bearer …`")),
        }
    }

    pub(crate) fn admit_creator(&self, token: Option<&Credential>) -> ServiceResult<()> {
        if self.policy.restricts_creation && !self.is_operator(token) {
            return Err(Code::Unauthorized.because(
                "Only the operator creates games here. Send the operator key as `Authorization: Bearer …`",
            ));
        }
        Ok(())
    }

    pub(crate) fn health(&self) -> ServiceResult<reply::Health> {
        if let Some(cause) = self.store.failure() {
            return Err(Code::Unavailable.because(format!(
                "Nothing can be stored until the service is restarted. A write failed: {cause}"
            )));
        }
        let key = hex::encode(self.keys.signing().verifying_key());
        Ok(reply::Health { status: "ok", version: env!("CARGO_PKG_VERSION"), key })
    }

    pub(crate) fn statistics(&self) -> Statistics {
        Statistics {
            commits: self.commits.load(Ordering::Relaxed),
            games: self.store.count(),
            games_in_memory: self.cache.len(),
            damaged_games: lock(&self.damaged).len(),
            streams: self.notifier.listeners(),
            is_writable: self.store.failure().is_none(),
        }
    }

    /// This blocks.
    pub(crate) fn backup(&self, out: impl Write) -> io::Result<()> {
        self.store.backup(out).inspect_err(|error| tracing::error!(%error, "a backup was cut short"))
    }

    /// Removes a game, or a campaign with its battles.
    pub(crate) async fn remove(self: &Arc<Self>, kind: Kind, id: String) -> ServiceResult<()> {
        self.check_removal(kind, &id).await?;
        self.run_to_end(async move |service| {
            // A campaign goes first, so that it musters no battle meanwhile.
            service.remove_one(&id).await?;
            let stored =
                move |service: &Self| service.store.names_starting(&battle_prefix(&id)).map_err(read_problem);
            let battles = service.in_lane(Lane::Play, stored).await?;
            try_join_all(battles.iter().map(|battle| service.remove_one(battle))).await.map(drop)
        })
        .await
    }

    async fn check_removal(self: &Arc<Self>, kind: Kind, id: &str) -> ServiceResult<()> {
        match self.loaded(id).await {
            Ok(loaded) if loaded.role.kind() != kind => Err(no_such_game()),
            Ok(loaded) if matches!(loaded.role, Role::Battle { .. }) => {
                Err(Code::Forbidden.because("A battle is part of its campaign's record. Remove the campaign"))
            }
            Ok(_) => Ok(()),
            // A damaged game, or a battle whose campaign is gone, will never load. Either route removes it, since
            // nothing says which is its own.
            Err(problem) if [Code::GameDamaged, Code::NotFound].contains(&problem.code) => {
                if self.store.contains(id) { Ok(()) } else { Err(no_such_game()) }
            }
            // Any other failure may pass, and the game may be a sound battle.
            Err(problem) => Err(problem),
        }
    }

    async fn remove_one(&self, id: &str) -> ServiceResult<()> {
        match self.store.remove(id).await {
            Ok(()) | Err(WriteError::Removed) => tracing::warn!(game = id, "the operator has removed a game"),
            Err(error) => return Err(write_problem(error)),
        }
        self.cache.forget(id);
        lock(&self.damaged).remove(id);
        self.notifier.notify(id);
        Ok(())
    }
}
