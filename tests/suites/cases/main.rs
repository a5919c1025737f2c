//! Plays every rule case through the HTTP API. `cases/README.md` gives their format.

mod dice;
mod format;
mod player;

use std::collections::BTreeSet;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};
use umpire_tests::{Client, Server};

fn main() -> ExitCode {
    let server = Server::start();
    let (mut trials, mut exercised) = (Vec::new(), BTreeSet::new());
    for (file, cases) in format::read_all() {
        match cases {
            Err(error) => trials.push(Trial::test(file, || Err(error.into()))),
            Ok(cases) => trials.extend(cases.into_iter().map(|case| {
                exercised.extend(case.rules.clone());
                let client = Client::new(&server.base);
                Trial::test(format!("{file}: {}", case.name), move || Ok(player::play(&client, case)?))
            })),
        }
    }
    for ruleset in std::iter::once("game").chain(umpire_domain::rulesets()) {
        let rules = umpire_domain::rules().iter().filter(|rule| rule.ruleset == ruleset);
        let idle: Vec<_> =
            rules.map(|rule| rule.id.to_string()).filter(|id| !exercised.contains(id)).collect();
        let verdict = if idle.is_empty() { Ok(()) } else { Err(format!("no case for {idle:#?}").into()) };
        trials.push(Trial::test(format!("{ruleset}/catalog: every rule has a case"), || verdict));
    }
    let conclusion = libtest_mimic::run(&Arguments::from_args(), trials);
    server
        .log()
        .lines()
        .filter(|line| !line.contains(r#""level":"INFO""#))
        .for_each(|line| eprintln!("{line}"));
    conclusion.exit_code()
}
