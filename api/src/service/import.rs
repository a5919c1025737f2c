//! Finished games and campaigns that come in as exports.

use std::io::{self, Read};
use std::sync::Arc;

use sha2::{Digest, Sha256};
use umpire_domain::{Game, Status};
use umpire_openapi::request::Visibility;
use umpire_openapi::{Code, reply};

use super::create::NewGame;
use super::idempotency::Scope;
use super::{Kind, Lane, Repeatable, Service, ServiceResult};
use crate::export::{Export, WHOLE_LOG};

impl Service {
    /// Reads the file as it arrives, and no further than its first fault of shape.
    pub(crate) async fn import(
        self: &Arc<Self>,
        kind: Kind,
        file: impl Read + Send + 'static,
        visibility: Visibility,
        repeat: Repeatable,
    ) -> ServiceResult<reply::GameCreated> {
        let read = move |_: &Self| {
            let mut file = Hashing(file, Sha256::new());
            let export =
                Export::read(&mut file).map_err(|damage| Code::InvalidExport.because(damage.to_string()))?;
            if let Some(failure) = export.first_failure(&export.examine(&[]).audit(&WHOLE_LOG)) {
                return Err(Code::InvalidExport.because(failure));
            }
            Ok((NewGame::imported(export, visibility)?.of_kind(kind)?, hex::encode(file.1.finalize())))
        };
        let (new_game, hash) = self.in_lane(Lane::Import, read).await?;
        self.create_once(repeat.attempt(&self.keys, Scope::Nobody, &hash)?, Lane::Play, |_, _| Ok(new_game))
            .await
    }
}

/// Hashes what is read through it.
struct Hashing<R>(R, Sha256);

impl<R: Read> Read for Hashing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&length| self.1.update(&buffer[..length]))
    }
}

impl NewGame {
    /// From an export that has been examined.
    fn imported(mut export: Export, visibility: Visibility) -> ServiceResult<Self> {
        let game = export.whole_log().and_then(|bodies| Game::replay(bodies).ok());
        let game = game.filter(|game| game.now().status() == Status::Finished);
        let game = game.ok_or_else(|| {
            Code::InvalidExport.because("Only the export of a finished game or campaign can be imported")
        })?;
        if game.has_unknown_revision() {
            return Err(Code::InvalidExport.because(
                "It was judged by a later revision of the rules than this service has: upgrade Umpire",
            ));
        }
        let battle = |export: Export| {
            let id = export.checkpoint().game.clone();
            let number =
                umpire_domain::Chronicle::of(game.now()).and_then(|campaign| campaign.battle_played_as(&id));
            let number = number.ok_or_else(|| {
                Code::InvalidExport.because(format!("Game {id:.64} is not one of its battles"))
            })?;
            // An archive's battles are reached through it, and are not listed among this service's games.
            Ok((number, Self::imported(export, Visibility::Private)?))
        };
        let battles =
            std::mem::take(&mut export.battles).into_iter().map(battle).collect::<ServiceResult<_>>()?;
        Ok(Self {
            game,
            visibility,
            imported: Some(export.checkpoint().clone()),
            entries: export.into_entries(),
            battles,
        })
    }
}
