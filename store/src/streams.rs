//! Streams as keys and values, and the two rules that decide what a reader sees of them.
//!
//! **A commit counts once its stream's summary names it.** The summary is inserted after the commit's last
//! part, and sled recovers inserts in the order they were made. Readers walk from seq 1 to the summary's
//! head and take only as many parts as each record's length calls for, so they never come upon what a torn
//! commit left behind.
//!
//! **A summary counts once it is synced.** sled shows an insert at once, even one that it then fails to
//! write. So the summary being replaced is held in memory, and readers get that one until the sync is done.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use crate::commit::{self, Record};
use crate::database::MAX_VALUE;
use crate::error::Fault;
use crate::summary::Summary;
use crate::{Commit, Head, ReadError, keys};

type Row = sled::Result<(sled::IVec, sled::IVec)>;

/// One stream in a list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// Its place in order of creation. It never changes, and a newer stream has a higher one.
    pub position: u64,
    /// Its name.
    pub stream: String,
    /// The label given with its last commit.
    pub label: Vec<u8>,
    /// The end of its chain.
    pub head: Head,
}

/// The streams as they all stood at one moment.
pub(crate) struct Snapshot {
    /// Oldest first.
    pub(crate) listings: Vec<Result<Listing, ReadError>>,
    pub(crate) removed: BTreeSet<String>,
}

pub(crate) struct Streams {
    db: sled::Db,
    visible: RwLock<Visible>,
    /// Every stream has one position, a removed one too, and they count from 1 without a gap.
    last_position: AtomicU64,
}

/// Where readers must not go by what sled shows.
struct Visible {
    /// For each stream with unsynced inserts, its last acknowledged summary, or `None` if it is new.
    held: HashMap<String, Option<Summary>>,
    removed: BTreeSet<String>,
}

/// What readers use.
impl Streams {
    pub(crate) fn open(db: sled::Db) -> sled::Result<Self> {
        let name = |key: sled::IVec| String::from_utf8_lossy(&key[keys::REMOVED.len()..]).into_owned();
        let removed: BTreeSet<String> =
            db.scan_prefix(keys::REMOVED).keys().map(|key| key.map(name)).collect::<Result<_, _>>()?;
        let mut last_position = 0;
        if let Some((key, name)) = db.range(keys::positions(None)).next_back().transpose()? {
            let name = String::from_utf8_lossy(&name);
            let is_torn =
                db.get(keys::summary(&name)).is_ok_and(|found| found.is_none()) && !removed.contains(&*name);
            last_position = keys::position_in(&key).unwrap_or(0).saturating_sub(is_torn.into());
        }
        let visible = Visible { held: HashMap::new(), removed }.into();
        Ok(Self { db, visible, last_position: last_position.into() })
    }

    fn visible(&self) -> RwLockReadGuard<'_, Visible> {
        self.visible.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn count(&self) -> u64 {
        self.last_position.load(Ordering::Relaxed).saturating_sub(self.visible().removed.len() as u64)
    }

    pub(crate) fn is_removed(&self, stream: &str) -> bool {
        self.visible().removed.contains(stream)
    }

    /// A damaged stream is there too.
    pub(crate) fn contains(&self, stream: &str) -> bool {
        !matches!(self.acknowledged(&self.visible(), stream), Ok(None))
    }

    pub(crate) fn names_starting(&self, prefix: &str) -> sled::Result<Vec<String>> {
        let name = |key: sled::IVec| String::from_utf8_lossy(&key[keys::SUMMARY.len()..]).into_owned();
        let stored = self.db.scan_prefix(keys::summary(prefix)).keys().map(|key| key.map(name));
        let mut names = stored.collect::<sled::Result<Vec<String>>>()?;
        names.retain(|name| self.contains(name));
        Ok(names)
    }

