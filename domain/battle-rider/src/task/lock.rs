//! The tasks of sensors and jammers (`battle-rider.lock`, `battle-rider.jamming`).

use serde::{Deserialize, Serialize};
use umpire_kernel::wire::ToSchema;
use umpire_kernel::{Modifier, Refusal, RuleId};

use super::{Band, Degree, Task};
use crate::charts::{Crew, Size};
use crate::switches::Switches;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Sensor {
    #[default]
    Passive,
    Active,
}

/// One sensor's attempt on one counter.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lock {
    pub(crate) sensor: Sensor,
    /// The sensor's, as it is set.
    pub(crate) short_range: u8,
    pub(crate) range: u16,
    /// That of the target's largest undocked ship. Without it, no signature is counted.
    #[serde(default)]
    pub(crate) size: Option<Size>,
    #[serde(default)]
    pub(crate) locked_last_turn: bool,
    /// Whether the target has an array unfolded.
    #[serde(default)]
    pub(crate) unfolded: bool,
    /// Whether the target spent G-turns this turn.
    #[serde(default)]
    pub(crate) spent_g_turns: bool,
    /// Whether the target fired beams last turn or launched this turn.
    #[serde(default)]
    pub(crate) fired: bool,
    /// The longest short range that the target emits at; 0 if it has not gone active.
    #[serde(default)]
    pub(crate) emission: u8,
    /// How the target's jam task came out.
    #[serde(default)]
    pub(crate) jamming: Degree,
    /// Whether the observer is surprised.
    #[serde(default)]
    pub(crate) surprised: bool,
}

/// One row of the table of modifiers: whether it applies, and its value for each sensor.
struct Row(bool, RuleId, &'static str, i32, i32);

impl Lock {
    pub(crate) fn task(&self, rules: Switches, crew: Crew) -> Result<Task, Refusal> {
        require!(self.short_range > 0, "battle-rider.lock", "A sensor with no short range is blind");
        let is_active = self.sensor == Sensor::Active;
        require!(
            !(is_active && self.surprised),
            "battle-rider.surprised-side",
            "A surprised side cannot go active"
        );
        let modifiers = self.modifiers(self.sensor);
        let ordinary = self.by(rules, crew, rule!("battle-rider.range-bands"), 0, modifiers);
        if is_active || !rules.going_active || self.emission == 0 {
            return ordinary;
        }
        // There is no echo for a jammer to spoil.
        let modifiers = Self { jamming: Degree::Failure, ..*self }.modifiers(Sensor::Active);
        let by_emission =
            self.by(rules, crew, rule!("battle-rider.going-active"), self.emission, modifiers)?;
        Ok(ordinary.ok().filter(|task| task.level <= by_emission.level).unwrap_or(by_emission))
    }

    fn by(
        &self,
        rules: Switches,
        crew: Crew,
        method: RuleId,
        emission: u8,
        modifiers: Vec<Modifier>,
    ) -> Result<Task, Refusal> {
        let short_range = u16::from(self.short_range) + u16::from(emission);
        let band = Band::of(self.range, short_range);
        require!(
            rules.past_extreme_lock || band.doublings_past_extreme() == 0,
            "battle-rider.range-bands",
            "A short range of {short_range} reaches {} hexes, not {}",
            short_range << Band::EXTREME,
            self.range
        );
        Ok(Task::in_combat(
            rules,
            crew,
            band.terms(method, rule!("battle-rider.past-extreme-lock")),
            modifiers,
        ))
    }

    fn modifiers(&self, column: Sensor) -> Vec<Modifier> {
        let lock = || rule!("battle-rider.lock");
        let (active, passive) = self.size.map_or((0, 0), |size| (size.row().active, size.row().passive));
        let table = [
            Row(true, lock(), "signature", active, passive),
            Row(self.locked_last_turn, lock(), "locked last turn", -1, -1),
            Row(self.range <= 1, lock(), "range 0 or 1", -1, -1),
            Row(self.unfolded, rule!("battle-rider.array"), "target's array unfolded", -1, 0),
            Row(self.spent_g_turns, lock(), "target spent G-turns", 0, -1),
            Row(self.fired, lock(), "target fired or launched", 0, -1),
            Row(self.emission > 0, rule!("battle-rider.emissions"), "target has gone active", 0, -1),
            Row(true, rule!("battle-rider.jamming"), "jammed", self.jamming.successes().into(), 0),
            Row(self.surprised, rule!("battle-rider.surprised-side"), "observer surprised", 0, 1),
        ];
        let term = |Row(applies, rule, reason, active, passive)| {
            let value = if column == Sensor::Active { active } else { passive };
            (applies && value != 0).then(|| Modifier::new(rule, reason, value))
        };
        table.into_iter().filter_map(term).collect()
    }
}

/// A jammer's attempt to spoil an active lock.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Jam {
    pub(crate) jammer_tech_level: u8,
    pub(crate) observer_tech_level: u8,
}

impl Jam {
    pub(crate) fn reaches(short_range: u8, range: u16) -> bool {
        short_range > 0 && Band::of(range, short_range.into()).doublings_past_extreme() == 0
    }

    pub(crate) fn task(self, rules: Switches, crew: Crew) -> Task {
        let term = |reason, value| Modifier::new(rule!("battle-rider.jamming"), reason, value);
        let lead = (i32::from(self.observer_tech_level) - i32::from(self.jammer_tech_level)).clamp(-2, 2);
        let modifiers = (lead != 0).then(|| term("tech level", lead));
        Task::in_combat(rules, crew, vec![term("jamming", 2)], modifiers.into_iter().collect())
    }
}
