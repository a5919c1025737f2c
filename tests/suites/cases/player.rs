//! Plays one case.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use umpire_tests::{Client, Reply, Table, mismatch};

use crate::dice::Dice;
use crate::format::{Case, Step};

type Checked<T = ()> = Result<T, String>;

/// How many orders may take their default while a step waits for its moment.
const PATIENCE: usize = 3000;

pub fn play(client: &Client, case: Case) -> Checked {
    let created = client.post(&format!("/v1/{}", case.shelf), &case.request);
    let mut cited = BTreeSet::new();
    if let Some(flaws) = &case.flaws {
        let problem = created.problem(422, "invalid_setup");
        matches(flaws, &problem["problems"])?;
        gather_rules(&problem, &mut cited);
    } else {
        let table = Table::claim_on(case.shelf, client, &created.ok());
        let mut player = Player {
            table,
            dice: Dice::new(case.idle_dice.clone()),
            cited,
            has_answered: false,
            decisions: RefCell::default(),
        };
        player.play(&case).map_err(|failure| format!("{failure}\n\nThe log ends:\n{}", player.tail()))?;
        cited = player.cited;
    }
    match case.rules.iter().find(|rule| !cited.contains(*rule)) {
        Some(rule) => Err(format!("nothing in the case cites {rule}; it cites {cited:?}")),
        None => Ok(()),
    }
}

struct Player {
    table: Table,
    dice: Dice,
    cited: BTreeSet<String>,
    /// Whether a step has given an order for the open decision.
    has_answered: bool,
    /// What each seat is asked, as far as that is known since the last command. Prompts are the dearest replies.
    decisions: RefCell<BTreeMap<String, Value>>,
}

impl Player {
    fn play(&mut self, case: &Case) -> Checked {
        self.dice.add(&case.dice);
        for (number, step) in (1..).zip(&case.play) {
            self.step(step).map_err(|failure| format!("step {number}: {failure}"))?;
        }
        while self.has_answered && case.last.until.is_none() {
            self.give_default()?;
        }
        self.step(&case.last)?;
        self.dice.check_all_used()?;
        // The charts of a setup name rules that play may never reach.
        let is_setup = |entry: &&Value| {
            ["game_created", "setup_submitted"].iter().any(|kind| entry["body"]["event"]["type"] == *kind)
        };
        self.table
            .log(self.overseer())
            .iter()
            .filter(|entry| !is_setup(entry))
            .for_each(|entry| gather_rules(entry, &mut self.cited));
        Ok(())
    }

