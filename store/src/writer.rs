//! The one thread that writes.
//!
//! A sync costs far more than an insert, so the writer takes every waiting commit as a group and syncs once
//! for all of them. Being alone, it can also compare a commit with its stream's head without a race.

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, OnceLock, mpsc};
use std::thread::{self, JoinHandle};

use futures_channel::oneshot;

use crate::commit::Record;
use crate::streams::Streams;
use crate::{Head, WriteError};

/// Bounds how long the first commit of a group waits for the rest.
const MAX_GROUP: usize = 1024;

pub(crate) type WriteResult = Result<(), WriteError>;

pub(crate) enum Change {
    Append { record: Record, label: Vec<u8> },
    Remove,
}

/// A stream's name, and what is to be done to it.
type Write = (String, Change);
type Request = (Write, oneshot::Sender<WriteResult>);

/// A handle to the thread. Dropping it waits for the queued commits.
pub(crate) struct Writer {
    running: Option<(mpsc::Sender<Request>, JoinHandle<()>)>,
    failure: Arc<OnceLock<String>>,
}

impl Writer {
    /// Starts the thread. `sync` must put every insert so far on disk.
    pub(crate) fn start(
        streams: Arc<Streams>,
        sync: impl FnMut() -> sled::Result<()> + Send + 'static,
    ) -> io::Result<Self> {
        let (queue, requests) = mpsc::channel();
        let failure = Arc::default();
        let worker = Worker { streams, sync, failure: Arc::clone(&failure) };
        let thread =
            thread::Builder::new().name("store-writer".to_owned()).spawn(move || worker.run(&requests))?;
        Ok(Self { running: Some((queue, thread)), failure })
    }

    pub(crate) fn enqueue(&self, write: Write) -> oneshot::Receiver<WriteResult> {
        let (reply, result) = oneshot::channel();
        if let Some((queue, _)) = &self.running {
            // If the thread is gone the reply is dropped here, which the receiver reports.
            let _ = queue.send((write, reply));
        }
        result
    }

    pub(crate) fn failure(&self) -> Option<String> {
        self.failure.get().cloned()
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if let Some((queue, thread)) = self.running.take() {
            drop(queue);
            let _ = thread.join();
        }
    }
}

struct Worker<S> {
    streams: Arc<Streams>,
    sync: S,
    failure: Arc<OnceLock<String>>,
}

impl<S: FnMut() -> sled::Result<()>> Worker<S> {
    fn run(mut self, requests: &mpsc::Receiver<Request>) {
        while let Ok(first) = requests.recv() {
            let (group, replies): (Vec<_>, Vec<_>) =
                std::iter::once(first).chain(requests.try_iter()).take(MAX_GROUP).unzip();
            // A conflict waits for the sync too, so that whoever lost can read the commit that won.
            let results = self
                .write_unless_failed(group)
                .unwrap_or_else(|cause| vec![Err(WriteError::Unavailable(cause)); replies.len()]);
            for (reply, result) in replies.into_iter().zip(results) {
                // The caller may have stopped waiting. The commit stands all the same.
                let _ = reply.send(result);
            }
        }
    }

    /// The first failure is final. After it, what sled shows and what the disk holds may differ, and a sync
    /// that is tried again can report success for data that the kernel has already thrown away.
    fn write_unless_failed(&mut self, group: Vec<Write>) -> Result<Vec<WriteResult>, String> {
        if let Some(cause) = self.failure.get() {
            return Err(cause.clone());
        }
        let cause = match panic::catch_unwind(AssertUnwindSafe(|| self.write(group))) {
            Ok(Ok(results)) => return Ok(results),
            Ok(Err(error)) => error.to_string(),
            Err(_) => "the database panicked".to_owned(),
        };
        Err(self.failure.get_or_init(|| cause).clone())
    }

    fn write(&mut self, group: Vec<Write>) -> sled::Result<Vec<WriteResult>> {
        let (mut results, mut removed) = (Vec::new(), Vec::new());
        for (stream, change) in group {
            let result = match change {
                _ if removed.contains(&stream) || self.streams.is_removed(&stream) => {
                    Ok(Err(WriteError::Removed))
                }
                Change::Append { record, label } => self.append(&stream, &record, label),
                Change::Remove => self.streams.remove(&stream).map(|()| removed.push(stream)).map(Ok),
            };
            results.push(match result {
                // One page cannot be read, but no write has failed, so the other streams can go on. sled may have
                // met it while tidying up after the insert, and then the commit is stored all the same.
                Err(error @ sled::Error::Corruption { .. }) => {
                    Err(WriteError::Unavailable(error.to_string()))
                }
                result => result?,
            });
        }
        if results.iter().any(Result::is_ok) {
            (self.sync)()?;
            self.streams.publish(removed);
        }
        Ok(results)
    }

    /// The outer error stops the store; the inner one refuses only this commit.
    fn append(&self, stream: &str, record: &Record, label: Vec<u8>) -> sled::Result<WriteResult> {
        let previous = match self.streams.latest(stream) {
            Ok(previous) => previous,
            Err(fault) => return Ok(Err(WriteError::Unavailable(fault.in_stream(stream).to_string()))),
        };
        if !record.continues(previous.as_ref().map_or(Head::EMPTY, |summary| summary.head)) {
            return Ok(Err(WriteError::Conflict));
        }
        self.streams.insert(stream, previous, record, label).map(Ok)
    }
}
