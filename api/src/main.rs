//! Umpire.
fn main() {}
