//! The one test in this package. It has `cargo test` build the binary beside everything else, ready for `tests/`.

use std::process::Command;

#[test]
fn the_contract_is_printed_as_it_is_committed() {
    let printed = Command::new(env!("CARGO_BIN_EXE_umpire")).arg("openapi").output().unwrap();
    let committed = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../openapi/openapi.json")).unwrap();
    assert!(printed.status.success() && printed.stdout == committed);
}
