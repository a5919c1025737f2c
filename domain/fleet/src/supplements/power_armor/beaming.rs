//! Beaming a suit into space and out of it (`fleet.power-armor.transport`). Between sites it is beamed as
//! any party is.

use umpire_kernel::controlling_seat;

use super::place::Place;
use super::suit::{CRIPPLING, PackState};
use super::{PackKind, as_suit, change, own_suit, suit, suits};
use crate::base::mine;
use crate::base::transporter::{self, Beam};
use crate::base::troops::{Site, trooper};
use crate::prelude::*;
use crate::registry;

const RULE: RuleId = rule!("fleet.power-armor.transport");

pub(super) fn offer(battle: &Battle, unit: &Unit, window: Window, offers: &mut Offers) {
    if window != Window::Activity || suits(battle).next().is_none() {
        return;
    }
    if let Some(suit) = suit(unit).filter(|_| unit.is_on_map()) {
        let others = battle.setup.sides.iter().map(|side| side.id).filter(|&side| side != unit.side);
        for side in others.map(Some).chain([None]).filter(|&side| side != suit.consent) {
            offers.add("suits", Action::ConsentToBeaming { side }, false);
        }
    }
    if transporter::ready(battle, unit) > 0 {
        offer_beams(battle, unit, offers);
    }
}

