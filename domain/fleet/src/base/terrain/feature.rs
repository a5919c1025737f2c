//! One feature of the map: its kind, its shape, and what a setup may say of it.

use std::fmt;

use umpire_kernel::picture::{self, Colour};

use crate::prelude::*;

/// The limit on a feature's radius, and on its distance from the origin.
const FURTHEST: u32 = 1000;
const STRONGEST_WAVE: u32 = 100;

id! {
    /// A feature of the map, such as `tessa`.
    pub(crate) struct FeatureId;
}

/// A kind of terrain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "title_case")]
pub(crate) enum TerrainKind {
    Planet,
    Moon,
    Sun,
    BlackHole,
    NeutronStar,
    Pulsar,
    AsteroidField,
    RadiationZone,
    HeatZone,
    IonStorm,
    Nebula,
    GravityWave,
    NovaFront,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    /// One hex.
    Body,
    /// Every hex within a radius.
    Zone,
    Everywhere,
    /// An endless row of hexes.
    Front,
}

impl TerrainKind {
    fn extent(self) -> Extent {
        match self {
            Self::Planet | Self::Moon | Self::Sun | Self::BlackHole | Self::NeutronStar | Self::Pulsar => {
                Extent::Body
            }
            Self::AsteroidField | Self::RadiationZone | Self::HeatZone | Self::IonStorm => Extent::Zone,
            Self::Nebula => Extent::Everywhere,
            Self::GravityWave | Self::NovaFront => Extent::Front,
        }
    }

    fn colour(self) -> Colour {
        match self {
            Self::Planet => "#3f8f7a",
            Self::Moon => "#b8bcc8",
            Self::AsteroidField => "#9a8060",
            Self::Sun => "#ffd166",
            Self::BlackHole => "#000",
            Self::NeutronStar => "#d6e6ff",
            Self::Pulsar => "#e07ad0",
            Self::RadiationZone => "#8fc43f",
            Self::HeatZone | Self::NovaFront => "#f0803c",
            Self::IonStorm => "#3fa7d6",
            Self::Nebula => "#a45cc4",
            Self::GravityWave => "#7f86e8",
        }
    }
}

/// One piece of terrain.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = TerrainFeature)]
pub(crate) struct Feature {
    pub(crate) id: FeatureId,
    pub(crate) kind: TerrainKind,
    /// A body's hex, a zone's centre, or any hex of a wave or front. By default, the origin.
    #[serde(default)]
    pub(crate) hex: Hex,
    /// How far a field, zone or storm reaches from its centre. By default it fills the map.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) radius: Option<u32>,
    /// A wave or front faces between this direction and the next one clockwise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) heading: Option<Direction>,
    /// The damage that a gravity wave does, from 1 to 100.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) strength: Option<u32>,
    /// The turn for which it appears, if not the first. A body is there throughout.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) first_turn: Option<u32>,
    /// The turn after which it is gone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) last_turn: Option<u32>,
}

impl Feature {
    /// How far a hex is from the nearest part of it.
    pub(crate) fn distance_to(&self, hex: Hex) -> u32 {
        let range = self.hex.distance(hex);
        match (self.kind.extent(), self.heading) {
            (Extent::Front, Some(heading)) => {
                let ([q, r, _], along) = (self.hex.vector_to(hex), heading.turned(2).step());
                (q * i32::from(along.r) - r * i32::from(along.q)).unsigned_abs()
            }
            (Extent::Body | Extent::Front, _) => range,
            (Extent::Zone | Extent::Everywhere, _) => {
                self.radius.map_or(0, |radius| range.saturating_sub(radius))
            }
        }
    }

    pub(crate) fn covers(&self, hex: Hex) -> bool {
        self.distance_to(hex) == 0
    }

    pub(super) fn whereabouts(&self) -> String {
        match (self.kind.extent(), self.radius, self.heading) {
            (Extent::Body, ..) => format!("in {}", self.hex),
            (_, Some(radius), _) => format!("within {radius} of {}", self.hex),
            (_, _, Some(heading)) => format!("through {}, heading {heading}", self.hex),
            _ => "all over the map".to_owned(),
        }
    }

    pub(super) fn paint(&self, picture: &mut Picture) {
        let shape = match (self.kind.extent(), self.radius, self.heading) {
            (Extent::Body, ..) => picture::Shape::Body(self.hex),
            (_, Some(radius), _) => picture::Shape::Within { centre: self.hex, radius },
            (_, _, Some(heading)) => picture::Shape::Row { through: self.hex, along: heading.turned(2) },
            _ => picture::Shape::Everywhere,
        };
        picture.paint(self.kind.to_string().to_lowercase(), self.kind.colour(), shape);
    }

    pub(super) fn check(&self, battle: &Battle, field: &str, flaws: &mut Flaws) {
        let mut check = |name: &str, is_sound: bool, detail: &str| {
            if !is_sound {
                flaws.add(format!("{field}.{name}"), refusal!("fleet.terrain", "{detail}"));
            }
        };
        let (extent, turns) = (self.kind.extent(), battle.setup.turns);
        check(
            "hex",
            self.hex.distance(Hex::default()) <= FURTHEST,
            &format!("Terrain lies within {FURTHEST} hexes of the origin"),
        );
        check(
            "radius",
            self.radius.is_none_or(|radius| extent == Extent::Zone && radius <= FURTHEST),
            &format!("Only a field, a zone or a storm has a radius, of at most {FURTHEST}"),
        );
        check(
            "heading",
            self.heading.is_some() == (extent == Extent::Front),
            "A gravity wave or a nova front needs a heading, and nothing else has one",
        );
        let is_wave = self.kind == TerrainKind::GravityWave;
        check(
            "strength",
            self.strength.map_or(!is_wave, |strength| is_wave && (1..=STRONGEST_WAVE).contains(&strength)),
            &format!("A gravity wave needs a strength from 1 to {STRONGEST_WAVE}, and nothing else has one"),
        );
        let first = self.first_turn.unwrap_or(1);
        for (name, turn, earliest) in
            [("first_turn", self.first_turn, 1), ("last_turn", self.last_turn, first)]
        {
            check(
                name,
                turn.is_none_or(|turn| extent != Extent::Body && (earliest..=turns).contains(&turn)),
                "A body is there throughout; other terrain comes and then goes within the battle's turns",
            );
        }
    }
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} {}", self.kind.to_string().to_lowercase(), self.id)
    }
}
