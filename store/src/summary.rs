//! A stream's summary: the one value that is overwritten, and the one that makes a commit count.
//!
//! It is stored as checksum, position, seq, hash and label. Head and label share a value so that no crash
//! can part them.

use crate::{Hash, Head};

#[derive(Clone, Debug)]
pub(crate) struct Summary {
    /// The stream's place in order of creation, which is also its id in the keys of its commits.
    pub(crate) position: u64,
    pub(crate) head: Head,
    pub(crate) label: Vec<u8>,
}

impl Summary {
    pub(crate) fn encode(&self, stream: &str) -> Vec<u8> {
        let Self { position, head, label } = self;
        let fields = [&position.to_be_bytes()[..], &head.seq.to_be_bytes(), &head.hash.0, label].concat();
        [&Hash::of(stream.as_bytes(), &fields).0[..], &fields].concat()
    }

    /// `None` if the bytes are damaged, or are another stream's.
    pub(crate) fn decode(stream: &str, bytes: &[u8]) -> Option<Self> {
        let (checksum, fields) = bytes.split_first_chunk()?;
        let (position, rest) = fields.split_first_chunk()?;
        let (seq, rest) = rest.split_first_chunk()?;
        let (hash, label) = rest.split_first_chunk()?;
        (Hash(*checksum) == Hash::of(stream.as_bytes(), fields)).then(|| Self {
            position: u64::from_be_bytes(*position),
            head: Head { seq: u64::from_be_bytes(*seq), hash: Hash(*hash) },
            label: label.to_vec(),
        })
    }
}
