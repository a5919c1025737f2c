//! The TOML files under each crate's `data/`. A file's name is its ruleset and its path there, without the extension.
//!
//! A file that does not fit its type is a fault in Umpire, which the first test to load it finds.

use serde::de::DeserializeOwned;

use crate::{library, wire};

/// Reads one file, such as `<ruleset>/charts`.
pub fn file<T: DeserializeOwned>(name: &str) -> T {
    let Some((_, text)) = library::files().iter().find(|(path, _)| *path == name) else {
        panic!("the data file {name}.toml is missing");
    };
    parse(name, text)
}

/// Reads every file under a folder, in the order of their names.
pub fn folder<T: DeserializeOwned>(name: &str) -> Vec<T> {
    let inside = |path: &str| path.strip_prefix(name).is_some_and(|rest| rest.starts_with('/'));
    library::files().iter().filter(|(path, _)| inside(path)).map(|(path, text)| parse(path, text)).collect()
}

fn parse<T: DeserializeOwned>(name: &str, text: &str) -> T {
    wire::read_text(text).unwrap_or_else(|fault| panic!("the data file {name}.toml: {fault}"))
}
