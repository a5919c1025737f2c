//! The games that are in memory. There is never more than one copy of a game.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use tokio::sync::{OnceCell, OwnedRwLockReadGuard, RwLock, watch};

use super::ledger::Caller;
use super::record::Record;
use super::{Kind, Outcome, Service, Visit, no_such_game};

/// How many games stay in memory when nobody is using them.
const CAPACITY: usize = 256;

/// A game that is being played or watched.
pub(super) struct Table {
    /// Holds only what is on disk.
    pub(super) record: Arc<RwLock<Record>>,
    /// Held from deciding a command until it is in `record`. Readers do not wait for it.
    pub(super) pen: tokio::sync::Mutex<()>,
    /// Changes whenever the record grows.
    pub(super) grown: watch::Sender<()>,
    pub(super) role: Role,
}

/// What a table has to do with campaigns.
pub(super) enum Role {
    Game,
    /// Holds whether its errands have been run since it was loaded, and is locked while they are.
    Campaign(tokio::sync::Mutex<bool>),
    /// The campaign decides who may enter. Its record is never held while waiting for a battle's.
    Battle {
        campaign: Arc<Table>,
        battle: u32,
    },
}

type Slot = Arc<OnceCell<Arc<Table>>>;

#[derive(Default)]
pub(super) struct Cache(Mutex<HashMap<String, (Slot, Instant)>>);

impl Cache {
    fn slots(&self) -> MutexGuard<'_, HashMap<String, (Slot, Instant)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn slot(&self, id: &str) -> Slot {
        let mut slots = self.slots();
        let (slot, used) = slots.entry(id.to_owned()).or_insert_with(|| (Slot::default(), Instant::now()));
        *used = Instant::now();
        slot.clone()
    }

    /// Drops idle slots that are over the capacity: the empty ones, and then the least lately used.
    fn trim(&self) {
        let mut slots = self.slots();
        let is_idle = |slot: &Slot| {
            Arc::strong_count(slot) == 1 && slot.get().is_none_or(|table| Arc::strong_count(table) == 1)
        };
        let idle = slots.iter().filter(|(_, (slot, _))| is_idle(slot));
        let mut idle: Vec<_> =
            idle.map(|(id, (slot, used))| (slot.initialized(), *used, id.clone())).collect();
        idle.sort_unstable();
        for (.., id) in idle.iter().take(idle.len().saturating_sub(CAPACITY)) {
            slots.remove(id);
        }
    }
}

/// A game, held still for one caller to read.
pub(super) struct Reading {
    pub(super) record: OwnedRwLockReadGuard<Record>,
    pub(super) caller: Caller,
}

impl Table {
    pub(super) async fn read(&self, visit: &Visit) -> Outcome<Reading> {
        let token = visit.token.as_ref();
        let guest = match &self.role {
            Role::Battle { campaign, battle } => Some(campaign.record.read().await.admit_to(*battle, token)?),
            Role::Game | Role::Campaign(_) => None,
        };
        let record = self.record.clone().read_owned().await;
        let caller = guest.map_or_else(|| record.ledger.admit(token), Ok)?;
        Ok(Reading { record, caller })
    }
}

impl Service {
    pub(super) async fn table(self: &Arc<Self>, id: &str) -> Outcome<Arc<Table>> {
        if id.len() > 64 {
            return Err(no_such_game());
        }
        let slot = self.cache.slot(id);
        if let Some(table) = slot.get() {
            return Ok(table.clone());
        }
        self.cache.trim();
        let load = || async {
            let id = id.to_owned();
            let record = self.blocking(move |service| service.load(&id)).await?;
            let role = match (&record.ledger.engagement, Kind::of(record.game.now())) {
                (Some((campaign, battle)), _) => {
                    Role::Battle { campaign: Box::pin(self.table(campaign)).await?, battle: *battle }
                }
                (None, Kind::Campaign) => Role::Campaign(false.into()),
                (None, Kind::Game) => Role::Game,
            };
            let (record, pen, grown) =
                (Arc::new(RwLock::new(record)), Default::default(), Default::default());
            Ok(Arc::new(Table { record, pen, grown, role }))
        };
        slot.get_or_try_init(load).await.cloned()
    }

    /// The table that a request is about. A campaign first catches up with its battles.
    pub(super) async fn visited(self: &Arc<Self>, visit: &Visit) -> Outcome<Arc<Table>> {
        let table = self.table(&visit.game).await?;
        if matches!(table.role, Role::Campaign(_)) != (visit.kind == Kind::Campaign) {
            return Err(no_such_game());
        }
        self.catch_up(&table).await?;
        Ok(table)
    }

    pub(super) async fn read(self: &Arc<Self>, visit: &Visit) -> Outcome<Reading> {
        self.visited(visit).await?.read(visit).await
    }
}
