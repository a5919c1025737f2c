//! The service as its users meet it: the real binary, over HTTP, on a real store.

mod campaigns;
mod contract;
mod disputes;
mod distance;
mod docs;
mod durability;
mod exports;
mod forgery;
mod games;
mod idempotency;
mod pictures;
mod plans;
mod problems;
mod record;
mod reference;
mod secrecy;

use std::io::Write;
use std::process::Output;

use rand::SeedableRng;
use rand::rngs::StdRng;
use serde_json::{Value, json};
use umpire_tests::{Client, Table};

fn seeded(seed: u64) -> StdRng {
    StdRng::seed_from_u64(seed)
}

/// A game between the seats `raiders` and `defenders`, at its first decision, which is sealed and asks both.
fn boarding(client: &Client) -> Table {
    Table::start(client, &json!({ "scenario": "boarding" }))
}

/// A whole game, played at random.
fn finished(client: &Client) -> Table {
    let table = Table::start(client, &json!({ "scenario": "crossroads" }));
    table.play_to_the_end(&mut seeded(1));
    table
}

/// The command of one of a seat's choices.
fn choice(table: &Table, seat: &str, index: usize) -> Value {
    table.decision(seat)["choices"][index]["command"].take()
}

fn lines_of(export: &str) -> Vec<Value> {
    export.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn file_of(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn saved(contents: impl AsRef<[u8]>) -> tempfile::NamedTempFile {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(contents.as_ref()).unwrap();
    file
}

/// What a run of the binary printed.
struct Ran {
    code: Option<i32>,
    out: String,
    err: String,
}

impl From<Output> for Ran {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        Self {
            code: status.code(),
            out: String::from_utf8(stdout).unwrap(),
            err: String::from_utf8(stderr).unwrap(),
        }
    }
}

/// Runs `umpire ARGUMENTS FILE` on a file with these contents.
fn offline(arguments: &[&str], contents: impl AsRef<[u8]>) -> Ran {
    umpire_tests::umpire().args(arguments).arg(saved(contents).path()).output().unwrap().into()
}

fn verdicts(audit: &Value) -> [&str; 3] {
    ["chain", "dice", "rules"].map(|check| audit[check]["verdict"].as_str().unwrap())
}
