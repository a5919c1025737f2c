//! Suits in a campaign (`campaign.passengers`). One that comes home is whole, so only its packs last.

use serde_json::{Value, json};
use umpire_kernel::{Goods, Served, Work};

use super::homecoming::homecomings;
use super::setup::{QUARTER_POINTS_OF_PRICE, check_pack_space};
use super::{PackKind, PowerArmor};
use crate::base::crew_quality::Quality;
use crate::prelude::*;
use crate::veteran::{Career, Condition, Extras, MusteredShip, Veteran};

const SUIT: &str = "power-armor";

/// What a suit carries.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Carryover {
    packs: Vec<PackKind>,
}

impl Career for PowerArmor {
    fn passengers(&self) -> Vec<Goods> {
        let (id, name, class) = (SUIT.to_owned(), "Power Armor suit".to_owned(), "suit".to_owned());
        vec![Goods { id, name, price: QUARTER_POINTS_OF_PRICE / 4, class, repairs: false }]
    }

    fn muster(&self, ships: &[MusteredShip<'_>], _: &Value, systems: &mut Value) {
        let mut suits = Vec::new();
        for MusteredShip { veteran: ship, passengers, .. } in ships {
            // A poor crew can never have come by a suit, so it would have to buy one, which is refused.
            let owned = ship.condition.systems.crew_quality != Quality::Poor;
            suits.extend(passengers.iter().filter(|one| one.kind == SUIT).map(|suit| {
                let packs = &suit.condition.systems.power_armor.packs;
                json!({ "ship": ship.id, "id": suit.id, "packs": packs, "owned": owned })
            }));
        }
        systems["power_armor"]["suits"] = suits.into();
    }

    fn has_lost(&self, battle: &Battle, _: SideId, passenger: &Veteran) -> bool {
        homecomings(battle).iter().any(|verdict| verdict.suit == passenger.id && verdict.lost.is_some())
    }

    fn serve(&self, veteran: &Veteran, work: &Work<'_, Extras>, served: &mut Served<Condition>) -> Legality {
        if let Work::Equip(Extras { packs: Some(packs), .. }) = work {
            let is_suit = veteran.design.is_none() && veteran.kind == SUIT;
            require!(is_suit, "campaign.options", "{} is not a suit, and takes no packs", veteran.name);
            check_pack_space(packs)?;
            served.condition.systems.power_armor.packs.clone_from(packs);
        }
        Ok(())
    }
}
