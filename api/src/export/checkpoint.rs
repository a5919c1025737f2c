//! Signs the head of a log, and checks such a signature.

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use hex::FromHex;
use umpire_openapi::reply::Checkpoint;
use umpire_store::Head;

fn message(game: &str, seq: u64, hash: &str) -> String {
    format!("umpire-checkpoint-1\n{game}\n{seq}\n{hash}\n")
}

pub(crate) fn sign(key: &SigningKey, game: &str, head: Head) -> Checkpoint {
    let (seq, hash) = (head.seq, head.hash.to_string());
    let signature = hex::encode(key.sign(message(game, seq, &hash).as_bytes()).to_bytes());
    Checkpoint { game: game.to_owned(), seq, hash, key: hex::encode(key.verifying_key()), signature }
}

/// Whether the checkpoint was signed with the key that it names.
pub(super) fn is_signed(checkpoint: &Checkpoint) -> bool {
    let Checkpoint { game, seq, hash, key, signature } = checkpoint;
    let (Ok(key), Ok(signature)) = (<[u8; 32]>::from_hex(key), <[u8; 64]>::from_hex(signature)) else {
        return false;
    };
    let verify = |key: VerifyingKey| {
        key.verify_strict(message(game, *seq, hash).as_bytes(), &Signature::from_bytes(&signature))
    };
    VerifyingKey::from_bytes(&key).and_then(verify).is_ok()
}
