//! What the black-box tests share: the real binary, an HTTP client, and games played through them.

mod client;
mod server;
mod table;

pub use client::{Client, Reply};
pub use server::{Server, umpire};
pub use table::{Table, answers};
pub use umpire_cases::{mismatch, root};
