//! Tells streams and waits that a game has changed. A listener does not keep its game in memory.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio::sync::watch;
use umpire_openapi::Code;

use super::{Outcome, lock};

pub(super) struct Bells {
    tower: Mutex<Tower>,
    most_listeners: usize,
}

#[derive(Default)]
struct Tower {
    /// One for each game that has a listener, and none once the service is closing.
    bells: HashMap<String, watch::Sender<()>>,
    listeners: usize,
    is_closed: bool,
}

pub(super) struct Listener {
    bells: Arc<Bells>,
    game: String,
    bell: watch::Receiver<()>,
}

impl Bells {
    pub(super) fn new(most_listeners: usize) -> Self {
        Self { tower: Mutex::default(), most_listeners }
    }

    /// Listen before reading the game, and no change can be missed.
    pub(super) fn listen(self: &Arc<Self>, game: &str) -> Outcome<Listener> {
        let mut tower = lock(&self.tower);
        if tower.listeners >= self.most_listeners {
            let most = self.most_listeners;
            return Err(
                Code::TooManyRequests.because(format!("The service holds at most {most} streams and waits"))
            );
        }
        tower.listeners += 1;
        let bell = match tower.is_closed {
            true => watch::channel(()).1,
            false => tower.bells.entry(game.to_owned()).or_default().subscribe(),
        };
        Ok(Listener { bells: self.clone(), game: game.to_owned(), bell })
    }

    pub(super) fn ring(&self, game: &str) {
        lock(&self.tower).bells.get(game).inspect(|bell| bell.send_replace(()));
    }

    pub(super) fn listeners(&self) -> usize {
        lock(&self.tower).listeners
    }

    pub(super) fn is_closed(&self) -> bool {
        lock(&self.tower).is_closed
    }

    pub(super) fn close(&self) {
        let mut tower = lock(&self.tower);
        tower.is_closed = true;
        tower.bells.clear();
    }
}

impl Listener {
    /// Waits for a change since the last wait. `None` if the service is closing.
    pub(super) async fn changed(&mut self) -> Option<()> {
        self.bell.changed().await.ok()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let mut tower = lock(&self.bells.tower);
        tower.listeners -= 1;
        // Let go under the lock, so that two listeners who leave together do not each count the other.
        self.bell = watch::channel(()).1;
        if tower.bells.get(&self.game).is_some_and(watch::Sender::is_closed) {
            tower.bells.remove(&self.game);
        }
    }
}
