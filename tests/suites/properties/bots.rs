//! A game in memory, played at random through the domain's public API.

use std::collections::BTreeMap;

use chrono::DateTime;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde::Serialize;
use serde_json::Value;
use umpire_domain::{
    Body, Choice, Command, Creation, DiceKeys, DiceMode, Game, Input, Refusal, Scenario, SeatId, Source,
    Status, Viewer, read,
};

pub struct Bots {
    pub game: Game,
    pub keys: DiceKeys,
    pub random: StdRng,
    pub seals_plans: bool,
}

pub fn json(value: &impl Serialize) -> Value {
    serde_json::to_value(value).unwrap()
}

impl Bots {
    pub fn start(scenario: &Scenario, seed: u64, dice: DiceMode) -> Self {
        let mut creation = Creation::default();
        creation.dice = dice;
        Self::seat(seed, |keys| {
            creation
                .begin(Source::Scenario(&scenario.id), &BTreeMap::new(), keys, DateTime::UNIX_EPOCH)
                .unwrap()
        })
    }

    /// Claims every seat of the game that `opening` creates.
    pub fn seat(seed: u64, opening: impl FnOnce(&DiceKeys) -> Vec<Body>) -> Self {
        let mut random = StdRng::seed_from_u64(seed);
        let keys = DiceKeys::from_seed(random.random());
        let mut bots = Self { game: Game::replay(opening(&keys)).unwrap(), keys, random, seals_plans: false };
        for seat in bots.game.now().waiting_for() {
            bots.give(Input::Claim { seat, name: None, entropy: Some(seat.to_string()) }).unwrap();
        }
        bots
    }

    /// Another copy of the game, with the same dice to come.
    pub fn twin(&mut self) -> Self {
        let game = Game::replay(self.game.bodies().to_vec()).unwrap();
        Self { game, keys: self.keys.clone(), random: StdRng::from_rng(&mut self.random), ..*self }
    }

    pub fn is_running(&self) -> bool {
        self.game.now().status() == Status::Running
    }

    /// The spectator, each side, and someone who sees everything.
    pub fn viewers(&self) -> Vec<Viewer> {
        let sides = self.game.now().seats().iter().filter_map(|seat| seat.side.map(Viewer::Side));
        let mut viewers: Vec<_> = [Viewer::Spectator, Viewer::Omniscient].into_iter().chain(sides).collect();
        viewers.dedup();
        viewers
    }

    pub fn give(&mut self, input: Input) -> Result<(), Refusal> {
        self.game.extend(self.game.decide(input, &self.keys, DateTime::UNIX_EPOCH)?);
        Ok(())
    }

    pub fn send(&mut self, seat: SeatId, command: &Command) -> Result<(), Refusal> {
        self.give(Input::Command { seat, command: command.clone() })
    }

    pub fn send_json(&mut self, seat: SeatId, command: &Value) {
        self.send(seat, &read(command).unwrap()).unwrap();
    }

    /// A seat that is waited for, and its choices other than plans.
    pub fn asked(&mut self) -> (SeatId, Vec<Choice>) {
        let seat = *self
            .game
            .now()
            .waiting_for()
            .choose(&mut self.random)
            .expect("a running game waits for someone");
        let decision =
            self.game.now().prompt(Some(seat)).decision.expect("whoever is waited for has a decision");
        (seat, decision.choices.into_iter().filter(|choice| !choice.is_plan()).collect())
    }

    /// Plays one command.
    pub fn play(&mut self) {
        let (seat, choices) = self.asked();
        if !(self.seals_plans && crate::plans::maybe_plan(self, seat)) {
            self.pick(seat, &choices);
        }
    }

    pub fn pick(&mut self, seat: SeatId, choices: &[Choice]) {
        let command = &choices.choose(&mut self.random).expect("a decision has a choice").command;
        self.send(seat, command).unwrap_or_else(|refusal| panic!("{refusal}: {}", json(command)));
    }

    /// Plays up to so many commands.
    pub fn play_for(&mut self, commands: u32) {
        for _ in 0..commands {
            if self.is_running() {
                self.play();
            }
        }
    }
}
