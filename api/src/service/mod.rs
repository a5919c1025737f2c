//! What the API does, apart from HTTP: who may do what, and the one path from a command to the disk.

mod alarm;
mod cache;
mod campaign;
mod create;
mod credentials;
mod evidence;
mod idempotency;
mod ledger;
mod play;
mod query;
mod record;

use std::sync::Arc;

use chrono::{DateTime, SubsecRound, Utc};
pub(crate) use credentials::Secret;
pub(crate) use idempotency::Repeatable;
pub(crate) use query::Follower;
use tokio::sync::watch;
use umpire_openapi::{Code, Problem, reply};
use umpire_store::{ReadError, Store, WriteError};

use self::cache::Cache;
use self::credentials::ServerKeys;

pub(crate) type Outcome<T> = Result<T, Problem>;

/// Games and campaigns are kept and played alike, and each is found only by its own routes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Game,
    Campaign,
}

impl Kind {
    fn of(position: &umpire_domain::Position) -> Self {
        if position.is_campaign() { Self::Campaign } else { Self::Game }
    }

    /// What is played under the ruleset with this id.
    pub(crate) fn of_ruleset(id: &str) -> Self {
        if id == "campaign" { Self::Campaign } else { Self::Game }
    }

    pub(crate) fn path(self) -> &'static str {
        match self {
            Self::Game => "/v1/games",
            Self::Campaign => "/v1/campaigns",
        }
    }
}

/// A request about one game or campaign, and the token that came with it.
#[derive(Clone)]
pub(crate) struct Visit {
    pub(crate) kind: Kind,
    pub(crate) game: String,
    pub(crate) token: Option<Secret>,
}

pub(crate) struct Service {
    store: Store,
    keys: ServerKeys,
    cache: Cache,
    alarms: alarm::Alarms,
    closing: watch::Sender<bool>,
}

impl Service {
    pub(crate) fn new(store: Store) -> Self {
        let keys = ServerKeys::new(*store.secret());
        Self {
            store,
            keys,
            cache: Cache::default(),
            alarms: Default::default(),
            closing: watch::Sender::new(false),
        }
    }

    /// Ends every stream, which would otherwise hold up a shutdown.
    pub(crate) fn close_streams(&self) {
        self.closing.send_replace(true);
    }

    pub(crate) fn health(&self) -> Outcome<reply::Health> {
        if let Some(cause) = self.store.failure() {
            return Err(unwritten(WriteError::Unavailable(cause)));
        }
        let key = hex::encode(self.keys.signing().verifying_key());
        Ok(reply::Health { status: "ok", version: env!("CARGO_PKG_VERSION"), key })
    }

    /// Runs slow work off the threads that serve requests.
    async fn blocking<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Outcome<T> + Send + 'static,
    ) -> Outcome<T> {
        let service = self.clone();
        actix_web::rt::task::spawn_blocking(move || work(&service)).await.map_err(fault)?
    }
}

/// The time, as exactly as the log keeps it.
fn now() -> DateTime<Utc> {
    Utc::now().trunc_subsecs(3)
}

/// A fault of ours. Its cause goes to the operator's log, since it could hold a secret.
pub(crate) fn fault(cause: impl std::fmt::Display) -> Problem {
    tracing::error!(%cause, "a request failed");
    Code::InternalError
        .because("The service failed on this request, and stored nothing. Its log has the cause")
}

fn no_such_game() -> Problem {
    Code::NotFound.because("There is no such game or campaign, or it is private")
}

fn unread(error: ReadError) -> Problem {
    tracing::error!(%error, "a game cannot be read");
    match error {
        ReadError::Damaged { seq, cause, .. } => Code::GameDamaged.because(format!("At seq {seq}: {cause}")),
        _ => Code::Unavailable.because("The store cannot be read. The service's log has the cause"),
    }
}

fn unwritten(error: WriteError) -> Problem {
    tracing::error!(%error, "a write failed");
    Code::Unavailable
        .because("The store cannot be written. Repeat the request with the same idempotency key later")
}
