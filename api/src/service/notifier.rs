//! Tells streams and waits that a game has changed. A listener does not keep its game in memory.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio::sync::watch;
use umpire_openapi::Code;

use super::{ServiceResult, lock};

pub(super) struct Notifier {
    channels: Mutex<Channels>,
    most_listeners: usize,
}

#[derive(Default)]
struct Channels {
    /// One for each game that has a listener, and none once the service is closing.
    senders: HashMap<String, watch::Sender<()>>,
    listeners: usize,
    is_closed: bool,
}

pub(super) struct Listener {
    notifier: Arc<Notifier>,
    game: String,
    receiver: watch::Receiver<()>,
}

impl Notifier {
    pub(super) fn new(most_listeners: usize) -> Self {
        Self { channels: Mutex::default(), most_listeners }
    }

    /// Listen before reading the game, and no change can be missed.
    pub(super) fn listen(self: &Arc<Self>, game: &str) -> ServiceResult<Listener> {
        let mut channels = lock(&self.channels);
        if channels.listeners >= self.most_listeners {
            let most = self.most_listeners;
            return Err(
                Code::TooManyRequests.because(format!("The service holds at most {most} streams and waits"))
            );
        }
        channels.listeners += 1;
        let receiver = match channels.is_closed {
            true => watch::channel(()).1,
            false => channels.senders.entry(game.to_owned()).or_default().subscribe(),
        };
        Ok(Listener { notifier: self.clone(), game: game.to_owned(), receiver })
    }

    pub(super) fn notify(&self, game: &str) {
        lock(&self.channels).senders.get(game).inspect(|sender| sender.send_replace(()));
    }

    pub(super) fn listeners(&self) -> usize {
        lock(&self.channels).listeners
    }

    pub(super) fn is_closed(&self) -> bool {
        lock(&self.channels).is_closed
    }

    pub(super) fn close(&self) {
        let mut channels = lock(&self.channels);
        channels.is_closed = true;
        channels.senders.clear();
    }
}

impl Listener {
    /// Waits for a change since the last wait. `None` if the service is closing.
    pub(super) async fn changed(&mut self) -> Option<()> {
        self.receiver.changed().await.ok()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let mut channels = lock(&self.notifier.channels);
        channels.listeners -= 1;
        // Let go under the lock, so that two listeners who leave together do not each count the other.
        self.receiver = watch::channel(()).1;
        if channels.senders.get(&self.game).is_some_and(watch::Sender::is_closed) {
            channels.senders.remove(&self.game);
        }
    }
}
