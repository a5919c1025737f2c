//! The plasmatic pulsar device (`fleet.ppd`): a hit splashes on to the shields beside the facing one.

use crate::prelude::*;

/// Moves some of a hit's damage to the shields on its left and its right, as hits of their own.
pub(crate) fn splash(hit: &mut Hit, rule: &RuleId, [left, right]: [u32; 2]) -> [Hit; 2] {
    hit.damage = hit.damage.saturating_sub(left + right);
    [(left, 5), (right, 1)].map(|(damage, sixths)| {
        let shield = Shield::ALL[(hit.shield.index() + sixths) % 6];
        Hit { damage, shield, shield_rule: rule.clone(), ..hit.clone() }
    })
}

pub(crate) fn splash_all(battle: &Battle, hits: &mut Vec<Hit>) {
    let mut splashes = Vec::new();
    for hit in hits.iter_mut().filter(|hit| hit.is(Tag::Ppd)) {
        if battle.unit(hit.target).is_some_and(|target| target.ship.is_some()) {
            // Every pattern of the table follows from its total: 0+1+0, 1+1+0, 1+1+1, 1+2+1 and so on.
            let sides = [hit.damage >= 2, hit.damage >= 3].map(u32::from);
            splashes.extend(splash(hit, &rule!("fleet.ppd.splash"), sides));
        }
    }
    hits.append(&mut splashes);
}
