//! Compiles `data/` into the crate, and turns the catalog's ids into the arms of `rule!`.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=data");
    let mut paths = Vec::new();
    collect(Path::new("data"), &mut paths)?;
    paths.sort();

    let (mut files, mut arms) = (String::new(), String::new());
    for path in &paths {
        let name = path.strip_prefix("data")?.with_extension("").to_string_lossy().replace('\\', "/");
        let text = fs::read_to_string(path)?;
        let table: toml::Table = text.parse().map_err(|error| format!("{}: {error}", path.display()))?;
        writeln!(files, "({name:?}, {text:?}),")?;
        if name.contains("/catalog/") {
            let rules = table.get("rule").and_then(toml::Value::as_array).into_iter().flatten();
            for id in rules.filter_map(|rule| rule.get("id")?.as_str()) {
                writeln!(arms, "({id:?}) => {{ $crate::game::RuleId::from_catalog({id:?}) }};")?;
            }
        }
    }

    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("files.rs"), format!("&[{files}]"))?;
    let unknown =
        r#"($id:literal) => { compile_error!(concat!("no rule in the catalog has the id ", $id)) };"#;
    fs::write(out.join("rule.rs"), format!("macro_rules! rule {{ {arms} {unknown} }}"))?;
    Ok(())
}

fn collect(folder: &Path, paths: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            collect(&path, paths)?;
        } else if path.extension().is_some_and(|extension| extension == "toml") {
            paths.push(path);
        }
    }
    Ok(())
}
