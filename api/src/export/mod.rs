//! The record as a file: writing it, reading it back, and checking it. `docs/record.md` gives the format.

mod checkpoint;
mod examine;
mod read;

pub(crate) use checkpoint::sign;
pub(crate) use examine::{Examination, WHOLE_LOG, checks};
pub(crate) use read::{Damage, Export, read_checkpoint};
use serde::Serialize;
use umpire_openapi::reply::{Checkpoint, Entry};

const FORMAT: &str = "umpire-log";
const VERSION: u64 = 1;

/// A header, the entries and their checkpoint, one to a line. The exports of so many `battles` are to follow.
pub(crate) fn write(
    entries: impl Iterator<Item = Entry>,
    checkpoint: &Checkpoint,
    battles: usize,
) -> serde_json::Result<Vec<u8>> {
    fn line(file: &mut Vec<u8>, value: &impl Serialize) -> serde_json::Result<()> {
        serde_json::to_writer(&mut *file, value).map(|()| file.push(b'\n'))
    }

    let mut file = Vec::new();
    let mut header = serde_json::json!({ "format": FORMAT, "version": VERSION, "game": checkpoint.game });
    if battles > 0 {
        header["battles"] = battles.into();
    }
    line(&mut file, &header)?;
    for entry in entries {
        line(&mut file, &entry)?;
    }
    line(&mut file, checkpoint)?;
    Ok(file)
}
