//! Hash-chained streams of JSON entries.

mod chain;
mod hash;

pub use chain::{Entry, Head, canonical, digest};
pub use hash::{Hash, ParseHexError, Salt};
