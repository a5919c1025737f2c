//! How the domain's types look as JSON.

mod documents;
mod phrasing;
mod reading;
#[macro_use]
mod union;
mod vocabulary;

pub(crate) use documents::{Absent, Condition, Extras, json, tagged, untagged};
pub use documents::{Design, OddsQuery, Setup, SetupDraft, View};
pub use phrasing::unknown;
pub use reading::{Malformed, read};
pub(crate) use union::{Subject, Tags, read_union};
pub use vocabulary::Vocabulary;

/// For leaving a field off the wire while it says nothing.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
