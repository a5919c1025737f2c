//! Torn and damaged streams, made by editing the database of a closed store.

use super::*;
use crate::commit::Record;
use crate::database::{Database, MAX_VALUE};
use crate::{ReadError, WriteError, keys};

fn reopen_after(folder: &TempDir, store: Store, edit: impl FnOnce(&sled::Db)) -> Store {
    drop(store);
    let database = Database::open(&folder.path().join("sled")).unwrap();
    edit(&database.db);
    database.sync().unwrap();
    drop(database);
    Store::open(folder.path()).unwrap()
}

/// Inserts what a crash would leave of a five-part commit: its first `parts` parts.
fn tear(db: &sled::Db, position: u64, head: Head, parts: u32) {
    let record = Record::encode(&commit(head, &[&"t".repeat(4 * MAX_VALUE)])).unwrap();
    for (number, part) in (0..parts).zip(record.bytes.chunks(MAX_VALUE)) {
        db.insert(keys::part(position, head.seq + 1, number), part).unwrap();
    }
}

/// Changes the first letter of `text` where it occurs in a value.
fn scribble(db: &sled::Db, key: &[u8], text: &str) {
    let mut value = db.get(key).unwrap().unwrap().to_vec();
    let start = value.windows(text.len()).position(|window| window == text.as_bytes()).unwrap();
    value[start] = b'X';
    db.insert(key, value).unwrap();
}

#[test]
fn a_torn_commit_is_never_read_nor_mixed_with_its_successor() {
    for parts in [1, 4, 5] {
        let (folder, store) = new_store();
        let head = write(&store, "game", Head::EMPTY, &["one"]);
        let store = reopen_after(&folder, store, |db| tear(db, 1, head, parts));
        assert_eq!(texts(&store, "game"), ["one"]);
        assert_eq!(labels(&store), ["game=one"]);

        let shorter = "s".repeat(MAX_VALUE);
        let head = write(&store, "game", head, &[&shorter]);
        write(&store, "game", head, &["three"]);
        assert!(texts(&store, "game") == ["one", &shorter, "three"]);
    }
}

#[test]
fn a_stream_whose_first_commit_was_torn_does_not_exist() {
    let (folder, store) = new_store();
    let store = reopen_after(&folder, store, |db| {
        db.insert(keys::position(1), "game").unwrap();
        tear(db, 1, Head::EMPTY, 3);
    });
    assert!(texts(&store, "game").is_empty());
    assert!(labels(&store).is_empty());

    write(&store, "game", Head::EMPTY, &["one"]);
    assert_eq!(texts(&store, "game"), ["one"]);
    assert_eq!((labels(&store), store.count()), (vec!["game=one".to_owned()], 1));
}

#[test]
fn damage_is_reported_with_its_seq_and_spares_other_streams() {
    type Edit = fn(&sled::Db);
    let cases: [(u64, &str, Edit); 5] = [
        (3, "hash", |db| scribble(db, &keys::part(1, 2, 0), "three")),
        (2, "attachment", |db| scribble(db, &keys::part(1, 2, 0), "attached")),
        (2, "missing", |db| drop(db.remove(keys::part(1, 2, 0)))),
        (4, "missing", |db| drop(db.remove(keys::part(1, 4, 1)))),
        (1, "summary", |db| scribble(db, &keys::summary("game"), "long")),
    ];
    for (expected_seq, word, edit) in cases {
        let (folder, store) = new_store();
        let head = write(&store, "game", Head::EMPTY, &["one"]);
        let head = write(&store, "game", head, &["two", "three"]);
        write(&store, "game", head, &[&"long".repeat(MAX_VALUE)]);
        let other = write(&store, "other", Head::EMPTY, &["fine"]);
        let store = reopen_after(&folder, store, edit);

        let Err(ReadError::Damaged { stream, seq, cause }) = store.commits("game") else { panic!("{word}") };
        assert_eq!((stream.as_str(), seq), ("game", expected_seq), "{cause}");
        assert!(cause.contains(word), "{cause}");
        write(&store, "other", other, &["still"]);
        assert_eq!(texts(&store, "other"), ["fine", "still"]);

        let mut backup = Vec::new();
        store.backup(&mut backup).unwrap();
        let inventory = crate::check_backup(&backup[..]).unwrap();
        assert_eq!((inventory.streams, inventory.entries, inventory.damaged[0].0.as_str()), (1, 2, "game"));
    }
}

