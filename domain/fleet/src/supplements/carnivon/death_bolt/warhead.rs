//! What a death bolt's warhead can be traded for (`fleet.death-bolt.modification`).

use crate::prelude::*;

/// The points of warhead that one deck crew action changes. A focused burst costs as many.
const POINTS_AN_ACTION: u32 = 6;
/// The points that buy one of armour or of negative tractor.
const DEAR: u32 = 2;

/// The points of a death bolt's warhead that are given up for each purpose.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct WarheadChanges {
    /// Every 2 give a point of negative tractor.
    #[serde(skip_serializing_if = "is_default")]
    anti_tractor: u32,
    /// Each gives a point of ECM.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) ecm: u32,
    /// Every 2 add a point to the damage that destroys the bolt.
    #[serde(skip_serializing_if = "is_default")]
    armor: u32,
    /// Each gives an anti-drone round.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) spit_fire: u32,
    /// The range, from 1 to 3, at which the bolt fires what is left as a focused burst. That costs 6.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) burst_range: Option<u32>,
}

impl WarheadChanges {
    /// One action's worth of each kind of change.
    pub(super) fn samples() -> [Self; 5] {
        let none = Self::default();
        [
            Self { anti_tractor: POINTS_AN_ACTION, ..none },
            Self { ecm: POINTS_AN_ACTION, ..none },
            Self { armor: POINTS_AN_ACTION, ..none },
            Self { spit_fire: POINTS_AN_ACTION, ..none },
            Self { burst_range: Some(3), ..none },
        ]
    }

    fn points(self) -> u32 {
        let burst = self.burst_range.map_or(0, |_| POINTS_AN_ACTION);
        [self.anti_tractor, self.ecm, self.armor, self.spit_fire].into_iter().fold(burst, u32::saturating_add)
    }

    pub(super) fn actions(self) -> u32 {
        self.points().div_ceil(POINTS_AN_ACTION)
    }

    pub(super) fn armor(self) -> u32 {
        self.armor / DEAR
    }

    pub(super) fn negative_tractor(self) -> u32 {
        self.anti_tractor / DEAR
    }

    /// The damage that a warhead does after these changes.
    pub(super) fn damage(self, warhead: u32) -> u32 {
        warhead.saturating_sub(self.points()) / if self.burst_range.is_some() { 2 } else { 1 }
    }

    /// These changes and `more`, to a warhead of this strength.
    pub(super) fn and(self, more: Self, warhead: u32) -> Result<Self, Refusal> {
        let left = warhead.saturating_sub(self.points());
        require!(
            (1..=left).contains(&more.points()),
            "fleet.death-bolt.modification",
            "A change takes at least 1 point of warhead, and this bolt has {left} left"
        );
        require!(
            more.armor.is_multiple_of(DEAR),
            "fleet.death-bolt.armor",
            "Armour takes {DEAR} points of warhead at a time"
        );
        require!(
            more.anti_tractor.is_multiple_of(DEAR),
            "fleet.death-bolt.anti-tractor",
            "Negative tractor takes {DEAR} points of warhead at a time"
        );
        require!(
            more.burst_range.is_none_or(|range| (1..=3).contains(&range) && self.burst_range.is_none()),
            "fleet.death-bolt.focused-burst",
            "A bolt has one focused burst, set for a range from 1 to 3"
        );
        Ok(Self {
            anti_tractor: self.anti_tractor + more.anti_tractor,
            ecm: self.ecm + more.ecm,
            armor: self.armor + more.armor,
            spit_fire: self.spit_fire + more.spit_fire,
            burst_range: self.burst_range.or(more.burst_range),
        })
    }
}

impl std::fmt::Display for WarheadChanges {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let gains = [
            (self.negative_tractor(), "negative tractor"),
            (self.ecm, "ECM"),
            (self.armor(), "armour"),
            (self.spit_fire, "spit-fire"),
        ];
        let gains =
            gains.iter().filter(|(amount, _)| *amount > 0).map(|(amount, what)| format!("{amount} {what}"));
        let burst = self.burst_range.map(|range| format!("a focused burst at range {range}"));
        if is_default(self) {
            f.pad("a plain warhead")
        } else {
            f.pad(&umpire_kernel::listed(gains.chain(burst)))
        }
    }
}
