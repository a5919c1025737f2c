//! Beaming parties and crew from place to place (`fleet.transporter.capacity`).

use super::{Beam, Event, RANGE, RULE, is_assault_ship, ready, unbooked};
use crate::base::hit_and_run::off_guard;
use crate::base::troops::{self, PARTIES_IN_A_CREW_UNIT, Parties, Party, PartyId, Site};
use crate::prelude::*;
use crate::registry;

/// What one transporter carries where there is no enemy.
const CREW_UNITS_A_USE: u32 = 2;

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Action {
    /// Beams parties and crew units from the ship to a site.
    BeamOut(Transfer),
    /// Beams the side's parties and crew units from a site to the ship.
    BeamIn(Transfer),
}

/// Who is beamed, and where the far end is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = BeamTransfer)]
pub(crate) struct Transfer {
    site: Site,
    #[serde(default, skip_serializing_if = "is_default")]
    parties: Parties,
    /// Crew units cross only between ships of one side.
    #[serde(default, skip_serializing_if = "is_default")]
    crew: u32,
    /// Whether each transporter carries two crew units or four parties, which needs a site with no enemy.
    /// Otherwise it carries one party.
    #[serde(default, skip_serializing_if = "is_default")]
    non_combat: bool,
    /// Whether to drop any of the seat's own shields that is in the way.
    #[serde(default, skip_serializing_if = "is_default")]
    drop_shields: bool,
}

/// The parties that one transporter carries at either rate.
fn capacity(non_combat: bool) -> u32 {
    if non_combat { CREW_UNITS_A_USE * PARTIES_IN_A_CREW_UNIT } else { 1 }
}

pub(super) fn offer(battle: &Battle, unit: &Unit, offers: &mut Offers) {
    let home = Site::Aboard { ship: unit.id };
    let is_near = |site: &Site| site.locate(battle).is_ok_and(|hex| unit.hex.distance(hex) <= RANGE);
    for site in Site::all(battle).filter(|&site| site != home).filter(is_near) {
        let non_combat = !site.is_hostile_to(battle, unit.side);
        let most = ready(battle, unit) * capacity(non_combat);
        let transfer = |parties, crew| Transfer { site, parties, crew, non_combat, drop_shields: true };
        let (here, there) = (off_guard(battle, home, unit.side), off_guard(battle, site, unit.side));
        let is_assault = is_assault_ship(unit) && !non_combat;
        let troopers = here.units(battle).into_iter().map(|trooper| PartyId::of(trooper.id));
        let specialists: Vec<_> = troopers.chain(Party::all().iter().rev().map(|party| party.id)).collect();
        let (wave, spearhead) = (here.first(most, &[]), here.first(most, &specialists));
        if spearhead != wave {
            offers.add("transporters", Action::BeamOut(transfer(spearhead, 0)), is_assault);
        }
        offers.add("transporters", Action::BeamOut(transfer(wave, 0)), is_assault);
        offers.add("transporters", Action::BeamIn(transfer(there.first(most, &[]), 0)), false);
        let crew = transfer(Parties::default(), CREW_UNITS_A_USE);
        offers.add("transporters", Action::BeamOut(crew.clone()), false);
        offers.add("transporters", Action::BeamIn(crew), false);
    }
}

impl Action {
    fn transfer(&self) -> &Transfer {
        let (Self::BeamOut(transfer) | Self::BeamIn(transfer)) = self;
        transfer
    }

    /// Where they come from, and where they go.
    fn ends(&self, unit: &Unit) -> (Site, Site) {
        let (home, site) = (Site::Aboard { ship: unit.id }, self.transfer().site);
        if matches!(self, Self::BeamOut(_)) { (home, site) } else { (site, home) }
    }

    /// The parties that it takes from the ship.
    pub(super) fn outbound(&self) -> Parties {
        if let Self::BeamOut(transfer) = self { transfer.parties.clone() } else { Parties::default() }
    }

    fn uses(&self) -> u32 {
        let Transfer { parties, crew, non_combat, .. } = self.transfer();
        let load = parties.total().saturating_add(crew.saturating_mul(PARTIES_IN_A_CREW_UNIT));
        load.div_ceil(capacity(*non_combat))
    }

