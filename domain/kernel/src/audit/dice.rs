//! Checks that each roll follows from the commitment and the seats' entropy, and that none was skipped.

use std::collections::BTreeSet;

use super::{Fault, Trail};
use crate::dice::{ALGORITHM, Dice, DiceTerms, Key, Roll};
use crate::{Body, DiceKeys, DiceMode, GameEvent, SeatId, listed};

/// Audits the dice of a log in which some entries may be sealed. Only the service has the `keys` that
/// the log has not yet published.
pub fn audit_dice(bodies: &[Option<&Body>], keys: Option<&DiceKeys>) -> Trail {
    let Some(GameEvent::GameCreated { dice: terms, .. }) =
        bodies.first().and_then(|&first| first?.game_event())
    else {
        return Trail::failed(1, "`game_created`", "another entry");
    };
    if terms.algorithm != ALGORITHM {
        return Trail::unchecked("The dice come from an algorithm that this version of Umpire does not know");
    }
    let mut audit = DiceAudit {
        terms,
        dice: Dice::new(terms.mode),
        claimed: BTreeSet::new(),
        rolls: Vec::new(),
        keys: Vec::new(),
        secret_key: None,
    };
    let broken = (1..)
        .zip(bodies)
        .filter_map(|(seq, body)| Some((seq, (*body)?)))
        .find_map(|(seq, body)| audit.read(seq, body).err());

    let mut trail = if terms.mode == DiceMode::Entered {
        Trail::unchecked("The players entered the dice, so they are taken on trust")
    } else {
        Trail::default()
    };
    trail.fault = audit.check_values(keys, &mut trail).err().or(broken);
    if terms.mode == DiceMode::Fair && audit.dice.entropy == Key::default() {
        trail = trail.with_caveat("No seat gave entropy, so the operator could have chosen the dice");
    }
    if bodies.contains(&None) {
        trail = trail.with_caveat("Any secret rolls are sealed until the game ends, and are not covered");
    }
    trail
}

struct DiceAudit<'a> {
    terms: &'a DiceTerms,
    dice: Dice,
    claimed: BTreeSet<SeatId>,
    /// Each roll that a key decides, with its entry and the entropy at the time.
    rolls: Vec<(u64, &'a Roll, Key)>,
    /// Those published, from epoch 1 on.
    keys: Vec<Key>,
    secret_key: Option<Key>,
}

impl<'a> DiceAudit<'a> {
    fn read(&mut self, seq: u64, body: &'a Body) -> Result<(), Fault> {
        for roll in &body.rolls {
            self.check_place(seq, roll)?;
            self.rolls.push((seq, roll, self.dice.entropy));
            self.dice.spend(roll);
        }
        match body.game_event() {
            Some(GameEvent::SeatClaimed { seat, entropy, .. }) => {
                let is_late = !self.claimed.insert(*seat) || !self.rolls.is_empty();
                if let Some(text) = entropy {
                    if is_late {
                        return Err(Fault::new(
                            seq,
                            "no more entropy, which could choose the dice",
                            "entropy",
                        ));
                    }
                    self.dice.entropy = self.dice.entropy.stirred(text);
                }
            }
            Some(GameEvent::EpochEnded { epoch, key }) => {
                let commitment = self.keys.last().copied().unwrap_or(self.terms.commitment);
                if *epoch != self.dice.epoch || key.hashed() != commitment {
                    let expected =
                        format!("the key of epoch {}, whose hash is {commitment:?}", self.dice.epoch);
                    return Err(Fault::new(seq, expected, format!("{key:?} for epoch {epoch}")));
                }
                self.keys.push(*key);
                self.dice.end_epoch();
            }
            Some(GameEvent::GameFinished { secret_key, .. }) => {
                if secret_key.hashed() != self.terms.secret_commitment {
                    let expected = format!("a secret key whose hash is {:?}", self.terms.secret_commitment);
                    return Err(Fault::new(seq, expected, format!("{secret_key:?}")));
                }
                if self.dice.next > 0 {
                    return Err(Fault::new(seq, "the key to the last rolls", "the end of the game"));
                }
                self.secret_key = Some(*secret_key);
            }
            _ => {}
        }
        Ok(())
    }

    /// A roll that could name any index would let the operator pick among them.
    fn check_place(&self, seq: u64, roll: &Roll) -> Result<(), Fault> {
        let (found, next) = match *roll {
            Roll::Fair { epoch, index, .. } => ((epoch, index), self.dice.next),
            Roll::Secret { epoch, index, .. } => ((epoch, index), self.dice.next_secret),
            Roll::Entered { .. } if self.terms.mode == DiceMode::Entered => return Ok(()),
            Roll::Entered { .. } => return Err(Fault::new(seq, "fair dice", "entered dice")),
        };
        let place = |(epoch, index): (u32, u32)| format!("a roll at index {index} of epoch {epoch}");
        let expected = (self.dice.epoch, next);
        if found == expected { Ok(()) } else { Err(Fault::new(seq, place(expected), place(found))) }
    }

    fn check_values(&self, held: Option<&DiceKeys>, trail: &mut Trail) -> Result<(), Fault> {
        for &(seq, roll, entropy) in &self.rolls {
            let (published, own, sides, epoch, index) = match *roll {
                Roll::Fair { sides, epoch, index, .. } => {
                    let published = self.keys.get(epoch as usize - 1).copied();
                    (published, held.map(|keys| keys.of_epoch(epoch)), sides, epoch, index)
                }
                Roll::Secret { sides, epoch, index, .. } => {
                    (self.secret_key, held.map(DiceKeys::secret), sides, epoch, index)
                }
                Roll::Entered { .. } => continue,
            };
            let Some(key) = published.or(own) else {
                trail.skip(seq..=seq, "The key to the latest rolls is not yet published".to_owned());
                continue;
            };
            let expected: Vec<u8> =
                (index..).take(roll.dice().len()).map(|at| key.die(entropy, epoch, at, sides)).collect();
            if expected != roll.dice() {
                let dice = |dice: &[u8]| format!("the dice {}", listed(dice));
                return Err(Fault::new(seq, dice(&expected), dice(roll.dice())));
            }
        }
        Ok(())
    }
}
