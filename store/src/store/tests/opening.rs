//! Which folders open, and what is said of those that do not.

use std::fs;

use super::*;

/// A folder holding these files, each with a few bytes of nonsense.
fn folder_with(files: &[&str]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for file in files {
        let path = folder.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "half written").unwrap();
    }
    folder
}

#[track_caller]
fn assert_refused(folder: &TempDir, cause: &str) {
    let line = Store::open(folder.path()).unwrap_err().to_string();
    assert_eq!(line, format!("cannot open the data folder {}: {cause}", folder.path().display()));
}

#[test]
fn the_secret_is_the_stores_own_and_outlives_every_reopening() {
    let (folder, store) = new_store();
    let secret = *store.secret();
    assert_ne!(new_store().1.secret(), &secret);
    drop(store);
    let mut head = Head::EMPTY;
    for _ in 0..10 {
        let store = Store::open(folder.path()).unwrap();
        assert_eq!(store.secret(), &secret);
        head = write(&store, "game", head, &["again"]);
    }
}

#[test]
#[cfg(unix)]
fn a_folder_is_private_whoever_made_it() {
    use std::os::unix::fs::PermissionsExt;

    let parent = TempDir::new().unwrap();
    fs::create_dir(parent.path().join("empty")).unwrap();
    drop(Store::open(&parent.path().join("copied")).unwrap());
    fs::set_permissions(parent.path().join("copied"), fs::Permissions::from_mode(0o755)).unwrap();
    for name in ["empty", "missing/twice", "copied"] {
        let path = parent.path().join(name);
        Store::open(&path).unwrap();
        assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, 0o700, "{name}");
    }
}

#[test]
fn a_second_open_is_refused_and_harms_nothing() {
    let (folder, store) = new_store();
    assert_refused(&folder, "another process has it open");
    write(&store, "game", Head::EMPTY, &["one"]);
    assert_eq!(texts(&store, "game"), ["one"]);
}

#[test]
fn a_folder_that_is_not_ours_is_refused_and_left_as_it_was() {
    for file in ["notes.txt", "sled/db", "umpire-format"] {
        let folder = folder_with(&[file]);
        assert_refused(&folder, "it is not empty, and is not an Umpire data folder");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        assert_eq!(fs::read(folder.path().join(file)).unwrap(), b"half written");
    }
}

#[test]
fn another_format_version_is_refused() {
    let (folder, store) = new_store();
    drop(store);
    let marker = folder.path().join("umpire-format");
    assert_eq!(fs::read_to_string(&marker).unwrap(), "umpire-store 1\n");
    fs::write(marker, "umpire-store 2\n").unwrap();
    assert_refused(&folder, "it has format version 2, and this program reads only version 1");
}

#[test]
fn a_store_that_has_lost_its_database_is_not_taken_for_a_new_one() {
    let (folder, store) = new_store();
    drop(store);
    fs::remove_dir_all(folder.path().join("sled")).unwrap();
    assert_refused(&folder, "its database is missing or has been emptied");
    fs::create_dir(folder.path().join("sled")).unwrap();
    fs::write(folder.path().join("sled/db"), "").unwrap();
    assert_refused(&folder, "its database is missing or has been emptied");
}

#[test]
fn a_creation_cut_short_at_any_step_is_started_again() {
    let steps = ["lost+found/orphan", "umpire.lock", "umpire-format.new", "sled/conf", "sled/db"];
    for done in 1..=steps.len() {
        let folder = folder_with(&steps[..done]);
        write(&Store::open(folder.path()).unwrap(), "game", Head::EMPTY, &["one"]);
        assert_eq!(texts(&Store::open(folder.path()).unwrap(), "game"), ["one"]);
    }
}
