//! The power that a ship has, and which kinds of it can pay for what (`fleet.energy`).

use std::collections::BTreeMap;

use crate::prelude::*;
use crate::registry::SYSTEMS;

/// The kind of power that something needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Source {
    /// From the centre warp engine.
    CenterWarp,
    /// From warp engines.
    Engines,
    /// From warp engines or warp reactors.
    Warp,
    /// From impulse engines.
    Impulse,
    /// From impulse engines or auxiliary reactors, or ionised.
    Ion,
    /// From anywhere, batteries included.
    Any,
}

impl Source {
    const ALL: [Self; 6] = [Self::CenterWarp, Self::Engines, Self::Warp, Self::Impulse, Self::Ion, Self::Any];

    pub(crate) fn boxes(self) -> &'static [BoxKind] {
        use BoxKind::{Apr, Awr, CenterWarp, Impulse, LeftWarp, RightWarp};
        match self {
            Self::CenterWarp => &[CenterWarp],
            Self::Engines => &BoxKind::WARP,
            Self::Warp => &[LeftWarp, RightWarp, CenterWarp, Awr],
            Self::Impulse => &[Impulse],
            Self::Ion => &[Impulse, Apr],
            Self::Any => &[LeftWarp, RightWarp, CenterWarp, Awr, Impulse, Apr],
        }
    }

    /// Whether all power of the `other` kind is also of this kind.
    pub(crate) fn includes(self, other: Self) -> bool {
        other.boxes().iter().all(|kind| self.boxes().contains(kind))
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::CenterWarp => "centre warp power",
            Self::Engines => "warp engine power",
            Self::Warp => "warp power",
            Self::Impulse => "impulse power",
            Self::Ion => "ion power",
            Self::Any => "power",
        }
    }
}

/// What something costs, in each kind of power.
pub(crate) type Price = BTreeMap<Source, Energy>;

/// A ship's power, and the demands on it so far.
///
/// Any two kinds are nested or apart, so the demands can be met exactly when no kind is overdrawn.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    supply: [Energy; 6],
    demand: [Energy; 6],
    pub(super) life_support: Energy,
}

impl Budget {
    /// With life support paid, as far as there is power for it.
    pub(crate) fn new(unit: &Unit, ship: &Ship) -> Self {
        let mut supply = Source::ALL.map(|source| Energy::points(ship.total(source.boxes())));
        supply[Source::Any as usize] +=
            unit.sealed.batteries + SYSTEMS.iter().map(|system| system.extra_power(unit, ship)).sum();
        supply[Source::Ion as usize] += Energy::points(ship.design.ionised);
        let halves = match unit.size_class {
            _ if ship.crippled => 0,
            0 | 1 => 6,
            size => 5_u32.saturating_sub(size),
        };
        let life_support = (Energy::HALF * halves).min(supply[Source::Any as usize]);
        Self { supply, demand: [Energy::ZERO; 6], life_support }.with([(Source::Any, life_support)])
    }

    pub(crate) fn with(mut self, price: impl IntoIterator<Item = (Source, Energy)>) -> Self {
        for (needed, amount) in price {
            for source in Source::ALL.into_iter().filter(|source| source.includes(needed)) {
                self.demand[source as usize] += amount;
            }
        }
        self
    }

    /// Pays a price if there is power for it.
    pub(super) fn afford(&mut self, price: impl IntoIterator<Item = (Source, Energy)>) -> bool {
        let after = self.with(price);
        let is_sound = after.overdrawn().is_none();
        if is_sound {
            *self = after;
        }
        is_sound
    }

    pub(super) fn overdrawn(&self) -> Option<Source> {
        Source::ALL.into_iter().find(|&source| self.demand(source) > self.supply(source))
    }

    pub(super) fn supply(&self, source: Source) -> Energy {
        self.supply[source as usize]
    }

    pub(super) fn demand(&self, source: Source) -> Energy {
        self.demand[source as usize]
    }

    pub(super) fn supplies(&self) -> Price {
        Source::ALL.into_iter().zip(self.supply).collect()
    }

    /// How much more of a kind of power could be spent.
    pub(super) fn room(&self, needed: Source) -> Energy {
        let sources = Source::ALL.into_iter().filter(|source| source.includes(needed));
        sources.map(|source| self.supply(source) - self.demand(source)).min().unwrap_or_default()
    }
}
