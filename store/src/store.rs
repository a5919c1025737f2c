//! The store as its users see it.

use std::fmt;
use std::io::{self, BufRead, Write};
use std::path::Path;
use std::sync::Arc;

use crate::commit::Record;
use crate::database::Database;
use crate::error::OpenCause;
use crate::folder::{self, Folder};
use crate::streams::Streams;
use crate::sync_count::SyncCount;
use crate::writer::{Change, Writer};
use crate::{Commit, Inventory, Listing, OpenError, ReadError, WriteError, backup};

// A name and a label are each stored unsplit, so they must stay well within one value.
const MAX_NAME: usize = 1 << 10;
const MAX_LABEL: usize = 48 << 10;

/// Named streams of commits in one data folder. Share it between threads in an [`Arc`].
///
/// Dropping it finishes the queued writes and releases the folder.
pub struct Store {
    // Fields drop in this order: the writer finishes, the database closes, and only then is the lock let go.
    writer: Writer,
    streams: Arc<Streams>,
    secret: [u8; 32],
    /// `None` while it is being restored, when the folder is not yet a data folder.
    _folder: Option<Folder>,
}

impl Store {
    /// Opens the store in `dir`. A missing or empty folder becomes a new store, private to its user.
    ///
    /// # Errors
    ///
    /// If the folder is in use, holds something else, has another format version, has lost commits, or cannot
    /// be read.
    pub fn open(dir: &Path) -> Result<Self, OpenError> {
        Self::open_with(dir, Database::sync).map_err(|cause| OpenError { folder: dir.to_owned(), cause })
    }

    /// Opens a store that is there, and never makes one.
    ///
    /// # Errors
    ///
    /// As for [`Self::open`], and if there is none.
    pub fn open_existing(dir: &Path) -> Result<Self, OpenError> {
        match folder::holds_a_store(dir) {
            true => Self::open(dir),
            false => Err(OpenError { folder: dir.to_owned(), cause: OpenCause::Missing }),
        }
    }

    /// `sync` is a parameter so that tests can hold it up or make it fail.
    fn open_with(
        dir: &Path,
        mut sync: impl FnMut(&Database) -> sled::Result<()> + Send + 'static,
    ) -> Result<Self, OpenCause> {
        let folder = Folder::open(dir, |new| Database::create(new, &rand::random()))?;
        let database = Database::open(&folder.database())?;
        // An emptied database has lost its count of syncs too. This comes first so that the error says which it is.
        database.secret()?;
        let mut sync_count = SyncCount::open(&database.db, dir)?;
        Self::start(database, Some(folder), move |database| sync_count.count(|| sync(database)))
    }

    fn start(
        database: Database,
        folder: Option<Folder>,
        mut sync: impl FnMut(&Database) -> sled::Result<()> + Send + 'static,
    ) -> Result<Self, OpenCause> {
        let secret = database.secret()?;
        let streams = Arc::new(Streams::open(database.db.clone())?);
        let writer = Writer::start(Arc::clone(&streams), move || sync(&database))?;
        Ok(Self { writer, streams, secret, _folder: folder })
    }

    /// Makes a store in a missing or empty folder from a [backup](Self::backup): all of it, or nothing.
    ///
    /// # Errors
    ///
    /// If the folder is not empty or cannot be written, or the backup is not whole.
    pub fn restore(dir: &Path, backup: impl BufRead) -> Result<Inventory, OpenError> {
        let restore = || {
            let (reader, mut inventory) = (backup::Reader::new(backup)?, None);
            Folder::open(dir, |new| {
                Database::create(new, reader.secret())?;
                inventory = Some(reader.fill(&Self::start(Database::open(new)?, None, Database::sync)?)?);
                Ok(())
            })?;
            // sled replays its log on the first opening, which is better done now than when it is needed.
            inventory.ok_or(OpenCause::Occupied).inspect(|_| _ = Self::open(dir))
        };
        restore().map_err(|cause| OpenError { folder: dir.to_owned(), cause })
    }

    /// Writes out the secret and every stream, as they all stood at one moment. Commits go on meanwhile.
    /// A damaged stream is named in place of its commits.
    ///
    /// # Errors
    ///
    /// If the database cannot be read or `out` cannot be written. What was written then fails
    /// [`check_backup`](crate::check_backup).
    pub fn backup(&self, out: impl Write) -> io::Result<()> {
        backup::write(&self.streams, self.secret, out)
    }

    /// Random bytes made when the store was created, and the same ever after.
    pub fn secret(&self) -> &[u8; 32] {
        &self.secret
    }

