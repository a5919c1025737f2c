//! Umpire.
