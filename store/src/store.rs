//! The store as its users see it.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::commit::Record;
use crate::database::Database;
use crate::error::OpenCause;
use crate::folder::Folder;
use crate::streams::Streams;
use crate::writer::{Append, Writer};
use crate::{Commit, Listing, OpenError, ReadError, WriteError};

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
    _folder: Folder,
}

impl Store {
    /// Opens the store in `dir`. A missing or empty folder becomes a new store, private to its user.
    ///
    /// # Errors
    ///
    /// If the folder is in use, holds something else, has another format version, or cannot be read.
    pub fn open(dir: &Path) -> Result<Self, OpenError> {
        Self::open_with(dir, Database::sync).map_err(|cause| OpenError { folder: dir.to_owned(), cause })
    }

    /// `sync` is a parameter so that tests can hold it up or make it fail.
    fn open_with(
        dir: &Path,
        mut sync: impl FnMut(&Database) -> sled::Result<()> + Send + 'static,
    ) -> Result<Self, OpenCause> {
        let folder = Folder::open(dir, Database::create)?;
        let database = Database::open(&folder.database())?;
        let secret = database.secret()?;
        let streams = Arc::new(Streams::new(database.db.clone()));
        let writer = Writer::start(Arc::clone(&streams), move || sync(&database))?;
        Ok(Self { writer, streams, secret, _folder: folder })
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
    /// - [`WriteError::Unavailable`] once any write has failed. Also, for this commit alone, if the name is
    ///   over 1 KiB, the label is over 48 KiB, or the stream's head cannot be read.
    pub fn append(
        &self,
        stream: &str,
        commit: Commit,
        label: Vec<u8>,
    ) -> impl Future<Output = Result<(), WriteError>> + Send + 'static + use<> {
        let queued = self.prepare(stream, &commit, label).map(|append| self.writer.enqueue(append));
        async {
            queued?
                .await
                .unwrap_or_else(|_| Err(WriteError::Unavailable("the writer has stopped".to_owned())))
        }
    }

    /// Checks and encodes on the caller's thread, which leaves the one writer as little as possible to do.
    fn prepare(&self, stream: &str, commit: &Commit, label: Vec<u8>) -> Result<Append, WriteError> {
        if let Some(cause) = self.failure() {
            return Err(WriteError::Unavailable(cause));
        }
        for (what, length, limit) in [("name", stream.len(), MAX_NAME), ("label", label.len(), MAX_LABEL)] {
            if length > limit {
                return Err(WriteError::Unavailable(format!(
                    "a stream's {what} may have {limit} bytes, not {length}"
                )));
            }
        }
        let record = Record::encode(commit).ok_or(WriteError::Conflict)?;
        Ok(Append { stream: stream.to_owned(), record, label })
    }

    /// Every commit of a stream, oldest first, with its chain and attachments checked. An unknown stream has
    /// none.
    ///
    /// # Errors
    ///
    /// If the stream is damaged or the database cannot be read.
    pub fn commits(&self, stream: &str) -> Result<Vec<Commit>, ReadError> {
        self.streams.commits(stream).map_err(|fault| fault.in_stream(stream))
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

/// Leaves out the secret.
impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Store").field("failure", &self.failure()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
