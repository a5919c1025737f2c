//! Only the supplements themselves, and the registry of types, may know what is inside a supplement.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// With no white space, so that a path is found however it is broken over lines.
fn code(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(str::split_whitespace).collect()
}

#[test]
fn the_core_and_the_base_game_name_no_part_of_a_supplement() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let inside = sources(&root.join("supplements"));
    let modules: Vec<_> = inside
        .iter()
        .flat_map(|path| path.strip_prefix(&root).unwrap().iter())
        .map(|name| name.to_str().unwrap().trim_end_matches(".rs"))
        .collect();

    // A line of the registry gives the name of a subject's variant, and that of its fields.
    let (registry, mut forbidden) =
        (fs::read_to_string(root.join("registry.rs")).unwrap(), vec!["supplements::".to_owned()]);
    let subjects = registry.lines().filter_map(|line| line.trim().split_once(" [")?.0.split_once(": "));
    for (variant, module) in subjects.filter(|(_, module)| modules.contains(module)) {
        forbidden.push(format!("systems.{module}"));
        forbidden.extend(["Action", "Event", "Secret"].map(|kind| format!("{kind}::{variant}(")));
    }
    assert!(forbidden.contains(&"systems.heel_nipper".to_owned()), "the registry was not understood");

    let is_exempt = |path: &PathBuf| {
        ["supplements", "registry.rs", "tests"].iter().any(|it| path.starts_with(root.join(it)))
    };
    for path in sources(&root).iter().filter(|path| !is_exempt(path)) {
        let code = code(path).replace("supplements::ALL;", "");
        let named = forbidden.iter().find(|name| code.contains(*name));
        assert_eq!(named, None, "in {}", path.display());
    }
}
