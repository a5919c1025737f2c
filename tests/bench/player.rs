//! Plays a game over HTTP, by the choices that its prompts list.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::connection::{Connection, request};

pub struct Game {
    pub path: String,
    /// The header that each seat sends.
    seats: BTreeMap<String, String>,
    /// The last that was read, and whose it is.
    prompt: (Prompt, String),
}

#[derive(Deserialize)]
struct Prompt {
    seq: u64,
    waiting_for: Vec<String>,
    decision: Option<Decision>,
}

#[derive(Deserialize)]
pub struct Decision {
    id: u64,
    /// Without those that are plans.
    pub choices: Vec<Choice>,
}

#[derive(Deserialize)]
pub struct Choice {
    pub group: String,
    pub command: Box<RawValue>,
}

/// A command that was accepted.
pub struct Move {
    pub headers: String,
    pub body: String,
    /// The last entry that it wrote.
    pub seq: u64,
    pub reply_bytes: usize,
    pub time: std::time::Duration,
}

impl Game {
    /// Creates a game and claims its seats. Under one server secret, one `name` always gives the same id, tokens
    /// and dice.
    pub async fn start(line: &mut Connection, creation: &Value, name: &str) -> Self {
        let key = format!("Idempotency-Key: a-game-of-the-benchmark-{name}\r\n");
        let created: Value = line.json(&request("POST", "/v1/games", &key, &creation.to_string())).await;
        let (path, mut seats) = (format!("/v1/games/{}", created["id"].as_str().unwrap()), BTreeMap::new());
        for invitation in created["seats"].as_array().unwrap() {
            let seat = invitation["seat"].as_str().unwrap();
            let claim = json!({ "invite": invitation["invite"], "entropy": seat }).to_string();
            let claimed: Value =
                line.json(&request("POST", &format!("{path}/seats/{seat}/claim"), &key, &claim)).await;
            let header = format!("Authorization: Bearer {}\r\n", claimed["token"].as_str().unwrap());
            seats.insert(seat.to_owned(), header);
        }
        let prompt = line.json(&request("GET", &format!("{path}/prompt"), "", "")).await;
        Self { path, seats, prompt: (prompt, String::new()) }
    }

    pub fn seq(&self) -> u64 {
        self.prompt.0.seq
    }

    /// A GET from the seat that is waited for, or else from a spectator.
    pub fn get(&self, rest: &str) -> Vec<u8> {
        let headers = self.prompt.0.waiting_for.first().map_or("", |seat| &self.seats[seat]);
        request("GET", &format!("{}{rest}", self.path), headers, "")
    }

    /// The kind of the open decision.
    pub async fn kind(&self, line: &mut Connection) -> String {
        line.json::<Value>(&self.get("/prompt")).await["decision"]["kind"].as_str().unwrap().to_owned()
    }

    /// Has the seat that is waited for send the command that `choose` gives. `None` when the game is over.
    pub async fn play(
        &mut self,
        line: &mut Connection,
        choose: impl FnOnce(&Decision) -> String,
    ) -> Option<Move> {
        #[derive(Deserialize)]
        struct Accepted {
            prompt: Prompt,
        }

        let seat = self.prompt.0.waiting_for.first()?.clone();
        if seat != self.prompt.1 {
            self.prompt.0 = line.json(&self.get("/prompt")).await;
        }
        let mut decision = self.prompt.0.decision.take().unwrap();
        decision.choices.retain(|choice| choice.group != "plans");
        let body = format!(r#"{{"decision":{},"command":{}}}"#, decision.id, choose(&decision));
        let headers = self.seats[&seat].clone();
        let command = request("POST", &format!("{}/commands", self.path), &headers, &body);
        let start = std::time::Instant::now();
        let reply = line.send(&command).await;
        let (time, Accepted { prompt }) = (start.elapsed(), serde_json::from_slice(reply).unwrap());
        self.prompt = (prompt, seat);
        Some(Move { headers, body, seq: self.seq(), reply_bytes: reply.len(), time })
    }

    /// The JSON of every entry of a finished game.
    pub async fn bodies(&self, line: &mut Connection) -> Vec<String> {
        #[derive(Deserialize)]
        struct Page {
            items: Vec<Entry>,
        }
        #[derive(Deserialize)]
        struct Entry {
            body: Box<RawValue>,
        }

        let mut bodies = Vec::new();
        while (bodies.len() as u64) < self.seq() {
            let page: Page = line.json(&self.get(&format!("/log?after={}&limit=1000", bodies.len()))).await;
            bodies.extend(page.items.iter().map(|entry| entry.body.to_string()));
        }
        bodies
    }
}

impl Decision {
    pub fn default_order(&self) -> String {
        self.choices[0].command.to_string()
    }

    pub fn random_order(&self, random: &mut impl rand::Rng) -> String {
        use rand::seq::IndexedRandom;
        self.choices.choose(random).unwrap().command.to_string()
    }
}
