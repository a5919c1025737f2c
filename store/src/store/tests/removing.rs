//! Streams that are taken out of the store.

use super::*;
use crate::WriteError;

#[test]
fn a_removed_stream_is_gone_for_good_and_its_name_with_it() {
    let (folder, store) = new_store();
    write(&store, "kept", Head::EMPTY, &["one"]);
    let head = write(&store, "gone", Head::EMPTY, &["one"]);
    assert_eq!(store.count(), 2);
    let (removal, late) = (store.remove("gone"), store.append("gone", commit(head, &["two"]), Vec::new()));
    assert_eq!((block_on(removal), block_on(late)), (Ok(()), Err(WriteError::Removed)));

    let check = |store: Store| {
        assert_eq!((labels(&store), store.count()), (vec!["kept=one".to_owned()], 1));
        assert!(texts(&store, "gone").is_empty() && !store.contains("gone") && store.contains("kept"));
        let again = store.append("gone", commit(Head::EMPTY, &["anew"]), Vec::new());
        assert_eq!(block_on(again), Err(WriteError::Removed));
        assert_eq!(block_on(store.remove("gone")), Err(WriteError::Removed));
    };
    check(store);
    check(Store::open(folder.path()).unwrap());
}
