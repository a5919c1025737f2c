//! Dark matter damage (`fleet.dark-matter-damage`): each hit that gets inside follows one row of the chart.

use crate::core::damage::Internals;
use crate::prelude::*;

pub(crate) struct DarkMatter;

impl Supplement for DarkMatter {
    fn is_in_play(&self, equipment: &Equipment<'_>) -> bool {
        equipment.has(Tag::DarkMatter)
    }

    fn allocate(&self, play: &mut Play<'_>, volley: &Volley, internals: u32) -> Step<bool> {
        if !volley.hits.iter().any(|hit| hit.is(Tag::DarkMatter)) {
            return Ok(false);
        }
        let mut chart = Internals::new(volley.target, Some(volley));
        // The defences have stopped the earliest hits.
        let (mut stopped, mut ordinary) = (volley.damage().saturating_sub(internals), internals);
        for hit in &volley.hits {
            let points = hit.damage.saturating_sub(stopped);
            stopped = stopped.saturating_sub(hit.damage);
            let Some(unit) =
                play.state().snapshot(volley.target).filter(|_| points > 0 && hit.is(Tag::DarkMatter))
            else {
                continue;
            };
            let roll = play.roll(2, 6, format_args!("dark matter inside {unit}"))?;
            play.emit(
                rule!("fleet.dark-matter-damage"),
                Event::DarkMatterSpread { ship: unit.id, points, roll },
            );
            (0..points).try_for_each(|_| chart.score(play, roll))?;
            ordinary -= points;
        }
        chart.roll(play, ordinary)?;
        Ok(true)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    /// The internal damage of one hit all follows the row for this roll.
    DarkMatterSpread { ship: UnitId, points: u32, roll: u8 },
}

impl Fold for Event {
    fn fold(&self, _: &mut Battle) {}
}

impl Narrate for Event {
    fn narrate(&self, cast: &Cast) -> String {
        let Self::DarkMatterSpread { ship, points, roll } = self;
        format!("Dark matter does {points} damage inside {}, all on a roll of {roll}", cast.unit(ship))
    }
}
