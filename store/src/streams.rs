//! Streams as keys and values, and the two rules that decide what a reader sees of them.
//!
//! **A commit counts once its stream's summary names it.** The summary is inserted after the commit's last
//! part, and sled recovers inserts in the order they were made. Readers walk from seq 1 to the summary's
//! head and take only as many parts as each record's length calls for, so they never come upon what a torn
//! commit left behind.
//!
//! **A summary counts once it is synced.** sled shows an insert at once, even one that it then fails to
//! write. So the summary being replaced is held in memory, and readers get that one until the sync is done.

use std::collections::HashMap;
use std::sync::{PoisonError, RwLock};

use crate::commit::{self, Record};
use crate::database::MAX_VALUE;
use crate::error::Fault;
use crate::summary::Summary;
use crate::{Commit, Head, ReadError, keys};

/// One stream in a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    /// Its place in order of creation. It never changes, and a newer stream has a higher one.
    pub position: u64,
    /// Its name.
    pub stream: String,
    /// The label given with its last commit.
    pub label: Vec<u8>,
}

pub(crate) struct Streams {
    db: sled::Db,
    /// For each stream with unsynced inserts, its last acknowledged summary, or `None` if it is new.
    held: RwLock<HashMap<String, Option<Summary>>>,
}

/// What readers use.
impl Streams {
    pub(crate) fn new(db: sled::Db) -> Self {
        Self { db, held: RwLock::default() }
    }

    pub(crate) fn commits(&self, stream: &str) -> Result<Vec<Commit>, Fault> {
        let Some(summary) = self.acknowledged(stream)? else { return Ok(Vec::new()) };
        let mut commits = Vec::new();
        let mut head = Head::EMPTY;
        while head.seq < summary.head.seq {
            let (commit, next) = commit::decode(&self.record(summary.position, head.seq + 1)?, head)?;
            commits.push(commit);
            head = next;
        }
        if head != summary.head {
            return Err(Fault::Damaged {
                seq: summary.head.seq,
                cause: "the chain does not end at its head",
            });
        }
        Ok(commits)
    }

    pub(crate) fn list(&self, before: Option<u64>) -> impl Iterator<Item = Result<Listing, ReadError>> {
        let mut rows = self.db.range(keys::positions(before)).rev();
        // sled's iterator would repeat an error for ever, so the first one ends the list.
        let mut failed = false;
        let rows = std::iter::from_fn(move || {
            let row = if failed { None } else { rows.next() }?;
            failed = row.is_err();
            Some(row)
        });
        rows.filter_map(|row| match row {
            Ok((key, name)) => self.listing(&key, &String::from_utf8_lossy(&name)).transpose(),
            Err(error) => Some(Err(ReadError::Io(error.to_string()))),
        })
    }

    /// `None` for a position whose first commit was torn or is not synced yet.
    fn listing(&self, key: &[u8], stream: &str) -> Result<Option<Listing>, ReadError> {
        let summary = self.acknowledged(stream).map_err(|fault| fault.in_stream(stream))?;
        Ok(summary
            .filter(|summary| keys::position_in(key) == Some(summary.position))
            .map(|Summary { position, label, .. }| Listing { position, stream: stream.to_owned(), label }))
    }

    fn acknowledged(&self, stream: &str) -> Result<Option<Summary>, Fault> {
        // Locked across the lookup in sled, so that the writer cannot start on this stream in between.
        let held = self.held.read().unwrap_or_else(PoisonError::into_inner);
        held.get(stream).map_or_else(|| self.latest(stream), |summary| Ok(summary.clone()))
    }

    fn record(&self, position: u64, seq: u64) -> Result<Vec<u8>, Fault> {
        let mut bytes = Vec::new();
        let mut number = 0;
        while !commit::is_whole(&bytes) {
            let part = self.db.get(keys::part(position, seq, number))?;
            bytes.extend_from_slice(
                &part.ok_or(Fault::Damaged { seq, cause: "part of the commit is missing" })?,
            );
            number += 1;
        }
        Ok(bytes)
    }
}

/// What the writer uses.
impl Streams {
    /// The stream's summary, synced or not.
    pub(crate) fn latest(&self, stream: &str) -> Result<Option<Summary>, Fault> {
        let damaged = Fault::Damaged { seq: 1, cause: "the stream's summary does not match its checksum" };
        self.db
            .get(keys::summary(stream))?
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
        self.held
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(stream.to_owned())
            .or_insert(previous);
        for (number, part) in (0..).zip(record.bytes.chunks(MAX_VALUE)) {
            self.db.insert(keys::part(position, record.first.seq, number), part)?;
        }
        self.db
            .insert(keys::summary(stream), Summary { position, head: record.last, label }.encode(stream))?;
        Ok(())
    }

    /// Shows readers everything inserted so far, which must be on disk.
    pub(crate) fn publish(&self) {
        self.held.write().unwrap_or_else(PoisonError::into_inner).clear();
    }

    fn take_position(&self, stream: &str) -> sled::Result<u64> {
        let last = self.db.range(keys::positions(None)).next_back().transpose()?;
        let position = last.and_then(|(key, _)| keys::position_in(&key)).unwrap_or(0) + 1;
        self.db.insert(keys::position(position), stream)?;
        Ok(position)
    }
}
