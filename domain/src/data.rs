//! The TOML files under `data/`, compiled in. A file's name is its path there, without the extension.
//!
//! A file that does not fit its type is a fault in this crate, which the first test to load it finds.

use serde::de::DeserializeOwned;

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// Reads one file, such as `ground/charts`.
pub(crate) fn file<T: DeserializeOwned>(name: &str) -> T {
    let Some((_, text)) = FILES.iter().find(|(path, _)| *path == name) else {
        panic!("data/{name}.toml is missing");
    };
    parse(name, text)
}

/// Reads every file under a folder, in the order of their names.
pub(crate) fn folder<T: DeserializeOwned>(name: &str) -> Vec<T> {
    let inside = |path: &str| path.strip_prefix(name).is_some_and(|rest| rest.starts_with('/'));
    FILES.iter().filter(|(path, _)| inside(path)).map(|(path, text)| parse(path, text)).collect()
}

fn parse<T: DeserializeOwned>(name: &str, text: &str) -> T {
    toml::from_str(text).unwrap_or_else(|error| panic!("data/{name}.toml: {error}"))
}
