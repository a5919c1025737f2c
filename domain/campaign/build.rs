//! Turns the catalog's ids into the arms of `rule!`.

fn main() -> umpire_build::Built {
    umpire_build::catalog("campaign")
}
