//! What can go wrong in opening, writing and reading.

use std::io;
use std::path::PathBuf;

/// The data folder could not be opened. Displays as one line that names the folder and the cause.
#[derive(Debug, thiserror::Error)]
#[error("cannot open the data folder {}: {cause}", folder.display())]
pub struct OpenError {
    pub(crate) folder: PathBuf,
    pub(crate) cause: OpenCause,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum OpenCause {
    #[error("another process has it open")]
    InUse,
    #[error("it is not empty, and is not an Umpire data folder")]
    Foreign,
    #[error("it has format version {found}, and this program reads only version {supported}")]
    Version { found: u32, supported: u32 },
    #[error("there is no data folder there")]
    Missing,
    #[error("its database is missing or has been emptied")]
    Emptied,
    #[error(
        "its database is damaged, and has lost the last {lost} of its writes. Restore a backup into another \
         folder, or delete the file `{}` in this one to go on without them",
        crate::sync_count::FILE
    )]
    RolledBack { lost: u64 },
    #[error("it is a data folder already, and a backup is restored only into an empty one")]
    Occupied,
    #[error("the backup cannot be restored: {0}")]
    Backup(#[from] crate::BackupError),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("its database is corrupt. Restore a backup into another folder")]
    Corrupt,
    #[error(transparent)]
    Sled(sled::Error),
}

impl From<sled::Error> for OpenCause {
    fn from(error: sled::Error) -> Self {
        if matches!(error, sled::Error::Corruption { .. }) { Self::Corrupt } else { Self::Sled(error) }
    }
}

/// A commit was not acknowledged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The entries are not a chain that continues the stream's head. Nothing was stored.
    #[error("the entries do not continue the stream")]
    Conflict,
    /// The stream has been removed. Nothing was stored.
    #[error("the stream has been removed")]
    Removed,
    /// The store cannot take the commit, for the reason given. It may yet be there, whole. If a write
    /// failed, the store takes no more until it is opened again.
    #[error("the store cannot write: {0}")]
    Unavailable(String),
}

/// A stream could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// What is stored fails its checks. Other streams are not affected.
    #[error("stream {stream} is damaged at seq {seq}: {cause}")]
    Damaged {
        /// The stream's name.
        stream: String,
        /// The first entry that cannot be trusted.
        seq: u64,
        /// What is wrong there.
        cause: String,
    },
    /// The database could not be read.
    #[error("the store cannot read: {0}")]
    Io(String),
}

/// Why a read failed, told by code that does not know which stream it is reading.
#[derive(Debug)]
pub(crate) enum Fault {
    Damaged { seq: u64, cause: &'static str },
    Sled(sled::Error),
}

impl Fault {
    /// What an error of sled's means for a stream that is being read from `seq`.
    pub(crate) fn at(seq: u64) -> impl Fn(sled::Error) -> Self {
        move |error| match error {
            sled::Error::Corruption { .. } => {
                Self::Damaged { seq, cause: "its page of the database is corrupt" }
            }
            error => Self::Sled(error),
        }
    }

    pub(crate) fn in_stream(self, stream: &str) -> ReadError {
        match self {
            Self::Damaged { seq, cause } => {
                ReadError::Damaged { stream: stream.to_owned(), seq, cause: cause.to_owned() }
            }
            Self::Sled(error) => ReadError::Io(error.to_string()),
        }
    }
}
