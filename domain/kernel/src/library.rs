//! The rulesets that a program has, and their data. The kernel names none: the program lists them, once.

use std::sync::LazyLock;

#[doc(hidden)]
pub use inventory::submit;

use crate::Rulebook;

/// What [`library!`](crate::library!) gives the kernel.
pub struct Library {
    pub rulebooks: &'static [fn() -> &'static dyn Rulebook],
    /// Each data file's name and JSON, in the order of their paths.
    pub files: fn() -> &'static [(&'static str, &'static str)],
}

inventory::collect!(Library);

/// Lists the program's rulesets, by their crates, and says where their data comes from.
///
/// The list is linked in rather than passed down, since an entry or a command is read by a plain `Deserialize`.
#[macro_export]
macro_rules! library {
    (rulesets: [$($ruleset:ident),* $(,)?], files: $files:expr $(,)?) => {
        $crate::library::submit! {
            $crate::library::Library { rulebooks: &[$($ruleset::rulebook),*], files: $files }
        }
    };
}

fn linked() -> &'static Library {
    inventory::iter::<Library>().next().expect("the program lists its rulesets with `library!`")
}

pub(crate) fn rulebooks() -> impl Iterator<Item = &'static dyn Rulebook> {
    linked().rulebooks.iter().map(|rulebook| rulebook())
}

pub(crate) fn rulebook(id: &str) -> Option<&'static dyn Rulebook> {
    rulebooks().find(|rulebook| rulebook.id() == id)
}

pub(crate) fn files() -> &'static [(&'static str, &'static str)] {
    static FILES: LazyLock<&[(&str, &str)]> = LazyLock::new(|| (linked().files)());
    &FILES
}

/// The id of each ruleset.
pub fn rulesets() -> impl Iterator<Item = &'static str> {
    rulebooks().map(Rulebook::id)
}
