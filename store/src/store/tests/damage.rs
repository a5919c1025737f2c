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
    assert_eq!(labels(&store), ["game=one"]);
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
    }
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
    let outcome = block_on(store.append("game", commit(head, &["two"]), Vec::new()));
    assert!(matches!(outcome, Err(WriteError::Unavailable(_))));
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