/// Lists each suit's way to an enemy ship or mine, and each one's way back.
fn offer_beams(battle: &Battle, ship: &Unit, offers: &mut Offers) {
    let home = Site::Aboard { ship: ship.id };
    let enemies = battle.enemies_of(ship).filter(|enemy| enemy.ship.is_some()).map(|enemy| enemy.hex);
    let mut hexes: Vec<_> = enemies.chain(mine::hostile_hexes(battle, ship.side)).collect();
    hexes.retain(|hex| hex.distance(ship.hex) <= transporter::RANGE);
    let mut kits = Vec::new();
    for (unit, suit) in suits(battle).filter(|(unit, _)| unit.is_in_play()) {
        let beam = |to| Action::BeamSuit { suit: unit.id, to, drop_shields: true };
        if unit.is_on_map() {
            let is_spent =
                [PackKind::MiniMine, PackKind::Stiletto].iter().any(|&kind| suit.has(kind, PackState::Empty));
            offers.add("suits", beam(home.into()), is_spent || unit.damage >= CRIPPLING);
        } else if trooper::site_of(unit) == Some(home) && unit.side == ship.side {
            let is_first_of_its_kit = unit.damage == 0 && !kits.contains(&&suit.packs);
            kits.push(&suit.packs);
            hexes.iter().for_each(|&hex| offers.add("suits", beam(Place::holding(hex)), is_first_of_its_kit));
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Action {
    /// Uses one transporter to put a suit into space, or to take one from space to any place.
    BeamSuit {
        suit: UnitId,
        to: Place,
        /// Whether to drop any of the seat's own shields that is in the way.
        #[serde(default, skip_serializing_if = "is_default")]
        drop_shields: bool,
    },
    /// A suit lets another side's transporters take it out of space; with no `side`, none.
    ConsentToBeaming {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        side: Option<SideId>,
    },
}

/// A suit, and the beam to each end of its journey that is not the ship itself. The last is the one that
/// another ship could block or jam.
struct Journey<'a> {
    unit: &'a Unit,
    legs: Vec<Beam<'a>>,
}

impl<'a> Journey<'a> {
    fn plan(
        battle: &'a Battle,
        ship: &'a Unit,
        id: UnitId,
        to: Place,
        drop_shields: bool,
    ) -> Result<Self, Refusal> {
        let home = Site::Aboard { ship: ship.id };
        let beam = |hex, other| Beam { unit: ship, hex, other, uses: 1, drop_shields };
        let (unit, pickup) = match battle.find(id) {
            Ok(unit) => {
                require!(
                    as_suit(unit)?.consent == Some(ship.side) || unit.side == ship.side,
                    "fleet.power-armor.transport",
                    "{ship} can beam {unit} only with its owner's consent"
                );
                (unit, Some(beam(unit.hex, None)))
            }
            Err(_) => {
                let (unit, _) = own_suit(battle, ship.side, id)?;
                let Some(site) = trooper::site_of(unit).filter(|_| to.site().is_none()) else {
                    return Err(refusal!(
                        "fleet.power-armor.transport",
                        "This beams a suit into space or out of it; between sites, use `beam_out` or `beam_in`"
                    ));
                };
                (
                    unit,
                    (site != home).then(|| Beam::to_site(battle, ship, site, 1, drop_shields)).transpose()?,
                )
            }
        };
        to.admits(battle, unit)?;
        let delivery = beam(to.locate(battle)?, to.ship(battle));
        let mut legs: Vec<_> =
            pickup.into_iter().chain((to.site() != Some(home)).then_some(delivery)).collect();
        legs.sort_by_key(|leg| leg.other.is_some());
        Ok(Self { unit, legs })
    }
}

impl Act for Action {
    fn phase(&self) -> Phase {
        match self {
            Self::BeamSuit { .. } => Phase::Transporters,
            Self::ConsentToBeaming { .. } => Phase::FireControl,
        }
    }

    fn claim(&self) -> String {
        match self {
            Self::BeamSuit { suit, .. } => format!("beaming {suit}"),
            Self::ConsentToBeaming { .. } => "its consent".to_owned(),
        }
    }

    fn check(&self, battle: &Battle, unit: &Unit, earlier: &[&registry::Action]) -> Legality {
        match *self {
            Self::BeamSuit { suit, to, drop_shields } => {
                unit.as_ship()?;
                let Journey { legs, .. } = Journey::plan(battle, unit, suit, to, drop_shields)?;
                legs.iter().try_for_each(|leg| leg.check(battle, earlier))
            }
            Self::ConsentToBeaming { side } => {
                as_suit(unit)?;
                side.map_or(Ok(()), |side| controlling_seat(&battle.setup.sides, side, None).map(drop))
            }
        }
    }

    fn draw(&self, _: &Unit) -> Option<Draw> {
        matches!(self, Self::BeamSuit { .. }).then(|| transporter::draw(1))
    }

    fn transporters(&self) -> u32 {
        matches!(self, Self::BeamSuit { .. }).into()
    }

    fn perform(&self, play: &mut Play<'_>, actor: &Unit) -> Step {
        match *self {
            Self::ConsentToBeaming { side } => play.emit(RULE, Event::SuitConsented { suit: actor.id, side }),
            Self::BeamSuit { suit, to, drop_shields } => {
                let battle = play.state().clone();
                let Ok(Journey { unit, legs }) = Journey::plan(&battle, actor, suit, to, drop_shields) else {
                    return Ok(());
                };
                let Some((last, first)) = legs.split_last() else { return Ok(()) };
                first.iter().try_for_each(|leg| leg.clear_path(play))?;
                if last.operate(play)? > 0 {
                    to.receive(play, RULE, unit)?;
                }
            }
        }
        Ok(())
    }
}

impl Narrate for Action {
    fn narrate(&self, cast: &Cast) -> String {
        match self {
            Self::BeamSuit { suit, to, .. } => format!("beam {suit} to {}", to.narrate(cast)),
            Self::ConsentToBeaming { side: Some(side) } => format!("let {} beam it", cast.side(side)),
            Self::ConsentToBeaming { side: None } => "let no other side beam it".to_owned(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    /// This side's transporters may now take a suit out of space, besides its own side's.
    SuitConsented {
        suit: UnitId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        side: Option<SideId>,
    },
}

impl Fold for Event {
    fn fold(&self, battle: &mut Battle) {
        let Self::SuitConsented { suit, side } = *self;
        change(battle, suit, |suit| suit.consent = side);
    }
}

impl Narrate for Event {
    fn narrate(&self, cast: &Cast) -> String {
        let Self::SuitConsented { suit, side } = *self;
        format!("{suit} will {}", Action::ConsentToBeaming { side }.narrate(cast))
    }
}
