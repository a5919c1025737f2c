//! Plays the rule cases. `tests/cases/README.md` gives their format.
//!
//! It knows only the kernel, so a ruleset's crate can play its own cases without building the others or the service.

mod dice;
mod format;
mod in_process;
mod pattern;
mod player;

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

pub use format::read_all;
pub use in_process::{Campaigns, InProcess, Local};
use libtest_mimic::{Arguments, Trial};
pub use pattern::mismatch;
use serde_json::Value;

/// The body of a reply, or of a problem, as the HTTP API has it.
pub type Answer = Result<Value, Value>;

/// Where cases are played.
pub trait Referee: Send + Sync + 'static {
    /// Creates a game or a campaign, as its `shelf` says, and claims every seat.
    fn start(&self, shelf: &'static str, request: &Value) -> Result<Box<dyn Running>, Value>;

    fn odds(&self, query: &Value) -> Answer;
}

/// A game or a campaign in play. Each viewer is a seat, `host` or `spectator`.
pub trait Running {
    fn has_seat(&self, seat: &str) -> bool;
    /// Has `seq`, `turn`, `status` and `result`.
    fn summary(&self) -> Value;
    /// What a seat is asked; null if nothing.
    fn decision(&self, seat: &str) -> Value;
    /// A seat that is waited for.
    fn next_seat(&self) -> Option<String>;
    fn default_order(&self, seat: &str) -> Value;
    /// The roll that a seat is asked for; null if none.
    fn roll(&self, seat: &str) -> Value;
    /// The reply has `entries`.
    fn command(&self, seat: &str, command: &Value) -> Answer;
    fn preview(&self, seat: &str, command: &Value) -> Answer;
    fn fork(&self, seq: u64) -> Answer;
    fn state(&self, viewer: &str) -> Value;
    fn log(&self, viewer: &str) -> Vec<Value>;
    /// The game of one of a campaign's battles.
    fn battle(&self, number: u32) -> Box<dyn Running>;
}

/// The root of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// The `main` of a test that plays the cases in these folders.
pub fn play(folders: &[&str], referee: impl Referee) -> ExitCode {
    let (referee, mut trials) = (Arc::new(referee), Vec::new());
    for (file, cases) in folders.iter().flat_map(|folder| read_all(folder)) {
        match cases {
            Err(error) => trials.push(Trial::test(file, || Err(error.into()))),
            Ok(cases) => trials.extend(cases.into_iter().map(|case| {
                let referee = referee.clone();
                Trial::test(format!("{file}: {}", case.name), move || Ok(player::play(&*referee, case)?))
            })),
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// The data of the kernel and of every ruleset, for a test's `library!`. It is read as the test runs, so editing a table
/// builds nothing.
pub fn data() -> &'static [(&'static str, &'static str)] {
    let rulesets = ["ground", "fleet", "battle-rider", "table", "campaign"];
    let owners = [("game", "kernel")].into_iter().chain(rulesets.map(|id| (id, id)));
    let files = owners.flat_map(|(owner, folder)| {
        let files = umpire_build::files(owner, &root().join("domain").join(folder).join("data"));
        files.unwrap_or_else(|error| panic!("{error}"))
    });
    files.map(|(name, json)| (&*name.leak(), &*json.to_string().leak())).collect::<Vec<_>>().leak()
}
