//! The facts about sled's files that durability rests on: all data goes to `db`, the one file we sync.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use super::*;
use crate::database::MAX_VALUE;

/// The contents of every file of sled's but `db`, blobs included.
fn unsynced_files(folder: &TempDir) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries =
        ["sled", "sled/blobs"].into_iter().flat_map(|name| fs::read_dir(folder.path().join(name)).unwrap());
    let paths =
        entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file() && !path.ends_with("db"));
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[test]
#[cfg(unix)] // Elsewhere sled's lock keeps even readers out of the file.
fn an_acknowledged_commit_is_in_the_db_file_and_no_other() {
    let (folder, store) = new_store();
    let before = unsynced_files(&folder);
    let text = "a body that is easy to find";
    write(&store, "game", Head::EMPTY, &[text]);

    let data = fs::read(folder.path().join("sled/db")).unwrap();
    assert!(data.windows(text.len()).any(|window| window == text.as_bytes()));
    assert!(unsynced_files(&folder) == before);
}

#[test]
fn pages_full_of_the_largest_parts_make_no_blob_files() {
    let (folder, store) = new_store();
    let before = unsynced_files(&folder);
    let attachment: Vec<u8> = (0..=250).cycle().take(100 * MAX_VALUE).collect();
    let mut head = Head::EMPTY;
    for _ in 0..2 {
        let commit = Commit { attachment: attachment.clone(), ..commit(head, &["import"]) };
        head = head_of(&commit);
        block_on(store.append("game", commit, vec![0; 48 << 10])).unwrap();
        assert!(unsynced_files(&folder) == before);
    }
    drop(store);

    let commits = Store::open(folder.path()).unwrap().commits("game").unwrap();
    assert!(commits.iter().map(|commit| &commit.attachment).eq([&attachment; 2]));
    assert_eq!(fs::read_dir(folder.path().join("sled/blobs")).unwrap().count(), 0);
}

#[test]
fn a_value_too_large_for_a_page_does_make_a_blob_file() {
    let folder = TempDir::new().unwrap();
    drop(Store::open(folder.path()).unwrap());
    let database = crate::database::Database::open(&folder.path().join("sled")).unwrap();
    database.db.insert("unsplit", vec![1; 33 * MAX_VALUE]).unwrap();
    database.sync().unwrap();
    assert_ne!(fs::read_dir(folder.path().join("sled/blobs")).unwrap().count(), 0);
}
