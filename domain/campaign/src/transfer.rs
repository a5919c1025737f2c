//! Moving units and points: between factions (`campaign.transfer`), and between ships (`campaign.passengers`).

use umpire_kernel::check_name;

use super::prelude::*;

const RULE: RuleId = rule!("campaign.transfer");

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Order {
    /// Gives a unit to another faction. Its suits and officers stay behind, in reserve.
    TransferUnit { unit: UnitId, to: SideId },
    /// Pays another faction.
    TransferFunds { amount: u32, to: SideId },
    /// Puts a suit or an officer on a ship, or with none into reserve.
    AssignUnit {
        unit: UnitId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        aboard: Option<UnitId>,
    },
    /// Gives a unit another name. Its id stays.
    RenameUnit { unit: UnitId, name: String },
    /// Strikes a unit off the roster, for nothing in return.
    DisbandUnit { unit: UnitId },
}

impl Campaign {
    /// The ship that a unit is aboard, if it can be aboard that one.
    pub(crate) fn check_berth(&self, unit: &Unit) -> Result<Option<&Unit>, Refusal> {
        let Some(id) = unit.aboard else { return Ok(None) };
        let ship = self.free_unit(unit.faction, id)?;
        let (own, theirs) = (self.setup.ware(&unit.design)?, self.setup.ware(&ship.design)?);
        require!(own.design.is_none(), "campaign.passengers", "{unit} does not serve aboard another unit");
        let can_carry = theirs.design.is_some() && theirs.ruleset == own.ruleset;
        require!(can_carry, "campaign.passengers", "{ship} cannot carry {unit}");
        Ok(Some(ship))
    }

    /// Refuses a passenger that its ship could not take into battle along with the others.
    pub(crate) fn check_embarked(&self, unit: &Unit) -> Result<(), Refusal> {
        let Some(ship) = self.check_berth(unit)? else { return Ok(()) };
        self.check_fit(ship, self.passengers(ship).filter(|other| other.id != unit.id).chain([unit]))
    }
}

impl Order {
    pub(crate) fn effects(&self, campaign: &Campaign, giver: &Faction) -> Result<Effects, Refusal> {
        let (from, mut effects) = (&giver.charter, Effects::default());
        let other = |to: SideId| {
            require!(to != from.id, "campaign.transfer", "A transfer is to another faction");
            campaign.faction(to).map(|faction| &faction.charter)
        };
        match *self {
            Self::TransferUnit { unit, to } => {
                let (unit, to) = (campaign.free_unit(from.id, unit)?, other(to)?);
                require!(
                    unit.landed_from.is_none(),
                    "campaign.landing",
                    "{unit} is a landing party, and stays with its ship"
                );
                campaign.check_all_aboard(unit)?;
                effects.release(RULE, campaign, unit, format!("is given to {}", to.name));
                effects.enlist(
                    RULE,
                    Unit { faction: to.id, aboard: None, ..unit.clone() },
                    format!("is given by {}", from.name),
                );
            }
            Self::TransferFunds { amount, to } => {
                let to = other(to)?;
                require!(amount > 0, "campaign.transfer", "A payment is of 1 point or more");
                effects.charge(RULE, giver, amount, format!("a payment to {}", to.name))?;
                effects.credit(RULE, to.id, amount.into(), format!("a payment from {}", from.name));
            }
            Self::AssignUnit { unit, aboard } => {
                let unit = campaign.free_unit(from.id, unit)?;
                require!(unit.aboard != aboard, "campaign.passengers", "{unit} is there already");
                let moved = Unit { aboard, ..unit.clone() };
                campaign.check_embarked(&moved)?;
                let how = campaign
                    .check_berth(&moved)?
                    .map_or("goes into reserve".to_owned(), |ship| format!("goes aboard {ship}"));
                effects.amend(rule!("campaign.passengers"), moved, how);
            }
            Self::RenameUnit { unit, ref name } => {
                let unit = campaign.free_unit(from.id, unit)?;
                check_name(name)?;
                effects.amend(
                    rule!("campaign.roster"),
                    Unit { name: name.clone(), ..unit.clone() },
                    format!("is the new name of {unit}"),
                );
            }
            Self::DisbandUnit { unit } => {
                effects.release(
                    rule!("campaign.roster"),
                    campaign,
                    campaign.free_unit(from.id, unit)?,
                    "is disbanded",
                );
            }
        }
        Ok(effects)
    }
}

impl Narrate for Order {
    fn narrate(&self, cast: &Cast) -> String {
        match self {
            Self::TransferUnit { unit, to } => format!("Give {unit} to {}", cast.side(to)),
            Self::TransferFunds { amount, to } => format!("Pay {amount} points to {}", cast.side(to)),
            Self::AssignUnit { unit, aboard: Some(ship) } => format!("Put {unit} aboard {ship}"),
            Self::AssignUnit { unit, aboard: None } => format!("Put {unit} into reserve"),
            Self::RenameUnit { unit, name } => format!("Name {unit} \"{name}\""),
            Self::DisbandUnit { unit } => format!("Disband {unit}"),
        }
    }
}