/// A closed store in which `text` is in the first of two large streams, with a small one after them.
fn store_to_rot(text: &str) -> TempDir {
    let (folder, store) = new_store();
    for (stream, first) in [("game", text), ("next", "fine")] {
        let head = write(&store, stream, Head::EMPTY, &[&format!("{:30}{first}", "")]);
        (0..40).fold(head, |head, _| write(&store, stream, head, &["more"]));
    }
    write(&store, "other", Head::EMPTY, &["fine"]);
    folder
}

/// Changes a byte on the disk, beneath sled, wherever `text` is.
fn rot(folder: &TempDir, text: &str) {
    let path = folder.path().join("sled/db");
    let mut bytes = std::fs::read(&path).unwrap();
    let is_there = |&start: &usize| bytes[start..].starts_with(text.as_bytes());
    let places: Vec<usize> = (0..bytes.len()).filter(is_there).collect();
    assert!(!places.is_empty());
    places.into_iter().for_each(|place| bytes[place] ^= 1);
    std::fs::write(path, bytes).unwrap();
}

#[test]
fn a_bad_byte_written_since_the_last_opening_is_not_taken_for_a_crash() {
    let folder = store_to_rot("easy to find");
    rot(&folder, "easy to find");
    for _ in 0..2 {
        let refusal = Store::open(folder.path()).unwrap_err().to_string();
        assert!(refusal.contains("has lost the last 83 of its writes"), "{refusal}");
    }
    std::fs::remove_file(folder.path().join("umpire-tally")).unwrap();
    assert_eq!(Store::open(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_bad_byte_in_the_last_segment_is_named() {
    let folder = store_to_rot("easy to find");
    drop(Store::open(folder.path()).unwrap());
    rot(&folder, "easy to find");
    assert!(Store::open(folder.path()).unwrap_err().to_string().contains("its database is corrupt"));
}

#[test]
fn an_older_bad_byte_damages_only_the_streams_on_its_page() {
    // sled reads its last segments at every opening, so those are filled with something else. It moves pages
    // when it likes, and now and then moves this one there too.
    let attempt = |_| {
        let folder = store_to_rot("easy to find");
        let filler = Commit { attachment: vec![0; 150 * MAX_VALUE], ..commit(Head::EMPTY, &["filler"]) };
        block_on(Store::open(folder.path()).unwrap().append("filler", filler, Vec::new())).unwrap();
        drop(Store::open(folder.path()).unwrap());
        rot(&folder, "easy to find");
        Some((Store::open(folder.path()).ok()?, folder))
    };
    let (store, _folder) = (0..30).find_map(attempt).unwrap();
    assert!(matches!(store.commits("game"), Err(ReadError::Damaged { seq: 1, .. })));
    assert_eq!((texts(&store, "next").len(), store.list(None).count()), (41, 4));
}

#[test]
fn a_last_commit_swapped_for_another_sound_one_is_damage() {
    let (folder, store) = new_store();
    let head = write(&store, "game", Head::EMPTY, &["one"]);
    write(&store, "game", head, &["two"]);
    let store = reopen_after(&folder, store, |db| tear(db, 1, head, 5));
    assert!(matches!(store.commits("game"), Err(ReadError::Damaged { seq: 2, .. })));
}

#[test]
fn a_damaged_summary_stops_neither_the_list_nor_the_writer() {
    let (folder, store) = new_store();
    write(&store, "older", Head::EMPTY, &["fine"]);
    let head = write(&store, "game", Head::EMPTY, &["label"]);
    let store = reopen_after(&folder, store, |db| scribble(db, &keys::summary("game"), "label"));

    assert_eq!(store.list(None).map(|listing| listing.is_ok()).collect::<Vec<_>>(), [false, true]);
    let result = block_on(store.append("game", commit(head, &["two"]), Vec::new()));
    assert!(matches!(result, Err(WriteError::Unavailable(_))));
    assert_eq!(store.failure(), None);
}

#[test]
fn no_changed_or_missing_byte_of_a_record_goes_unnoticed() {
    let bytes = Record::encode(&commit(Head::EMPTY, &["one", "two"])).unwrap().bytes;
    let is_sound = |bytes: &[u8]| crate::commit::decode(bytes, Head::EMPTY).is_ok();
    assert!(is_sound(&bytes));
    for index in 0..bytes.len() {
        assert!(!is_sound(&bytes[..index]), "cut at {index}");
        for bit in 0..8 {
            let mut changed = bytes.clone();
            changed[index] ^= 1 << bit;
            assert!(!is_sound(&changed), "bit {bit} of byte {index}");
        }
    }
}
