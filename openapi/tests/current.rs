//! The committed contract is the one that the code generates.

use std::{env, fs};

#[test]
fn the_committed_contract_is_current() {
    let (path, generated) =
        (concat!(env!("CARGO_MANIFEST_DIR"), "/openapi.json"), umpire_openapi::generator::generate());
    if env::var_os("WRITE_CONTRACT").is_some() {
        return fs::write(path, format!("{generated:#}\n")).unwrap();
    }
    assert!(generated == umpire_openapi::contract(), "run `WRITE_CONTRACT=1 cargo contract`");
}
