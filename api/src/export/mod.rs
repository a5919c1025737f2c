//! The record as a file: writing it, reading it back, and checking it. `docs/record.md` gives the format.

mod checkpoint;
mod examine;
mod read;
mod values;

pub(crate) use checkpoint::sign;
pub(crate) use examine::{Examination, WHOLE_LOG, checks};
pub(crate) use read::{Damage, Export, read_checkpoint};
use serde_json::{Value, json};

const FORMAT: &str = "umpire-log";
const VERSION: u64 = 1;

/// The first line of a game's export. Its entries and their checkpoint follow, and then the exports of so many
/// `battles`.
pub(crate) fn header(game: &str, battles: usize) -> Value {
    let mut header = json!({ "format": FORMAT, "version": VERSION, "game": game });
    if battles > 0 {
        header["battles"] = battles.into();
    }
    header
}
