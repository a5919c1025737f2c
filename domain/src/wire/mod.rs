//! How the domain's types look as JSON.

mod documents;
mod reading;
#[macro_use]
mod union;
mod vocabulary;

pub(crate) use documents::{Absent, Condition, Extras, json, tagged, untagged};
pub use documents::{Design, OddsQuery, Options, Setup, SetupDraft, View};
pub use reading::{Malformed, read, unknown};
pub(crate) use union::{Tags, read_tagged, unknown_tag};
pub use vocabulary::Vocabulary;

/// For leaving a field off the wire while it says nothing.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
