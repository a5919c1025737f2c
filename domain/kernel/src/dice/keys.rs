//! The keys behind fair dice, and how a die follows from them. `docs/record.md` specifies both.

use std::fmt;
use std::sync::Arc;

use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::wire::ToSchema;

/// The name under which the log commits to this scheme.
pub(crate) const ALGORITHM: &str = "hmac-sha256-chain-1";

/// The length of the chain of keys. Every turn played and every rewind uses one.
pub(crate) const EPOCHS: u32 = 1024;

/// 32 bytes in lower-case hex: a dice key, or the commitment to one.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(value_type = String, pattern = "^[0-9a-f]{64}$")]
pub struct Key(#[serde(with = "::hex")] [u8; 32]);

impl Key {
    /// What commits to this key. For an epoch's key, that is the key of the epoch before.
    pub fn hashed(self) -> Self {
        Self(Sha256::digest(self.0).into())
    }

    /// The seats' entropy so far, with one more seat's text stirred in.
    pub fn stirred(self, text: &str) -> Self {
        Self(Sha256::new().chain_update(self.0).chain_update(Sha256::digest(text)).finalize().into())
    }

    fn sign(self, parts: &[&[u8]]) -> [u8; 32] {
        let mut mac = Hmac::<Sha256>::new_from_slice(&self.0).expect("HMAC takes a key of any length");
        parts.iter().for_each(|part| mac.update(part));
        mac.finalize().into_bytes().into()
    }

    /// One die. Reducing 256 bits leaves no bias that could ever be seen.
    pub fn die(self, entropy: Self, epoch: u32, index: u32, sides: u8) -> u8 {
        let signature = self.sign(&[&entropy.0, &epoch.to_be_bytes(), &index.to_be_bytes()]);
        let sides = u16::from(sides.max(1));
        let remainder =
            signature.iter().fold(0, |remainder, &byte| (remainder * 256 + u16::from(byte)) % sides);
        remainder as u8 + 1
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

/// The keys that a game's dice come from. Whoever holds them can foresee every roll.
#[derive(Clone)]
pub struct DiceKeys {
    /// The commitment, and then the key of each epoch from 1.
    chain: Arc<[Key]>,
    secret: Key,
}

impl DiceKeys {
    /// Derives a game's keys from 32 random bytes.
    pub fn from_seed(seed: [u8; 32]) -> Self {
        let seed = Key(seed);
        Self::from_published(EPOCHS, Key(seed.sign(&[b"epochs"])), Key(seed.sign(&[b"secret"])))
    }

    /// The keys of one of a campaign's battles. The campaign's first entry commits to them, before any seat
    /// has given entropy, and its last publishes them.
    #[doc(hidden)]
    pub fn of_battle(&self, battle: u32) -> Self {
        Self::from_seed(self.secret.sign(&[b"battle", &battle.to_be_bytes()]))
    }

    /// The keys of every epoch up to one whose key is known.
    pub(crate) fn from_published(epoch: u32, key: Key, secret: Key) -> Self {
        let hashes = std::iter::successors(Some(key), |key| Some(key.hashed()));
        let mut chain: Vec<Key> = hashes.take(epoch.min(EPOCHS) as usize + 1).collect();
        chain.reverse();
        Self { chain: chain.into(), secret }
    }

    /// Epoch 0 gives the commitment. Only a forged record asks past the chain's end, and it gets a key
    /// that matches nothing.
    pub(crate) fn of_epoch(&self, epoch: u32) -> Key {
        self.chain.get(epoch as usize).copied().unwrap_or_default()
    }

    pub(crate) fn secret(&self) -> Key {
        self.secret
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The vectors of `docs/record.md`, which were worked out with Python's `hashlib` and `hmac`.
    #[test]
    fn dice_match_the_published_vectors() {
        let (key, entropy) = (Key([1; 32]), Key::default().stirred("alpha").stirred("βeta"));
        assert_eq!(
            format!("{entropy:?}"),
            "5bd439a09f70a6ff80ab95ac0aa4472c1626f25dc82df05c79969113f58ec0d6"
        );
        assert_eq!(
            [0, 1, 2, 3, 4, 5, 6, 7].map(|index| key.die(entropy, 1, index, 6)),
            [1, 3, 3, 4, 3, 5, 4, 6]
        );
        assert_eq!([0, 1, 2, 3].map(|index| key.die(entropy, 2, index, 20)), [9, 13, 6, 3]);
    }
}
