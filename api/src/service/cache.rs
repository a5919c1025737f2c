//! The games that are in memory. There is never more than one copy of a game.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use tokio::sync::{OnceCell, OwnedRwLockReadGuard, RwLock, watch};

use super::ledger::Caller;
use super::record::Record;
use super::{Outcome, Service, Visit, no_such_game};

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
        let record = self.record.clone().read_owned().await;
        let caller = record.ledger.admit(visit.token.as_ref())?;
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
            let record = Arc::new(RwLock::new(self.blocking(move |service| service.load(&id)).await?));
            Ok(Arc::new(Table {
                record,
                pen: tokio::sync::Mutex::default(),
                grown: watch::Sender::default(),
            }))
        };
        slot.get_or_try_init(load).await.cloned()
    }

    pub(super) async fn read(self: &Arc<Self>, visit: &Visit) -> Outcome<Reading> {
        self.table(&visit.game).await?.read(visit).await
    }
}
