//! What a setup keeps secret of suits: their hideouts (`fleet.power-armor.detection`) and, until they are
//! issued, whether their ship's readiness has charged them.

use std::collections::BTreeMap;

use super::place::{Departure, Place};
use super::roster::{MOST_SUITS, roster};
use super::{as_suit, snapshots, suit};
use crate::base::terrain::radiation::is_irradiated;
use crate::core::setup::Draft;
use crate::prelude::*;
use crate::registry;

const RULE: RuleId = rule!("fleet.power-armor.detection");
/// An enemy this near finds a hidden suit.
const FOUND_WITHIN: u32 = 1;
/// The least readiness at which packs start charged.
const CHARGED_AT: u32 = 2;
/// With an enemy ship this near, coming out of hiding is a ready-made choice.
const AMBUSH_RANGE: u32 = 5;

/// What the other sides are not told of a ship's suits.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Outfit {
    /// The hex of each of its suits that the setup hides.
    #[schema(value_type = BTreeMap<String, Hex>)]
    hideouts: BTreeMap<UnitId, Hex>,
}

/// How a ship's suits start.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sealed {
    /// Whether their packs are charged and loaded.
    pub(super) charged: bool,
    #[schema(value_type = BTreeMap<String, Hex>)]
    pub(super) hideouts: BTreeMap<UnitId, Hex>,
}

pub(super) fn prepare(battle: &Battle, draft: &Draft, flaws: &mut Flaws, secrets: &mut Secrets) {
    let roster = roster(battle);
    for (place, (given, unit)) in draft.ships.iter().zip(battle.units()).enumerate() {
        let hideouts = &given.systems.power_armor.hideouts;
        let own = || roster.iter().filter(|entry| entry.given.ship == unit.id);
        let mut hidden: Vec<_> = own().filter(|entry| entry.given.hidden).map(|entry| entry.id).collect();
        hidden.sort();
        let field = format!("ships[{place}].systems.power_armor.hideouts");
        if roster.len() <= MOST_SUITS && !hideouts.keys().eq(&hidden) {
            let detail =
                format!("{unit} needs one hideout for each of its {} hidden suits, by id", hidden.len());
            flaws.add(&field, Refusal::new(RULE, detail));
        }
        flaws.check(
            &field,
            hideouts.values().try_for_each(|&hex| Place::holding(hex).locate(battle).map(drop)),
        );
        if own().next().is_some() {
            let (charged, hideouts) = (given.readiness >= CHARGED_AT, hideouts.clone());
            secrets.tell(
                unit.side,
                rule!("fleet.readiness"),
                Secret::SuitsReadied { ship: unit.id, charged, hideouts },
            );
        }
    }
}

fn show(play: &mut Play<'_>, unit: &Unit, course: Departure) {
    course.set_out(play, RULE, unit, unit.hex, Moment::default());
}

/// Shows each hidden suit that an enemy has come upon, or that radiation has reached.
pub(super) fn show_found(play: &mut Play<'_>) {
    let battle = play.state();
    let is_found = |unit: &Unit| {
        battle.enemies_of(unit).any(|enemy| unit.range_to(enemy) <= FOUND_WITHIN)
            || is_irradiated(battle, unit.hex)
    };
    for (unit, _) in snapshots(battle, |unit, _| unit.status == Fate::Hidden && is_found(unit)) {
        show(play, &unit, Departure { facing: None, stopped: true });
    }
}

pub(super) fn offer(battle: &Battle, unit: &Unit, window: Window, offers: &mut Offers) {
    if window == Window::Activity && unit.status == Fate::Hidden && suit(unit).is_some() {
        let action = Action::BreakCover { facing: None, stopped: false };
        offers.add("suits", action, battle.has_enemy_ship_within(unit, AMBUSH_RANGE));
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Action {
    /// A hidden suit shows itself, so that it can move and act.
    BreakCover {
        /// By default, towards the nearest enemy ship.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        facing: Option<Direction>,
        /// Whether its speed is 0, and not 1.
        #[serde(default, skip_serializing_if = "is_default")]
        stopped: bool,
    },
}

impl Act for Action {
    fn phase(&self) -> Phase {
        Phase::FireControl
    }

    fn claim(&self) -> String {
        "its cover".to_owned()
    }

    fn check(&self, _: &Battle, unit: &Unit, _: &[&registry::Action]) -> Legality {
        as_suit(unit)?;
        require!(unit.status == Fate::Hidden, "fleet.power-armor.detection", "{unit} is not hidden");
        Ok(())
    }

    fn perform(&self, play: &mut Play<'_>, unit: &Unit) -> Step {
        let Self::BreakCover { facing, stopped } = *self;
        show(play, unit, Departure { facing, stopped });
        Ok(())
    }
}

impl Narrate for Action {
    fn narrate(&self, _: &Cast) -> String {
        "break cover".to_owned()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Secret {
    /// Whether the packs of a ship's suits start charged, and where its hidden suits are.
    SuitsReadied {
        ship: UnitId,
        charged: bool,
        #[schema(value_type = BTreeMap<String, Hex>)]
        hideouts: BTreeMap<UnitId, Hex>,
    },
}

impl Fold for Secret {
    fn fold(&self, battle: &mut Battle) {
        let Self::SuitsReadied { ship, charged, hideouts } = self.clone();
        battle.change(ship, |unit| unit.sealed.systems.power_armor = Sealed { charged, hideouts });
    }
}

impl Narrate for Secret {
    fn narrate(&self, cast: &Cast) -> String {
        let Self::SuitsReadied { ship, charged, hideouts } = self;
        let hidden: String = hideouts.iter().map(|(suit, hex)| format!("; {suit} hides in {hex}")).collect();
        let state = if *charged { "charged" } else { "empty" };
        format!("The suits of {} start with their packs {state}{hidden}", cast.unit(ship))
    }
}