    pub(crate) fn commits(&self, stream: &str) -> impl Iterator<Item = Result<Commit, Fault>> + use<'_> {
        let (summary, fault) = match self.acknowledged(&self.visible(), stream) {
            Ok(summary) => (summary, None),
            Err(fault) => (None, Some(Err(fault))),
        };
        summary.into_iter().flat_map(|summary| self.commits_to(summary.position, summary.head)).chain(fault)
    }

    /// A fault is the last item.
    pub(crate) fn commits_to(&self, position: u64, end: Head) -> impl Iterator<Item = Result<Commit, Fault>> {
        let mut reached = Some(Head::EMPTY);
        std::iter::from_fn(move || {
            let head = reached.take().filter(|head| *head != end)?;
            if head.seq >= end.seq {
                return Some(Err(Fault::Damaged {
                    seq: end.seq,
                    cause: "the chain does not end at its head",
                }));
            }
            let decoded =
                self.record(position, head.seq + 1).and_then(|record| commit::decode(&record, head));
            Some(decoded.map(|(commit, next)| {
                reached = Some(next);
                commit
            }))
        })
    }

    pub(crate) fn list(&self, before: Option<u64>) -> impl Iterator<Item = Result<Listing, ReadError>> {
        self.rows(before).filter_map(|row| self.listing(&self.visible(), row).transpose())
    }

    /// The writer waits meanwhile, so no stream is ahead of another.
    pub(crate) fn snapshot(&self) -> Snapshot {
        let visible = self.visible();
        let mut listings: Vec<_> =
            self.rows(None).filter_map(|row| self.listing(&visible, row).transpose()).collect();
        listings.reverse();
        Snapshot { listings, removed: visible.removed.clone() }
    }

    /// Positions with their names, newest first.
    fn rows(&self, before: Option<u64>) -> impl Iterator<Item = Row> + use<> {
        let mut rows = self.db.range(keys::positions(before)).rev();
        // sled's iterator would repeat an error for ever, so the first one ends the list.
        let mut failed = false;
        std::iter::from_fn(move || {
            let row = if failed { None } else { rows.next() }?;
            failed = row.is_err();
            Some(row)
        })
    }

    /// `None` for a position whose first commit was torn or is not synced yet, or whose stream is removed.
    fn listing(&self, visible: &Visible, row: Row) -> Result<Option<Listing>, ReadError> {
        let (key, name) = row.map_err(|error| ReadError::Io(error.to_string()))?;
        let stream = String::from_utf8_lossy(&name).into_owned();
        let summary = self.acknowledged(visible, &stream).map_err(|fault| fault.in_stream(&stream))?;
        Ok(summary
            .filter(|summary| keys::position_in(&key) == Some(summary.position))
            .map(|Summary { position, head, label }| Listing { position, stream, label, head }))
    }

    /// `visible` stays locked across the lookup in sled, so that the writer cannot start on this stream in between.
    fn acknowledged(&self, visible: &Visible, stream: &str) -> Result<Option<Summary>, Fault> {
        if visible.removed.contains(stream) {
            return Ok(None);
        }
        visible.held.get(stream).map_or_else(|| self.latest(stream), |summary| Ok(summary.clone()))
    }

    fn record(&self, position: u64, seq: u64) -> Result<sled::IVec, Fault> {
        let part = |number| {
            let part = self.db.get(keys::part(position, seq, number)).map_err(Fault::at(seq))?;
            part.ok_or(Fault::Damaged { seq, cause: "part of the commit is missing" })
        };
        let first = part(0)?;
        if commit::is_whole(&first) {
            return Ok(first);
        }
        let (mut bytes, mut number) = (first.to_vec(), 1);
        while !commit::is_whole(&bytes) {
            bytes.extend_from_slice(&part(number)?);
            number += 1;
        }
        Ok(bytes.into())
    }
}

/// What the writer uses.
impl Streams {
    /// The stream's summary, synced or not.
    pub(crate) fn latest(&self, stream: &str) -> Result<Option<Summary>, Fault> {
        let damaged = Fault::Damaged { seq: 1, cause: "the stream's summary does not match its checksum" };
        self.db
            .get(keys::summary(stream))
            .map_err(Fault::at(1))?
            .map(|bytes| Summary::decode(stream, &bytes).ok_or(damaged))
            .transpose()
    }

    /// Inserts a record that continues `previous`. Readers do not see it until [`Self::publish`].
    pub(crate) fn insert(
        &self,
        stream: &str,
        previous: Option<Summary>,
        record: &Record,
        label: Vec<u8>,
    ) -> sled::Result<()> {
        let position = match &previous {
            Some(summary) => summary.position,
            None => self.take_position(stream)?,
        };
        self.visible_mut().held.entry(stream.to_owned()).or_insert(previous);
        for (number, part) in (0..).zip(record.bytes.chunks(MAX_VALUE)) {
            self.db.insert(keys::part(position, record.first.seq, number), part)?;
        }
        self.db
            .insert(keys::summary(stream), Summary { position, head: record.last, label }.encode(stream))?;
        Ok(())
    }

    /// Marks a name as removed, whether or not a stream has it. Readers do not see that until [`Self::publish`].
    pub(crate) fn remove(&self, stream: &str) -> sled::Result<()> {
        if matches!(self.latest(stream), Ok(None)) {
            self.take_position(stream)?;
        }
        self.db.insert(keys::removed(stream), &[]).map(drop)
    }

    /// Shows readers everything inserted so far, which must be on disk, and hides the streams `removed`.
    pub(crate) fn publish(&self, removed: Vec<String>) {
        let mut visible = self.visible_mut();
        visible.held.clear();
        visible.removed.extend(removed);
    }

    fn visible_mut(&self) -> RwLockWriteGuard<'_, Visible> {
        self.visible.write().unwrap_or_else(PoisonError::into_inner)
    }

    fn take_position(&self, stream: &str) -> sled::Result<u64> {
        let position = self.last_position.load(Ordering::Relaxed) + 1;
        self.db.insert(keys::position(position), stream)?;
        self.last_position.store(position, Ordering::Relaxed);
        Ok(position)
    }
}
