//! Notices a database that has lost writes which it once held.
//!
//! When sled opens, it takes the first damaged byte in its recent log for the tear that a crash leaves, and
//! drops everything after it without a word. Streams would go back to earlier heads, and be written again
//! differently. So each sync is counted both in the database and, once it is done, in a file beside it. The
//! file is never synced: it may fall behind, but is never ahead of a database that is whole.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;

use crate::error::OpenCause;

pub(crate) const FILE: &str = "umpire-tally";
const NAME: &str = "tally";

pub(crate) struct SyncCount {
    tree: sled::Tree,
    file: File,
    syncs: u64,
}

impl SyncCount {
    pub(crate) fn open(db: &sled::Db, folder: &Path) -> Result<Self, OpenCause> {
        let tree = db.open_tree(NAME)?;
        let syncs = tree.get(NAME)?.map_or(0, |stored| number(&stored));
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(folder.join(FILE))?;
        let mut noted = Vec::new();
        file.read_to_end(&mut noted)?;
        match number(&noted).saturating_sub(syncs) {
            0 => Ok(Self { tree, file, syncs }),
            lost => Err(OpenCause::RolledBack { lost }),
        }
    }

    /// Runs a sync, and counts it.
    pub(crate) fn count(&mut self, sync: impl FnOnce() -> sled::Result<()>) -> sled::Result<()> {
        self.syncs += 1;
        self.tree.insert(NAME, &self.syncs.to_be_bytes())?;
        sync()?;
        // The commits are safe whether or not this is.
        _ = self.file.rewind().and_then(|()| self.file.write_all(&self.syncs.to_be_bytes()));
        Ok(())
    }
}

fn number(bytes: &[u8]) -> u64 {
    bytes.try_into().map_or(0, u64::from_be_bytes)
}
