//! Plays every rule case through the HTTP API, as each ruleset's crate plays its own in process.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::process::ExitCode;
use std::sync::Arc;

use serde_json::{Value, json};
use umpire_cases::{Answer, Referee, Running};
use umpire_tests::{Client, Reply, Server, Table};

fn main() -> ExitCode {
    let server = Arc::new(Server::start());
    let folders: Vec<_> = std::iter::once("game").chain(umpire_domain::rulesets()).collect();
    let code = umpire_cases::play(&folders, Service(server.clone()));
    let log = server.log();
    log.lines().filter(|line| !line.contains(r#""level":"INFO""#)).for_each(|line| eprintln!("{line}"));
    code
}

fn answer(reply: &Reply) -> Answer {
    if reply.status < 300 { Ok(reply.json()) } else { Err(reply.json()) }
}

struct Service(Arc<Server>);

impl Referee for Service {
    fn start(&self, shelf: &'static str, request: &Value) -> Result<Box<dyn Running>, Value> {
        let client = Client::new(&self.0.base);
        let created = answer(&client.post(&format!("/v1/{shelf}"), request))?;
        Ok(Box::new(Served { table: Table::claim_on(shelf, &client, &created), known: RefCell::default() }))
    }

    fn odds(&self, query: &Value) -> Answer {
        answer(&self.0.post("/v1/odds", query))
    }
}

struct Served {
    table: Table,
    /// The prompts that are known to stand, by seat, since they are the dearest replies. A campaign keeps none: it
    /// also changes when one of its battles does.
    known: RefCell<BTreeMap<String, Value>>,
}

impl Served {
    fn remember(&self, seat: &str, prompt: Value) {
        if self.table.shelf == "games" {
            self.known.borrow_mut().insert(seat.to_owned(), prompt);
        }
    }

    /// One part of a seat's prompt.
    fn prompt(&self, seat: &str, pointer: &str) -> Value {
        let part = |prompt: &Value| prompt.pointer(pointer).cloned().unwrap_or_default();
        let known = self.known.borrow().get(seat).map(part);
        known.unwrap_or_else(|| {
            let prompt = self.table.get(seat, "/prompt").ok();
            let found = part(&prompt);
            self.remember(seat, prompt);
            found
        })
    }
}

impl Running for Served {
    fn has_seat(&self, seat: &str) -> bool {
        self.table.tokens.contains_key(seat)
    }

    fn summary(&self) -> Value {
        self.table.summary()
    }

    fn decision(&self, seat: &str) -> Value {
        self.prompt(seat, "/decision")
    }

    /// If possible, one whose prompt is known.
    fn next_seat(&self) -> Option<String> {
        let known = self.known.borrow();
        let told = known
            .values()
            .next()
            .map(|prompt| serde_json::from_value(prompt["waiting_for"].clone()).unwrap());
        told.unwrap_or_else(|| self.table.waiting_for())
            .into_iter()
            .min_by_key(|seat| !known.contains_key(seat))
    }

    fn default_order(&self, seat: &str) -> Value {
        self.prompt(seat, "/decision/choices/0/command")
    }

    fn roll(&self, seat: &str) -> Value {
        self.prompt(seat, "/decision/roll")
    }

    fn command(&self, seat: &str, command: &Value) -> Answer {
        let mut accepted = answer(&self.table.command(seat, command))?;
        self.known.take();
        self.remember(seat, accepted["prompt"].take());
        Ok(accepted)
    }

    fn preview(&self, seat: &str, command: &Value) -> Answer {
        answer(&self.table.post(seat, "/preview", &json!({ "command": command })))
    }

    fn fork(&self, seq: u64) -> Answer {
        answer(&self.table.post("host", "/forks", &json!({ "seq": seq })))
    }

    fn state(&self, viewer: &str) -> Value {
        self.table.get(viewer, "/state").ok()["state"].take()
    }

    fn log(&self, viewer: &str) -> Vec<Value> {
        self.table.log(viewer)
    }

    fn battle(&self, number: u32) -> Box<dyn Running> {
        Box::new(Self { table: self.table.battle(number.into()), known: RefCell::default() })
    }
}
