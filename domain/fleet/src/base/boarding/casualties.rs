//! Who takes casualty points: a counted party dies of one, and a trooper may stand several.

use crate::base::troops::{self, Harm, Parties, Party, PartyId, Site};
use crate::prelude::*;

/// The casualty points that each of some parties can take.
pub(super) fn stamina(battle: &Battle, parties: &Parties) -> Parties {
    let points = |(id, count): (PartyId, u32)| id.trooper(battle).map_or(count, |trooper| trooper.stamina);
    parties.kinds().fold(Parties::default(), |all, each| all.plus(&Parties::of(each.0, points(each))))
}

pub(super) fn is_armored(battle: &Battle, id: PartyId) -> bool {
    id.trooper(battle).map_or_else(|| Party::find(id).is_ok_and(|kind| kind.armored), |one| one.armored)
}

/// Shares points out, within the `stamina` of each party. Each mention of a trooper in `lose_first` gives it
/// one point. Then the counted parties fall, and what is left is spread over the troopers.
pub(super) fn share_out(battle: &Battle, stamina: &Parties, points: u32, lose_first: &[PartyId]) -> Parties {
    let troopers = stamina.kinds().filter_map(|(id, _)| Some((id, id.trooper(battle)?)));
    let fighting: Vec<_> = troopers.filter(|(_, trooper)| trooper.busy.is_none()).collect();
    let standing = |taken: &Parties| {
        let left = fighting.iter().map(|&(id, _)| (id, stamina.count(id) - taken.count(id)));
        left.filter(|&(_, left)| left > 0).collect::<Vec<_>>()
    };
    let give = |taken: Parties, id: PartyId| {
        let falls_whole = fighting.iter().any(|(other, trooper)| *other == id && trooper.falls_whole);
        let weakest = standing(&taken).into_iter().min_by_key(|&(other, left)| (left, other != id));
        let id = weakest.filter(|_| falls_whole).map_or(id, |(weakest, _)| weakest);
        let at_once = if id.unit(battle).is_some() { 1 } else { points };
        let share = (stamina.count(id) - taken.count(id)).min(points - taken.total()).min(at_once);
        taken.plus(&Parties::of(id, share))
    };
    let order = lose_first.iter().copied().chain(Party::all().iter().map(|party| party.id));
    let mut taken = order.fold(Parties::default(), give);
    while taken.total() < points
        && let Some((strongest, _)) = standing(&taken).into_iter().rev().max_by_key(|&(_, left)| left)
    {
        taken = give(taken, strongest);
    }
    taken
}

/// Makes good the points that each of a side's parties has been given.
pub(super) fn inflict(
    play: &mut Play<'_>,
    rule: RuleId,
    (site, side): (Site, SideId),
    harm: Harm,
    shares: &Parties,
) {
    let battle = play.state().clone();
    if harm == Harm::Stun {
        troops::wound(play, rule!("fleet.boarding.non-violent"), site, side, shares.counted(&battle));
    } else {
        troops::kill(play, rule, site, side, shares.counted(&battle));
    }
    for unit in shares.units(&battle) {
        let points = shares.count(PartyId::of(unit.id));
        battle.supplements().for_each(|it| it.trooper_harmed(play, unit, harm, points));
    }
}