    fn beam<'a>(&self, battle: &'a Battle, unit: &'a Unit) -> Result<Beam<'a>, Refusal> {
        let Transfer { site, drop_shields, .. } = *self.transfer();
        Beam::to_site(battle, unit, site, self.uses(), drop_shields)
    }

    fn check_crew(&self, battle: &Battle, unit: &Unit) -> Legality {
        let ((from, to), crew) = (self.ends(unit), self.transfer().crew);
        let friend = |site: Site| site.ship(battle).filter(|other| other.side == unit.side);
        let Some(source) = friend(to).and(friend(from)) else {
            return Err(refusal!(
                "fleet.transporter.capacity",
                "Crew units cross only between ships of one side"
            ));
        };
        require!(
            crew < source.as_ship()?.crew,
            "fleet.transporter.capacity",
            "{source} must keep a crew unit"
        );
        Ok(())
    }
}

impl Act for Action {
    fn phase(&self) -> Phase {
        Phase::Transporters
    }

    fn claim(&self) -> String {
        let way = if matches!(self, Self::BeamOut(_)) { "to" } else { "from" };
        match self.transfer().site {
            Site::Aboard { ship } => format!("beaming {way} {ship}"),
            Site::Surface { hex } => format!("beaming {way} {hex}"),
        }
    }

    fn check(&self, battle: &Battle, unit: &Unit, earlier: &[&registry::Action]) -> Legality {
        let Transfer { site, parties, crew, non_combat, .. } = self.transfer();
        parties.check_free(battle)?;
        require!(!parties.is_empty() || *crew > 0, "fleet.transporter.capacity", "Name someone to beam");
        self.beam(battle, unit)?.check(battle, earlier)?;
        require!(
            !non_combat
                || [*site, Site::Aboard { ship: unit.id }]
                    .iter()
                    .all(|end| !end.is_hostile_to(battle, unit.side)),
            "fleet.transporter.capacity",
            "With enemies at either end, a transporter carries one party"
        );
        let free = match self {
            Self::BeamOut(_) => unbooked(battle, unit, earlier),
            Self::BeamIn(_) => off_guard(battle, *site, unit.side),
        };
        require!(
            parties.minus(&free).is_empty(),
            "fleet.transporter.capacity",
            "{unit} cannot beam {parties}: it has {free} there to send"
        );
        if *crew > 0 { self.check_crew(battle, unit) } else { Ok(()) }
    }

    fn draw(&self, _: &Unit) -> Option<Draw> {
        Some(super::draw(self.uses()))
    }

    fn transporters(&self) -> u32 {
        self.uses()
    }

    fn perform(&self, play: &mut Play<'_>, unit: &Unit) -> Step {
        let (battle, Transfer { parties, crew, non_combat, .. }) = (play.state().clone(), self.transfer());
        let Ok(beam) = self.beam(&battle, unit) else { return Ok(()) };
        let room = beam.operate(play)? * capacity(*non_combat);
        let ((from, to), parties) = (self.ends(unit), parties.first(room, &[]));
        troops::depart(play, RULE, from, unit.side, parties.clone());
        troops::arrive(play, RULE, to, unit.side, parties);
        if let (Site::Aboard { ship: from }, Site::Aboard { ship: to }, 1.., 1..) = (from, to, *crew, room) {
            play.emit(rule!("fleet.transporter.capacity"), Event::CrewBeamed { from, to, crew: *crew });
        }
        Ok(())
    }
}

impl Narrate for Action {
    fn narrate(&self, cast: &Cast) -> String {
        let Transfer { site, parties, crew, .. } = self.transfer();
        let people =
            [(!parties.is_empty()).then(|| parties.to_string()), (*crew > 0).then(|| format!("{crew} crew"))];
        let way = if matches!(self, Self::BeamOut(_)) { "to" } else { "back from" };
        format!("beam {} {way} {}", umpire_kernel::listed(people.into_iter().flatten()), site.narrate(cast))
    }
}