    fn overseer(&self) -> &'static str {
        ["umpire", "organiser"]
            .into_iter()
            .find(|seat| self.table.tokens.contains_key(*seat))
            .unwrap_or("host")
    }

    fn decision(&self, seat: &str) -> Value {
        self.decisions
            .borrow_mut()
            .entry(seat.to_owned())
            .or_insert_with(|| self.table.decision(seat))
            .clone()
    }

    fn command(&self, seat: &str, command: &Value) -> Reply {
        let reply = self.table.command(seat, command);
        if reply.status == 200 {
            self.decisions.replace([(seat.to_owned(), reply.json()["prompt"]["decision"].take())].into());
        }
        reply
    }

    /// A seat that is waited for: if possible, one whose decision is known.
    fn next_seat(&self) -> Option<String> {
        self.table.waiting_for().into_iter().min_by_key(|seat| !self.decisions.borrow().contains_key(seat))
    }

    fn step(&mut self, step: &Step) -> Checked {
        if let Some(battle) = step.battle {
            return self.step_in_battle(battle, step);
        }
        self.play_step(step)
    }

    /// Plays a step in the game of one of the campaign's battles.
    fn step_in_battle(&mut self, battle: u64, step: &Step) -> Checked {
        let game = self.table.battle(battle);
        let campaign = std::mem::replace(&mut self.table, game);
        self.decisions.take();
        let outcome = self.play_step(step);
        (self.table, self.has_answered) = (campaign, false);
        self.decisions.take();
        outcome
    }

    fn play_step(&mut self, step: &Step) -> Checked {
        self.dice.add(&step.dice);
        let speaks_of_dice =
            |order: &Value| order["type"].as_str().is_some_and(|kind| kind.ends_with("_dice"));
        let asks_for_roll = step.prompt.as_ref().is_some_and(|prompt| prompt["kind"] == "roll");
        if !asks_for_roll && !step.order.as_ref().is_some_and(speaks_of_dice) {
            self.roll()?;
        }
        if let Some(until) = &step.until {
            self.play_until(|player| {
                let summary = player.table.summary();
                let mut cheap =
                    ["turn", "status"].into_iter().filter_map(|key| Some((until.get(key)?, &summary[key])));
                cheap.try_for_each(|(wanted, actual)| matches(wanted, actual))?;
                matches(until, &player.moment(player.overseer(), until))
            })?;
        }
        let seat = || step.seat.as_deref().ok_or("the step needs a seat");
        let reply = if let Some(order) = step.order.as_ref().or(step.preview.as_ref()) {
            Some(self.send(seat()?, order, step)?)
        } else if let Some(label) = &step.choose {
            let seat = seat()?;
            let order = self.play_until(|player| player.choice(seat, label))?;
            Some(self.send(seat, &order, step)?)
        } else if let Some(seq) = step.fork {
            Some(self.table.post("host", "/forks", &json!({ "seq": seq })))
        } else {
            step.odds.as_ref().map(|query| self.table.client.post("/v1/odds", query))
        };
        match reply {
            Some(reply) => self.check_reply(&reply, step)?,
            None if step.refused.is_some() || step.reply.is_some() => {
                return Err("the step sends nothing".into());
            }
            None => {}
        }
        if let Some(prompt) = &step.prompt {
            let decision = self.decision(seat()?);
            matches(prompt, &decision)?;
            gather_rules(&decision["plan_break"], &mut self.cited);
        }
        self.check_game(step)
    }

    /// Gives default orders until `ready` holds.
    fn play_until<T>(&mut self, ready: impl Fn(&Self) -> Checked<T>) -> Checked<T> {
        for _ in 0..PATIENCE {
            match ready(self) {
                Ok(found) => return Ok(found),
                Err(why) => self.give_default().map_err(|failure| format!("{failure}, while {why}"))?,
            }
        }
        ready(self)
    }

    fn give_default(&mut self) -> Checked {
        let seat = self.next_seat().ok_or("the game ended")?;
        let decision = self.decision(&seat);
        let accepted = self.command(&seat, &decision["choices"][0]["command"]).ok();
        self.has_answered &= accepted["entries"].as_array().unwrap().len() == 1;
        let asks_for_roll = |entry: &Value| entry["body"]["event"]["type"] == "roll_requested";
        if accepted["entries"].as_array().unwrap().iter().any(asks_for_roll) { self.roll() } else { Ok(()) }
    }

    /// Answers every request for dice.
    fn roll(&mut self) -> Checked {
        let Some(seat) = self.next_seat() else { return Ok(()) };
        let mut wanted = self.decision(&seat)["roll"].take();
        while let Some(purpose) = wanted["purpose"].as_str() {
            let values: Vec<u8> = (0..wanted["dice"].as_u64().unwrap())
                .map(|_| self.dice.take(purpose))
                .collect::<Checked<_>>()?;
            let mut accepted = self.command(&seat, &json!({ "type": "enter_dice", "values": values })).ok();
            wanted = accepted["prompt"]["decision"]["roll"].take();
        }
        Ok(())
    }

    fn choice(&self, seat: &str, label: &str) -> Checked<Value> {
        let decision = self.decision(seat);
        let mut choices =
            decision["choices"].as_array().filter(|_| decision["given"].is_null()).into_iter().flatten();
        // A plan's label names weapons and targets long before any order does.
        let is_meant = |choice: &Value| choice["group"] != "plans" || label.to_lowercase().contains("plan");
        let found =
            choices.find(|choice| is_meant(choice) && choice["label"].as_str().unwrap().contains(label));
        found
            .map(|choice| choice["command"].clone())
            .ok_or_else(|| format!("waiting for the choice \"{label}\""))
    }

    fn send(&mut self, seat: &str, order: &Value, step: &Step) -> Checked<Reply> {
        let body = json!({ "command": order });
        self.play_until(|player| {
            let preview = player.table.post(seat, "/preview", &body).ok();
            let is_early =
                preview["rule"] == "game.decision" && step.refused.as_deref() != Some("game.decision");
            let is_repeat = !is_early && player.decision(seat)["given"]["type"] == order["type"];
            if is_early || is_repeat {
                Err(format!("waiting for {seat} to be asked for {}", order["type"]))
            } else {
                Ok(())
            }
        })?;
        if step.preview.is_some() {
            return Ok(self.table.post(seat, "/preview", &body));
        }

        let before = self.table.seq();
        let reply = self.command(seat, order);
        if reply.status != 200 {
            assert_eq!(self.table.seq(), before, "a refusal changed the log");
            return Ok(reply);
        }
        let entries = reply.json()["entries"].take();
        let opens_another = |entry: &Value| {
            matches!(
                entry["body"]["event"]["type"].as_str(),
                Some("decision_opened" | "roll_requested" | "game_finished")
            )
        };
        self.has_answered |= entries[0]["body"]["event"]["decision"].is_u64();
        self.has_answered &= !entries.as_array().unwrap().iter().any(opens_another);
        if step.prompt.as_ref().is_none_or(|prompt| prompt["kind"] != "roll") {
            self.roll()?;
        }
        Ok(reply)
    }

    fn check_reply(&mut self, reply: &Reply, step: &Step) -> Checked {
        let body = reply.json();
        match &step.refused {
            Some(rule) if reply.status == 422 && body["rule"] == *rule => _ = self.cited.insert(rule.clone()),
            Some(rule) => {
                return Err(format!(
                    "expected a refusal under {rule}, found {} {:.600}",
                    reply.status, reply.text
                ));
            }
            None if reply.status >= 300 => return Err(format!("refused: {}", reply.text)),
            None => gather_rules(&body["forecast"], &mut self.cited),
        }
        if let Some(phrase) =
            step.saying.as_ref().filter(|phrase| !body["detail"].as_str().unwrap_or("").contains(*phrase))
        {
            return Err(format!("expected \"{phrase}\" in {}", body["detail"]));
        }
        step.reply.as_ref().map_or(Ok(()), |pattern| matches(pattern, &body))
    }

    fn check_game(&self, step: &Step) -> Checked {
        let viewer = step.viewer.as_deref().unwrap_or(self.overseer());
        if let Some(pattern) = &step.expect {
            matches(pattern, &self.moment(viewer, pattern))?;
        }
        if step.events.is_empty() && step.no_events.is_empty() && step.text.is_empty() {
            return Ok(());
        }
        let log = self.table.log(viewer);
        let events: Vec<Value> = log.iter().flat_map(|entry| events_of(&entry["body"])).collect();
        let mut rest = events.iter();
        if let Some(missing) =
            step.events.iter().find(|pattern| !rest.any(|event| mismatch(pattern, event).is_none()))
        {
            let alike: Vec<String> = events
                .iter()
                .filter(|event| event["type"] == missing["type"])
                .map(Value::to_string)
                .collect();
            return Err(format!(
                "no event in its place matches {missing}; those of its type are\n{}",
                alike.join("\n")
            ));
        }
        if let Some(event) = events
            .iter()
            .find(|event| step.no_events.iter().any(|pattern| mismatch(pattern, event).is_none()))
        {
            return Err(format!("{event} should not have happened"));
        }
        let is_told = |phrase: &String| {
            log.iter().any(|entry| entry["text"].as_str().is_some_and(|text| text.contains(phrase)))
        };
        step.text
            .iter()
            .find(|phrase| !is_told(phrase))
            .map_or(Ok(()), |phrase| Err(format!("the log never says \"{phrase}\"")))
    }

    /// The state, with whatever else `pattern` asks about lifted to its top.
    fn moment(&self, viewer: &str, pattern: &Value) -> Value {
        let (mut state, summary) =
            (self.table.get(viewer, "/state").ok()["state"].take(), self.table.summary());
        for key in pattern.as_object().unwrap().keys() {
            state[key] = match key.as_str() {
                "turn" | "status" | "result" => summary[key].clone(),
                "kind" => self.next_seat().map_or(Value::Null, |seat| self.decision(&seat)["kind"].take()),
                _ => {
                    let mut listed =
                        state.as_object().unwrap().values().filter_map(Value::as_array).flatten();
                    state
                        .get(key)
                        .or_else(|| listed.find(|item| item["id"] == *key))
                        .cloned()
                        .unwrap_or_default()
                }
            };
        }
        state
    }

    fn tail(&self) -> String {
        let log = self.table.log(self.overseer());
        let is_noise = |event: &Value| event["secrets"] == json!([]) || event["type"] == "dice_queued";
        let told = log.iter().rev().filter(|entry| !is_noise(&entry["body"]["event"])).take(20);
        let mut lines: Vec<String> = told
            .map(|entry| format!("{:>5} {}", entry["seq"], entry["text"].as_str().unwrap_or("(sealed)")))
            .collect();
        lines.reverse();
        lines.join("\n")
    }
}

fn matches(pattern: &Value, actual: &Value) -> Checked {
    mismatch(pattern, actual).map_or(Ok(()), Err)
}

/// A body's event and its secrets, each with its rule.
fn events_of(body: &Value) -> Vec<Value> {
    let holders = [body].into_iter().chain(body["event"]["secrets"].as_array().into_iter().flatten());
    let with_rule = |holder: &Value| {
        let mut event = holder["event"].as_object()?.clone();
        event.entry("rule").or_insert(holder["rule"].clone());
        Some(event.into())
    };
    holders.filter_map(with_rule).collect()
}

fn gather_rules(json: &Value, cited: &mut BTreeSet<String>) {
    cited.extend(json["rule"].as_str().map(str::to_owned));
    match json {
        Value::Object(fields) => fields.values().for_each(|part| gather_rules(part, cited)),
        Value::Array(items) => items.iter().for_each(|part| gather_rules(part, cited)),
        _ => {}
    }
}
