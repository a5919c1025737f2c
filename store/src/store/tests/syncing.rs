//! What callers see while a sync is under way, and after one fails.

use std::io;
use std::pin::{Pin, pin};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::task::{Context, Waker};

use super::*;
use crate::WriteError;

/// A store whose every sync waits to be told how it ends.
struct Gated {
    // Dropped before the store, so that a failed assertion does not leave the writer waiting.
    sync_results: Sender<io::Result<()>>,
    arrivals: Receiver<()>,
    store: Store,
    folder: TempDir,
}

impl Gated {
    /// Starts with one stream, `game`, holding one entry, `one`.
    fn new() -> (Self, Head) {
        let (folder, store) = new_store();
        let head = write(&store, "game", Head::EMPTY, &["one"]);
        drop(store);
        let ((arrive, arrivals), (sync_results, sync_result)) = (channel(), channel::<io::Result<()>>());
        let store = Store::open_with(folder.path(), move |database| {
            arrive.send(()).unwrap();
            sync_result.recv().unwrap()?;
            database.sync()
        });
        (Self { sync_results, arrivals, store: store.unwrap(), folder }, head)
    }

    fn await_sync(&self) {
        self.arrivals.recv().unwrap();
    }

    fn end_sync(&self, sync_result: io::Result<()>) {
        self.sync_results.send(sync_result).unwrap();
    }
}

fn is_pending(future: Pin<&mut impl Future>) -> bool {
    future.poll(&mut Context::from_waker(Waker::noop())).is_pending()
}

#[test]
fn nothing_is_acknowledged_or_readable_before_its_sync() {
    let (gated, head) = Gated::new();
    for (stream, head) in [("game", head), ("new", Head::EMPTY)] {
        let visible = || (texts(&gated.store, stream), labels(&gated.store));
        let before = visible();
        let mut result = pin!(gated.store.append(stream, commit(head, &["more"]), b"more".to_vec()));
        gated.await_sync();
        assert!(is_pending(result.as_mut()));
        assert_eq!(visible(), before);

        gated.end_sync(Ok(()));
        assert_eq!(block_on(result), Ok(()));
        assert_eq!(texts(&gated.store, stream).last().unwrap(), "more");
    }
    assert_eq!(labels(&gated.store), ["new=more", "game=more"]);
}

#[test]
fn waiting_commits_share_one_sync_and_are_checked_against_each_other() {
    let (gated, head) = Gated::new();
    drop(gated.store.append("other", commit(Head::EMPTY, &["x"]), b"x".to_vec()));
    gated.await_sync();
    let winner = commit(head, &["two"]);
    let follower = commit(head_of(&winner), &["three"]);
    let group = [winner, commit(head, &["rival"]), follower];
    let results = group.map(|commit| gated.store.append("game", commit, b"later".to_vec()));
    gated.end_sync(Ok(()));

    gated.await_sync();
    assert_eq!(texts(&gated.store, "game"), ["one"]);
    gated.end_sync(Ok(()));
    assert_eq!(results.map(block_on), [Ok(()), Err(WriteError::Conflict), Ok(())]);
    assert_eq!(texts(&gated.store, "game"), ["one", "two", "three"]);
}

#[test]
fn a_failed_sync_stops_writes_and_hides_its_commit_until_reopening() {
    let (gated, head) = Gated::new();
    let failed = gated.store.append("game", commit(head, &["two"]), b"two".to_vec());
    gated.await_sync();
    let queued = gated.store.append("queued", commit(Head::EMPTY, &["x"]), Vec::new());
    gated.end_sync(Err(io::Error::other("disk full")));
    let results = [block_on(failed), block_on(queued)];

    let Gated { store, folder, .. } = gated;
    let cause = store.failure().unwrap();
    assert!(cause.contains("disk full"), "{cause}");
    let unavailable = Err(WriteError::Unavailable(cause));
    assert!(results.iter().all(|result| *result == unavailable));
    assert_eq!(block_on(store.append("later", commit(Head::EMPTY, &["x"]), Vec::new())), unavailable);
    assert_eq!(texts(&store, "game"), ["one"]);
    assert_eq!(labels(&store), ["game=one"]);
    drop(store);

    let store = Store::open(folder.path()).unwrap();
    assert_eq!(store.failure(), None);
    assert_eq!(labels(&store), [format!("game={}", texts(&store, "game").last().unwrap())]);
}

#[test]
fn a_panic_while_writing_is_a_failure_like_any_other() {
    let folder = TempDir::new().unwrap();
    let store = Store::open_with(folder.path(), |_| panic!("a bug in the database")).unwrap();
    let result = block_on(store.append("game", commit(Head::EMPTY, &["x"]), Vec::new()));
    assert_eq!(result, Err(WriteError::Unavailable(store.failure().unwrap())));
    assert!(labels(&store).is_empty());
}
