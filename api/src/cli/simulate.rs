//! `umpire simulate`: bots play whole games in memory, through the same prompts that players get.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use chrono::DateTime;
use indicatif::{ProgressBar, ProgressStyle};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde::Serialize;
use umpire_domain::{
    Creation, DiceKeys, Game, Input, Rejection, SetupDraft, SideId, Source, Status, read, scenarios, unknown,
};

use super::Failure;

/// A game that needs more commands than this counts as unfinished.
const MOST_COMMANDS: u64 = 200_000;

#[derive(clap::Args)]
pub(super) struct Settings {
    /// The id of a scenario, or `all`
    #[arg(long, default_value = "all", value_name = "ID")]
    scenario: String,
    /// Play the setup in this JSON file instead, written as for `POST /v1/games`
    #[arg(long, value_name = "FILE", conflicts_with = "scenario")]
    setup: Option<PathBuf>,
    /// How many games of each scenario
    #[arg(long, default_value_t = 10, value_name = "N")]
    games: u32,
    /// The same seed plays the same games
    #[arg(long, default_value_t = 1, value_name = "S")]
    seed: u64,
    /// Print JSON, which also counts the citations of each rule
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Totals {
    games: u64,
    finished: u64,
    commands: u64,
    events: u64,
    seconds: f64,
    rules: BTreeMap<String, u64>,
    scenarios: BTreeMap<String, Results>,
}

#[derive(Default, Serialize)]
struct Results {
    wins: BTreeMap<SideId, u64>,
    draws: u64,
    commands: u64,
    most_commands: u64,
    turns: u64,
}

pub(super) fn run(settings: &Settings, out: &mut impl Write) -> Result<(), Failure> {
    let own = settings.setup.as_deref().map(load).transpose()?;
    let chosen = match &own {
        Some(setup) => vec![("setup", Source::Setup(setup))],
        None => shipped(&settings.scenario)?,
    };
    let style = ProgressStyle::with_template("{msg:24} {wide_bar} {pos}/{len} games, {eta} left")?;
    let progress = ProgressBar::new(chosen.len() as u64 * u64::from(settings.games)).with_style(style);

    let (mut totals, start) = (Totals::default(), Instant::now());
    for (name, source) in chosen {
        progress.set_message(name);
        for seed in (0..settings.games).map(|nth| settings.seed.wrapping_add(nth.into())) {
            let failed = |failure| format!("{name} with seed {seed}: {failure}");
            let (game, commands) = play(source, seed).map_err(failed)?;
            totals.add(name, &game, commands, settings.json);
            progress.inc(1);
        }
    }
    progress.finish_and_clear();
    totals.seconds = start.elapsed().as_secs_f64();

    if settings.json {
        writeln!(out, "{}", serde_json::to_string(&totals)?)?
    } else {
        totals.print(settings.games, out)?
    }
    match totals.games - totals.finished {
        0 => Ok(()),
        unfinished => Err(format!("{unfinished} games did not finish in {MOST_COMMANDS} commands").into()),
    }
}

fn shipped(wanted: &str) -> Result<Vec<(&'static str, Source<'static>)>, Failure> {
    let ids = || scenarios().iter().map(|scenario| scenario.id.as_str());
    let chosen: Vec<_> =
        ids().filter(|&id| wanted == "all" || id == wanted).map(|id| (id, Source::Scenario(id))).collect();
    if chosen.is_empty() { Err(unknown("scenario", wanted, ids()).into()) } else { Ok(chosen) }
}

fn load(path: &Path) -> Result<SetupDraft, Failure> {
    let load = || -> Result<_, Failure> { Ok(read(&serde_json::from_slice(&fs::read(path)?)?)?) };
    load().map_err(|failure| format!("{}: {failure}", path.display()).into())
}

/// Names every flaw of a setup.
fn explain(rejection: Rejection) -> Failure {
    let Rejection::Flawed(flaws) = rejection else { return rejection.into() };
    let flaws: Vec<_> = flaws.iter().map(|flaw| format!("{}: {}", flaw.field, flaw.detail)).collect();
    flaws.join("; ").into()
}

fn play(source: Source<'_>, seed: u64) -> Result<(Game, u64), Failure> {
    let mut random = StdRng::seed_from_u64(seed);
    let (keys, at) = (DiceKeys::from_seed(random.random()), DateTime::UNIX_EPOCH);
    let opening = Creation::default().begin(source, &BTreeMap::new(), &keys, at).map_err(explain)?;
    let mut game = Game::replay(opening)?;
    for seat in game.now().waiting_for() {
        game.extend(game.decide(Input::Claim { seat, name: None, entropy: None }, &keys, at)?);
    }
    let mut commands = 0;
    while game.now().status() == Status::Running && commands < MOST_COMMANDS {
        let seat = *game.now().waiting_for().first().ok_or("the game is waiting for nobody")?;
        let decision = game.now().prompt(Some(seat)).decision.ok_or("the seat waited for has no decision")?;
        let answers: Vec<_> = decision.choices.iter().filter(|choice| !choice.is_plan()).collect();
        let command = answers.choose(&mut random).ok_or("the decision has no choices")?.command.clone();
        game.extend(game.decide(Input::Command { seat, command }, &keys, at)?);
        commands += 1;
    }
    Ok((game, commands))
}

impl Totals {
    fn add(&mut self, name: &str, game: &Game, commands: u64, count_rules: bool) {
        self.games += 1;
        self.commands += commands;
        self.events += game.now().seq();
        if count_rules {
            game.bodies().iter().for_each(|body| body.count_citations(&mut self.rules));
        }
        let results = self.scenarios.entry(name.to_owned()).or_default();
        results.commands += commands;
        results.most_commands = results.most_commands.max(commands);
        results.turns += u64::from(game.now().turn());
        if let Some(outcome) = game.now().result() {
            self.finished += 1;
            *outcome.winner().map_or(&mut results.draws, |side| results.wins.entry(side).or_default()) += 1;
        }
    }

    fn print(&self, games_each: u32, out: &mut impl Write) -> Result<(), Failure> {
        writeln!(out, "{:28} {:>10} {:>14}  wins", "scenario", "mean turns", "mean commands")?;
        for (scenario, results) in &self.scenarios {
            let mean = |total: u64| total as f64 / f64::from(games_each);
            let wins: String = results.wins.iter().map(|(side, wins)| format!("{side} {wins}, ")).collect();
            let (turns, commands, draws) = (mean(results.turns), mean(results.commands), results.draws);
            writeln!(out, "{scenario:28} {turns:>10.1} {commands:>14.0}  {wins}drawn {draws}")?;
        }
        let Self { games, finished, commands, events, seconds, .. } = self;
        Ok(writeln!(
            out,
            "\n{finished} of {games} games finished: {commands} commands and {events} events in {seconds:.1} s"
        )?)
    }
}
