//! The data folder: whose it is, who has it open, and how it comes to be.
//!
//! It carries a format marker of our own, because sled cannot be asked: given the folder of another sled
//! version, it opens it as empty and reports nothing.
//!
//! The marker is the first thing written, under a draft name, and is renamed once the database stands. A
//! folder with only the draft has therefore never acknowledged anything, and is safely started afresh.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::error::OpenCause;

const VERSION: u32 = 1;
const MARKER_PREFIX: &str = "umpire-store ";

const MARKER: &str = "umpire-format";
const DRAFT_MARKER: &str = "umpire-format.new";
const LOCK: &str = "umpire.lock";
const DATABASE: &str = "sled";
/// Found at the root of a fresh volume, which is empty for all that.
const LOST_AND_FOUND: &str = "lost+found";

/// A data folder, ours alone for as long as this value lives.
pub(crate) struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    /// Takes the folder. If it is new, `create` is first given an empty folder to make the database in.
    pub(crate) fn open(
        path: &Path,
        create: impl FnOnce(&Path) -> Result<(), OpenCause>,
    ) -> Result<Self, OpenCause> {
        let path = std::path::absolute(path)?;
        create_private(&path)?;
        // Asked before locking, so as to leave no lock file in somebody else's folder, and again after,
        // since another process may have finished creating the store in between.
        is_created(&path)?;
        let folder = Self { _lock: lock(&path.join(LOCK))?, path };
        if !is_created(&folder.path)? {
            folder.begin_creation()?;
            create(&folder.database()).inspect_err(|_| _ = fs::remove_dir_all(folder.database()))?;
            fs::rename(folder.path.join(DRAFT_MARKER), folder.path.join(MARKER))?;
        }
        // At every opening, since a copy of the folder may have lost its modes. A mounted volume may belong to
        // another user, and then the database's own folder keeps the secrets.
        ignoring(ErrorKind::PermissionDenied, make_private(&folder.path))?;
        ignoring(ErrorKind::NotFound, make_private(&folder.database()))?;
        sync_folder(&folder.path)?;
        Ok(folder)
    }

    /// The folder that sled keeps its files in.
    pub(crate) fn database(&self) -> PathBuf {
        self.path.join(DATABASE)
    }

    fn begin_creation(&self) -> io::Result<()> {
        let mut draft = File::create(self.path.join(DRAFT_MARKER))?;
        writeln!(draft, "{MARKER_PREFIX}{VERSION}")?;
        draft.sync_all()?;
        sync_folder(&self.path)?;
        ignoring(ErrorKind::NotFound, fs::remove_dir_all(self.database()))?;
        create_private(&self.database())
    }
}

pub(crate) fn holds_a_store(path: &Path) -> bool {
    path.join(MARKER).exists()
}

/// Whether the folder holds a finished store. An error if it holds anything that we must not touch.
fn is_created(path: &Path) -> Result<bool, OpenCause> {
    let names = fs::read_dir(path)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    let has = |wanted: &str| names.iter().any(|name| name == wanted);
    if has(MARKER) {
        return match version_in(&fs::read(path.join(MARKER))?) {
            Some(VERSION) => Ok(true),
            Some(found) => Err(OpenCause::Version { found, supported: VERSION }),
            None => Err(OpenCause::Foreign),
        };
    }
    let expected: &[&str] = if has(DRAFT_MARKER) {
        &[LOST_AND_FOUND, LOCK, DRAFT_MARKER, DATABASE]
    } else {
        &[LOST_AND_FOUND, LOCK]
    };
    let all_expected = names.iter().all(|name| expected.iter().any(|expected| name == expected));
    if all_expected { Ok(false) } else { Err(OpenCause::Foreign) }
}

fn version_in(marker: &[u8]) -> Option<u32> {
    str::from_utf8(marker).ok()?.strip_prefix(MARKER_PREFIX)?.trim_end().parse().ok()
}

fn lock(path: &Path) -> Result<File, OpenCause> {
    let file = File::options().create(true).write(true).truncate(false).open(path)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(OpenCause::InUse),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

/// Creates the folder and any missing parents. Each new name is synced, or a power cut could forget it.
fn create_private(path: &Path) -> io::Result<()> {
    let missing = path.ancestors().take_while(|folder| !folder.exists()).count();
    if missing == 0 {
        return Ok(());
    }
    fs::create_dir_all(path)?;
    make_private(path)?;
    path.ancestors().skip(1).take(missing).try_for_each(sync_folder)
}

#[cfg(unix)]
fn make_private(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700))
}

#[cfg(not(unix))]
fn make_private(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Makes the names in a folder durable. Only Unix lets a folder be opened for this.
pub(crate) fn sync_folder(path: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) }
}

fn ignoring(kind: ErrorKind, result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == kind { Ok(()) } else { Err(error) })
}
