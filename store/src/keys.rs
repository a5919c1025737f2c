//! Every key in the database. Numbers are big-endian, so that keys sort as the numbers do.
//!
//! | key                                 | value                                              |
//! |-------------------------------------|----------------------------------------------------|
//! | `c`, position, first seq, part      | one part of a [commit](crate::commit)              |
//! | `k`                                 | the store's secret                                 |
//! | `p`, position                       | the name of the stream created at that position    |
//! | `s`, name                           | the stream's [summary](crate::summary)             |
//! | `x`, name                           | nothing: the stream has been removed               |
//!
//! The [count of syncs](crate::sync_count) has a tree to itself, so that rewriting it never rewrites a large page.
//!
//! A commit has one key, unless it is too large for one part. A key for each entry would be about four
//! times slower under load, and would need sled's batches, which take a process-wide lock.

use std::ops::Range;

pub(crate) const SECRET: &[u8] = b"k";
pub(crate) const SUMMARY: &[u8] = b"s";
pub(crate) const REMOVED: &[u8] = b"x";

pub(crate) fn part(position: u64, first_seq: u64, part: u32) -> Vec<u8> {
    [b"c".as_slice(), &position.to_be_bytes(), &first_seq.to_be_bytes(), &part.to_be_bytes()].concat()
}

pub(crate) fn position(position: u64) -> Vec<u8> {
    [b"p".as_slice(), &position.to_be_bytes()].concat()
}

pub(crate) fn positions(before: Option<u64>) -> Range<Vec<u8>> {
    position(0)..position(before.unwrap_or(u64::MAX))
}

pub(crate) fn position_in(key: &[u8]) -> Option<u64> {
    Some(u64::from_be_bytes(key.strip_prefix(b"p")?.try_into().ok()?))
}

pub(crate) fn removed(stream: &str) -> Vec<u8> {
    [REMOVED, stream.as_bytes()].concat()
}

pub(crate) fn summary(stream: &str) -> Vec<u8> {
    [SUMMARY, stream.as_bytes()].concat()
}
