//! Seeded play that comes to blows. The bot closes in and shoots, and random choices try what it never does.

use std::collections::BTreeSet;
use std::time::Duration;

use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};
use umpire_tests::{Table, answers};

/// How many orders a side gives by hand before the bot takes it over.
const SPELL: usize = 12;
/// The fields whose values say what kind of thing an order does.
const KINDS: [&str; 4] = ["type", "kind", "mode", "manoeuvre"];

pub struct Player {
    pub table: Table,
    random: StdRng,
    /// The words of the orders given so far. An order with a new one is preferred.
    tried: BTreeSet<String>,
    /// An order with one of these words is never picked.
    shunned: &'static [&'static str],
    spells: usize,
}

impl Player {
    pub fn new(table: Table, seed: u64) -> Self {
        Self {
            table,
            random: crate::seeded(seed),
            tried: BTreeSet::new(),
            shunned: &[],
            spells: seed as usize,
        }
    }

    pub fn shunning(self, shunned: &'static [&'static str]) -> Self {
        Self { shunned, ..self }
    }

    /// The game's summary, once no bot has anything to say.
    pub fn settled(&self) -> Value {
        loop {
            let summary = self.table.summary();
            let is_due =
                |seat: &Value| seat["bot"] == true && list(&summary["waiting_for"]).contains(&seat["seat"]);
            if !list(&summary["seats"]).iter().any(is_due) {
                return summary;
            }
            std::thread::sleep(Duration::from_millis(3));
        }
    }

    /// A seat that is waited for. `None` when the game is over.
    pub fn next_seat(&self) -> Option<String> {
        self.settled()["waiting_for"][0].as_str().map(str::to_owned)
    }

    /// Gives so many orders, or fewer if the game ends.
    pub fn play(&mut self, orders: usize) {
        for _ in 0..orders {
            let Some(seat) = self.next_seat() else { return };
            self.answer(&seat);
        }
    }

    pub fn answer(&mut self, seat: &str) {
        let order = self.pick(&self.table.decision(seat));
        self.table.command(seat, &order).ok();
        self.tried.extend(words(&order));
    }

    /// Plays in spells, each side by hand in turn against the bot, and then takes every seat back.
    pub fn fight_until(&mut self, mut is_done: impl FnMut(&Value) -> bool) {
        loop {
            let summary = self.settled();
            if summary["status"] == "finished" || is_done(&summary) {
                return self.hand_over(|_| false);
            }
            let mut sides: Vec<_> =
                list(&summary["seats"]).iter().filter_map(|it| it["side"].as_str()).collect();
            sides.dedup();
            self.spells += 1;
            let by_hand = sides[self.spells % sides.len()];
            self.hand_over(|side| side != by_hand);
            self.play(SPELL);
        }
    }

    /// Fights until the log is longer by at least so many entries.
    pub fn fight_for(&mut self, entries: u64) {
        let last = self.table.seq() + entries;
        self.fight_until(|summary| summary["seq"].as_u64().unwrap() >= last);
    }

    /// Seats are taken back first, since bots with nobody to wait for would play the game out.
    fn hand_over(&self, is_for_the_bot: impl Fn(&str) -> bool) {
        let summary = self.settled();
        for bot in [false, true] {
            for seat in list(&summary["seats"]) {
                let is_to_change = (seat["bot"] == true) != bot
                    && seat["side"].as_str().is_some_and(|side| is_for_the_bot(side) == bot);
                if is_to_change && self.next_seat().is_some() {
                    let order = json!({ "type": "hand_to_bot", "bot": bot });
                    self.table.command(seat["seat"].as_str().unwrap(), &order).ok();
                }
            }
        }
    }

    /// Has sides concede until the game is over.
    pub fn concede(&self) {
        while let Some(seat) = self.next_seat() {
            let is_table = self.table.summary()["ruleset"] == "table";
            self.table
                .command(&seat, &json!({ "type": if is_table { "close_table" } else { "concede" } }))
                .ok();
        }
    }

    fn pick(&mut self, decision: &Value) -> Value {
        let choices = answers(decision);
        if let Some(sides) = decision["roll"]["sides"].as_u64().filter(|_| self.random.random_ratio(2, 3)) {
            let dice = 0..decision["roll"]["dice"].as_u64().unwrap();
            let values: Vec<_> = dice.map(|_| self.random.random_range(1..=sides)).collect();
            return json!({ "type": "enter_dice", "values": values });
        }

        let mut orders: Vec<_> = choices.iter().map(|choice| choice["command"].clone()).collect();
        let options = &decision["options"];
        let actions = list(&options["actions"]).iter();
        let unlisted = actions.map(|action| json!({ "type": options["type"], "actions": [action] }));
        let is_allowed = |order: &Value| {
            let words = words(order);
            !["close_table", "self_destruct"].iter().chain(self.shunned).any(|word| words.contains(*word))
        };
        let is_new = |order: &Value| !words(order).is_subset(&self.tried);
        let new: Vec<_> = orders.iter().cloned().chain(unlisted).filter(is_new).filter(is_allowed).collect();
        orders.retain(is_allowed);

        // A ship that turns whenever it can never arrives.
        let keeps_course = decision["kind"] == "movement" && self.random.random_ratio(2, 3);
        let pool = if !new.is_empty() && self.random.random_ratio(1, 2) { new } else { orders };
        pool.choose(&mut self.random).filter(|_| !keeps_course).unwrap_or(&choices[0]["command"]).clone()
    }
}

/// The items of a list, which may be absent.
pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// What an order does, whatever its units and amounts: its kinds, and the fields that it fills in.
pub fn words(order: &Value) -> BTreeSet<String> {
    let mut found: BTreeSet<_> = list(order).iter().flat_map(words).collect();
    for (field, value) in order.as_object().into_iter().flatten() {
        if !(value.is_null() || value == false || value.as_array().is_some_and(Vec::is_empty)) {
            let kind = value.as_str().filter(|_| KINDS.contains(&field.as_str()));
            found.insert(kind.unwrap_or(field).to_owned());
            found.extend(words(value));
        }
    }
    found
}