    /// Adds a commit to a stream, or starts a stream with it, and makes `label` the stream's label in lists.
    ///
    /// The commit is queued by this call, whether or not the future is polled. The future resolves once the
    /// commit is on disk.
    ///
    /// # Errors
    ///
    /// - [`WriteError::Conflict`] unless there are entries and they continue the stream's chain.
    /// - [`WriteError::Removed`] if the stream has been.
    /// - [`WriteError::Unavailable`] once any write has failed. Also, for this commit alone, if the name is
    ///   over 1 KiB, the label is over 48 KiB, or the stream's head cannot be read.
    pub fn append(
        &self,
        stream: &str,
        commit: Commit,
        label: Vec<u8>,
    ) -> impl Future<Output = Result<(), WriteError>> + Send + 'static + use<> {
        // Checked and encoded on the caller's thread, which leaves the one writer as little as possible to do.
        let append = within("label", label.len(), MAX_LABEL)
            .and_then(|()| Record::encode(&commit).ok_or(WriteError::Conflict))
            .map(|record| Change::Append { record, label });
        self.enqueue(stream, append)
    }

    /// Takes a stream out of reads, lists and backups, and keeps its name from ever being used again. Its bytes
    /// stay in the database. It is queued and resolves as [`Self::append`] does.
    ///
    /// # Errors
    ///
    /// [`WriteError::Removed`] if that has been done, and [`WriteError::Unavailable`] as for a commit.
    pub fn remove(
        &self,
        stream: &str,
    ) -> impl Future<Output = Result<(), WriteError>> + Send + 'static + use<> {
        self.enqueue(stream, Ok(Change::Remove))
    }

    fn enqueue(
        &self,
        stream: &str,
        change: Result<Change, WriteError>,
    ) -> impl Future<Output = Result<(), WriteError>> + Send + 'static + use<> {
        let change = match self.failure() {
            Some(cause) => Err(WriteError::Unavailable(cause)),
            None => within("name", stream.len(), MAX_NAME).and(change),
        };
        let queued = change.map(|change| self.writer.enqueue((stream.to_owned(), change)));
        async {
            queued?
                .await
                .unwrap_or_else(|_| Err(WriteError::Unavailable("the writer has stopped".to_owned())))
        }
    }

    /// Whether there is a stream of this name, damaged or not.
    pub fn contains(&self, stream: &str) -> bool {
        self.streams.contains(stream)
    }

    /// The names that start with `prefix`, of the streams that it [contains](Self::contains), in byte order.
    ///
    /// # Errors
    ///
    /// If the database cannot be read.
    pub fn names_starting(&self, prefix: &str) -> Result<Vec<String>, ReadError> {
        self.streams.names_starting(prefix).map_err(|error| ReadError::Io(error.to_string()))
    }

    /// How many streams there are, counting any whose first commit is being written.
    pub fn count(&self) -> u64 {
        self.streams.count()
    }

    /// Every commit of a stream, oldest first, with its chain and attachments checked. An unknown stream has
    /// none.
    ///
    /// # Errors
    ///
    /// If the stream is damaged or the database cannot be read.
    pub fn commits(&self, stream: &str) -> Result<Vec<Commit>, ReadError> {
        self.read(stream).collect()
    }

    /// The same, one at a time. An error is the last item, and what came before it may not be the stream's own.
    pub fn read<'a>(
        &'a self,
        stream: &'a str,
    ) -> impl Iterator<Item = Result<Commit, ReadError>> + Send + 'a {
        self.streams.commits(stream).map(|commit| commit.map_err(|fault| fault.in_stream(stream)))
    }

    /// The streams, newest first, read as they are asked for. To get the next page, give the last position
    /// of this one as `before`.
    ///
    /// A stream whose label is damaged appears as an error, and the list goes on.
    pub fn list(&self, before: Option<u64>) -> impl Iterator<Item = Result<Listing, ReadError>> + '_ {
        self.streams.list(before)
    }

    /// Why writing has stopped, if it has. Reads go on, and give what was acknowledged.
    pub fn failure(&self) -> Option<String> {
        self.writer.failure()
    }
}

fn within(what: &str, length: usize, limit: usize) -> Result<(), WriteError> {
    if length > limit {
        return Err(WriteError::Unavailable(format!(
            "a stream's {what} may have {limit} bytes, not {length}"
        )));
    }
    Ok(())
}

/// Leaves out the secret.
impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Store").field("failure", &self.failure()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
