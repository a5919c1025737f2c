//! What the build scripts do with the TOML under each crate's `data/`.
//!
//! A ruleset's crate is compiled from its catalog's ids alone, and the files themselves are compiled into
//! `umpire-domain`. So editing a table never rebuilds the rules.

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;

/// What a build script returns.
pub type Built<T = ()> = Result<T, Box<dyn Error>>;

/// For the crate whose rules' ids start with `owner`. It writes the macro `rule!` to `rule.rs`, with an arm for each
/// id in that crate's catalog and in those of the crates that it depends on, and tells its dependents where its data is.
///
/// # Errors
/// When a file of a catalog cannot be read.
pub fn catalog(owner: &str) -> Built {
    let own = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("data");
    println!("cargo::metadata=data={owner}={}", own.display());
    let kernel = if owner == "game" { "crate" } else { "umpire_kernel" };
    let mut ids = BTreeSet::new();
    for folder in dependencies().into_iter().map(|(_, folder)| folder).chain([own]) {
        println!("cargo::rerun-if-changed={}", folder.join("catalog").display());
        for (_, page) in files(owner, &folder.join("catalog"))? {
            let listed = |key: &str| page[key].as_array().into_iter().flatten();
            ids.extend(listed("rule").map(|rule| &rule["id"]).chain(listed("cites")).map(Value::to_string));
        }
    }
    let mut arms = String::new();
    for id in ids {
        writeln!(arms, "({id}) => {{ {kernel}::RuleId::from_catalog({id}) }};")?;
    }
    let unknown = r#"($id:tt) => { compile_error!(concat!("no rule in the catalog has the id ", $id)) };"#;
    write("rule.rs", &format!("macro_rules! rule {{ {arms} {unknown} }}"))
}

/// Writes the data of every crate that this one depends on to `files.rs`, as a list of names and JSON texts.
///
/// # Errors
/// When a file cannot be read.
pub fn embed() -> Built {
    let mut list = String::new();
    for (owner, folder) in dependencies() {
        println!("cargo::rerun-if-changed={}", folder.display());
        for (name, json) in files(&owner, &folder)? {
            writeln!(list, "({name:?}, {:?}),", json.to_string())?;
        }
    }
    write("files.rs", &format!("&[{list}]"))
}

/// Every TOML file under a folder, in the order of their paths. Each is named `owner/path`, without the extension.
///
/// # Errors
/// When one cannot be read, or is not TOML.
pub fn files(owner: &str, folder: &Path) -> Built<Vec<(String, Value)>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Built<Vec<_>>>()?;
    paths.sort();
    let mut found = Vec::new();
    for path in paths {
        let name = format!("{owner}/{}", path.file_stem().unwrap_or_default().display());
        if path.is_dir() {
            found.extend(files(&name, &path)?);
        } else if path.extension().is_some_and(|extension| extension == "toml") {
            let json = toml::from_str(&fs::read_to_string(&path)?);
            found.push((name, json.map_err(|error| format!("{}: {error}", path.display()))?));
        }
    }
    Ok(found)
}

/// What [`catalog`] has said in each direct dependency, which Cargo passes on because that has a `links` key.
fn dependencies() -> Vec<(String, PathBuf)> {
    let said = env::vars_os().filter_map(|(name, value)| {
        name.to_str()?.strip_prefix("DEP_UMPIRE_")?.strip_suffix("_DATA")?;
        value.to_str()?.split_once('=').map(|(owner, folder)| (owner.to_owned(), folder.into()))
    });
    let mut all: Vec<_> = said.collect();
    all.sort();
    all
}

fn write(name: &str, code: &str) -> Built {
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join(name), code)?)
}
