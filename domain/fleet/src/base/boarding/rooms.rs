//! Control rooms, and who holds them (`fleet.boarding.control-rooms`).

use super::Event;
use crate::base::troops::Site;
use crate::prelude::*;

pub(super) const RULE: RuleId = rule!("fleet.boarding.control-rooms");

/// A place from which a ship can be controlled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[schema(as = ControlRoom)]
pub(crate) enum Room {
    #[strum(to_string = "the flag bridge")]
    Flag,
    #[strum(to_string = "the emergency bridge")]
    Emergency,
    #[strum(to_string = "auxiliary control")]
    Auxiliary,
    #[strum(to_string = "the bridge")]
    Bridge,
    #[strum(to_string = "a security station")]
    Security,
    /// What the defenders hold when every other is destroyed.
    #[strum(to_string = "the stand-in control room")]
    StandIn,
}

/// A control room that boarders hold.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Foothold {
    pub(super) room: Room,
    pub(super) side: SideId,
}

impl Room {
    /// The casualty points that giving it up settles. Taking it by choice costs twice as many.
    pub(super) fn worth(self) -> u32 {
        if self == Self::Security { 3 } else { 2 }
    }
}

/// The rooms that a ship's own side holds, in the order in which they fall.
pub(super) fn defended(unit: &Unit) -> Vec<Room> {
    let Some(ship) = &unit.ship else { return Vec::new() };
    let blocks = [
        (BoxKind::Flag, Room::Flag),
        (BoxKind::Emergency, Room::Emergency),
        (BoxKind::Auxiliary, Room::Auxiliary),
        (BoxKind::Bridge, Room::Bridge),
    ];
    let blocks = blocks.into_iter().filter(|&(kind, _)| ship.count(kind) > 0).map(|(_, room)| room);
    let stations = std::iter::repeat_n(Room::Security, ship.count(BoxKind::Security) as usize);
    let mut rooms: Vec<_> = blocks.chain(stations).collect();
    if rooms.is_empty() {
        rooms.push(Room::StandIn);
    }
    for held in &unit.systems.boarding.taken {
        if let Some(place) = rooms.iter().position(|&room| room == held.room) {
            rooms.remove(place);
        }
    }
    rooms
}

/// Gives back the rooms of boarders who are all dead or gone.
pub(super) fn free_abandoned(play: &mut Play<'_>, site: Site) {
    let Site::Aboard { ship } = site else { return };
    let present = site.sides(play.state());
    let abandoned = |unit: &Unit| {
        unit.systems.boarding.taken.iter().map(|held| held.side).find(|side| !present.contains(side))
    };
    while let Some(side) = play.state().unit(ship).and_then(abandoned) {
        play.emit(RULE, Event::ControlRoomsFreed { ship, side });
    }
}
