//! Opening sled so that what it stores survives a power cut.
//!
//! Left to itself, sled 0.34 survives only the death of its process:
//!
//! - On Linux its `flush` ends in `sync_file_range`, which saves neither the file's length nor the drive's
//!   cache. So we follow each flush with `fdatasync` on a handle of our own to its `db` file.
//! - It puts a page larger than a quarter of a segment in a blob file, which it never syncs. So segments are
//!   large and values small, and everything stays in `db`.
//! - It does not sync `conf` or its folder, so we do.
//!
//! All of this leans on one version's file layout. The version is pinned, and tests check the layout.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::thread;
use std::time::Duration;

use crate::error::OpenCause;
use crate::folder::sync_folder;
use crate::keys;

/// The largest value stored. A page splits when it passes 16 values, so it stays near 1 MiB: half the size
/// at which it would become a blob.
pub(crate) const MAX_VALUE: usize = 64 << 10;
/// Fixed when a database is created; sled refuses to open it with another.
const SEGMENT_SIZE: usize = 8 << 20;
/// Enough for the pages being written. sled overshoots it several times, and the system caches the file anyway.
const CACHE_CAPACITY: u64 = 16 << 20;

const DATA_FILE: &str = "db";
const CONFIG_FILE: &str = "conf";

const RELEASE_POLL: Duration = Duration::from_millis(5);
const RELEASE_POLLS: u32 = 2000;

/// An open database, with everything that it holds so far on disk.
pub(crate) struct Database {
    pub(crate) db: sled::Db,
    data_file: File,
}

impl Database {
    /// Makes a database in an empty folder, holding only its secret.
    pub(crate) fn create(folder: &Path, secret: &[u8; 32]) -> Result<(), OpenCause> {
        let database = Self { db: config(folder).open()?, data_file: open_file(folder, DATA_FILE)? };
        database.db.insert(keys::SECRET, secret)?;
        database.sync()?;
        open_file(folder, CONFIG_FILE)?.sync_all()?;
        Ok(sync_folder(folder)?)
    }

    pub(crate) fn open(folder: &Path) -> Result<Self, OpenCause> {
        let data_file = match open_file(folder, DATA_FILE) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Err(OpenCause::Emptied),
            opened => opened?,
        };
        await_release(&data_file)?;
        // A killed process may have written more than it synced. That must reach the disk before sled saves
        // a snapshot that refers to it.
        data_file.sync_data()?;
        let database = Self { db: config(folder).open()?, data_file };
        database.sync()?;
        sync_folder(folder)?;
        Ok(database)
    }

    /// Every database is created with a secret, so one without has lost its contents.
    pub(crate) fn secret(&self) -> Result<[u8; 32], OpenCause> {
        let stored = self.db.get(keys::SECRET)?;
        stored.and_then(|secret| secret.as_ref().try_into().ok()).ok_or(OpenCause::Emptied)
    }

    /// Returns once every insert so far is on disk.
    pub(crate) fn sync(&self) -> sled::Result<()> {
        // Never `flush_async`, which can hang when several callers wait on it.
        self.db.flush()?;
        Ok(self.data_file.sync_data()?)
    }
}

fn config(folder: &Path) -> sled::Config {
    // The writer flushes each group itself, which leaves sled's timer nothing useful to do.
    sled::Config::new()
        .path(folder)
        .segment_size(SEGMENT_SIZE)
        .cache_capacity(CACHE_CAPACITY)
        .flush_every_ms(None)
}

fn open_file(folder: &Path, name: &str) -> io::Result<File> {
    File::options().write(true).open(folder.join(name))
}

/// sled's background threads can hold its file lock for a moment after the database is dropped. The data
/// folder's own lock has already ruled out a live store, so this one is worth waiting for.
fn await_release(data_file: &File) -> Result<(), OpenCause> {
    for _ in 0..RELEASE_POLLS {
        match data_file.try_lock() {
            Ok(()) => return Ok(data_file.unlock()?),
            Err(TryLockError::WouldBlock) => thread::sleep(RELEASE_POLL),
            Err(TryLockError::Error(error)) => return Err(error.into()),
        }
    }
    Err(OpenCause::InUse)
}
