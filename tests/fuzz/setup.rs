//! No setup makes the checker panic, and one that passes it can be played.
#![no_main]

mod edits;

use std::sync::LazyLock;

use chrono::DateTime;
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use serde_json::{Value, json};
use umpire_domain::{Creation, DiceKeys, Game, Input, Scenario, Source, Viewer, designs, read};

const COMMANDS: usize = 8;

static KEYS: LazyLock<DiceKeys> = LazyLock::new(|| DiceKeys::from_seed([1; 32]));
/// Each shipped setup, with the designs that it names made its own so that they are edited too.
static SETUPS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let with_designs = |scenario: &Scenario| {
        let mut setup = json!(scenario.setup);
        let text = setup.to_string();
        let used: Vec<_> =
            designs().iter().filter(|it| text.contains(&format!(r#""design":"{}""#, it.id()))).collect();
        if !used.is_empty() && setup.get("designs").is_none() {
            setup["designs"] = json!(used);
        }
        setup
    };
    umpire_domain::scenarios().iter().chain(umpire_domain::sample_campaigns()).map(with_designs).collect()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = try_setup(&mut Unstructured::new(bytes));
});

fn try_setup(bytes: &mut Unstructured<'_>) -> Result<()> {
    let mut setup = bytes.choose(&SETUPS)?.clone();
    edits::edit(&mut setup, bytes.choose(&SETUPS)?, bytes)?;
    if std::env::var_os("SHOW_INPUT").is_some() {
        println!("{setup}");
    }
    let (draft, at) = (read(&setup).unwrap(), DateTime::UNIX_EPOCH);
    let Ok(opening) = Creation::default().begin(Source::Setup(&draft), &[].into(), &KEYS, at) else {
        return Ok(());
    };

    let mut game = Game::replay(opening).unwrap();
    for seat in game.now().waiting_for() {
        game.extend(game.decide(Input::Claim { seat, name: None, entropy: None }, &KEYS, at).unwrap());
    }
    for _ in 0..COMMANDS {
        let Some(&seat) = game.now().waiting_for().first() else { break };
        let choices = game.now().prompt(Some(seat)).decision.unwrap().choices;
        let command = bytes.choose(&choices)?.command.clone();
        game.extend(game.decide(Input::Command { seat, command }, &KEYS, at).unwrap());
    }
    game.now().view(Viewer::Omniscient);
    Ok(())
}
