//! How the built-in bot fights on the ground (`game.bot`): it takes the objectives, and attacks boldly.

use umpire_kernel::UnitId;
use umpire_kernel::hex::Hex;

use super::fire::{AttackUnits, ReturnFire};
use super::hand_to_hand::EngageTroops;
use super::intent::DeclareIntents;
use super::movement::MoveUnit;
use super::posture::{Mode, TakePostures};
use super::view::UnitView;
use super::{Battle, Options, Order};

/// The range at which most weapons hit best.
const BEST_RANGE: u32 = 1;
/// Beyond this range little can hit.
const FIGHTING_RANGE: u32 = 4;
/// Fewer soldiers than this gain too little from Offensive mode.
const FEWEST_TO_ATTACK: u8 = 12;

type Briefing<'a> = umpire_kernel::Briefing<'a, Battle>;

pub(crate) fn advise(briefing: &Briefing<'_>) -> Option<Order> {
    match briefing.options.as_ref()? {
        Options::PowerVehicles(_) => None,
        Options::DeclareIntents(_) => declare(briefing).map(Order::from),
        Options::MoveUnit(options) => march(briefing, unit(briefing, options.unit)?).map(Order::from),
        Options::TakePostures(_) => take_postures(briefing).map(Order::from),
        Options::EngageTroops(_) => engage(briefing).map(Order::from),
        Options::AttackUnits(_) => briefing.listed::<AttackUnits>("best").next().map(Order::from),
        Options::ReturnFire(_) => briefing.listed::<ReturnFire>("best").next().map(Order::from),
    }
}

fn unit<'a>(briefing: &'a Briefing<'_>, id: UnitId) -> Option<&'a UnitView> {
    briefing.view.units.iter().find(|unit| unit.id == id)
}

/// The range from a hex to the nearest enemy on the map.
fn gap(briefing: &Briefing<'_>, hex: Hex) -> u32 {
    let enemies = briefing.view.units.iter().filter(|unit| unit.side != briefing.seat.side);
    enemies.filter_map(|enemy| Some(enemy.hex?.distance(hex))).min().unwrap_or(0)
}

/// Troops advance, which leaves them able to shoot, under a barrage. Boarders prepare for a ship that
/// would hurt them.
fn declare(briefing: &Briefing<'_>) -> Option<DeclareIntents> {
    briefing.listed("advance").chain(briefing.listed("prepare")).next()
}

/// Troops make for the nearest objective, and all else for the enemy. Passengers get out near the fight.
fn march(briefing: &Briefing<'_>, mover: &UnitView) -> Option<MoveUnit> {
    if let Some(carrier) = mover.carrier {
        let is_near = gap(briefing, unit(briefing, carrier)?.hex?) <= FIGHTING_RANGE;
        return briefing.listed::<MoveUnit>("transport").find(|order| order.disembark && is_near);
    }
    let (start, objectives) = (mover.hex?, &briefing.view.map.as_ref()?.objectives);
    let shortfall = |order: &MoveUnit| {
        let end = order.path.last().copied().unwrap_or(start);
        let to_go = objectives.iter().map(|objective| objective.distance(end)).min();
        (to_go.filter(|_| mover.soldiers.is_some()), gap(briefing, end).abs_diff(BEST_RANGE))
    };
    let groups = ["cover", "default", "objective", "close", "fall-back"];
    groups.into_iter().flat_map(|group| briefing.listed(group)).min_by_key(shortfall)
}

/// Troops are Offensive while they are strong and in range, and otherwise Defensive.
fn take_postures(briefing: &Briefing<'_>) -> Option<TakePostures> {
    let mut order: TakePostures = briefing.listed("offensive").next()?;
    for posture in &mut order.troops {
        let troops = unit(briefing, posture.unit)?;
        let is_far = troops.hex.is_some_and(|hex| gap(briefing, hex) > FIGHTING_RANGE);
        if is_far || troops.soldiers? < FEWEST_TO_ATTACK {
            posture.mode = Mode::Defensive;
        }
    }
    Some(order)
}

/// A blow lands before the enemy can shoot, so troops always engage, where it will hurt most.
fn engage(briefing: &Briefing<'_>) -> Option<EngageTroops> {
    briefing.listed("engage").max_by_key(|order| briefing.expects(order))
}
