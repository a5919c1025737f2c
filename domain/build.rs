//! Compiles every ruleset's `data/` into the crate.

fn main() -> umpire_build::Built {
    umpire_build::embed()
}
