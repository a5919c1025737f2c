//! The words that nearly every subject of `fleet` uses.

pub(crate) use serde::{Deserialize, Serialize};
pub(crate) use strum::VariantNames;
pub(crate) use utoipa::ToSchema;

pub(crate) use super::action::{Act, Offers, Task, Window};
pub(crate) use super::arcs::{FiringArc, Shield};
pub(crate) use super::battle::{Battle, View};
pub(crate) use super::clock::{Moment, QUARTER_TURN};
pub(crate) use super::damage::{Hit, Volley};
pub(crate) use super::energy::{Draw, Energy, Line, Source};
pub(crate) use super::hooks::{Aim, Deed, Fold, System};
pub(crate) use super::sequence::Phase;
pub(crate) use super::ship::{BoxKind, Part, Ship};
pub(crate) use super::unit::{Fate, Unit};
pub(crate) use super::weapons::{ModeId, Mount, MountId};
pub(crate) use crate::game::{
    Cast, Flaws, Modifier, Narrate, Refusal, RuleId, Seat, SeatId, SideId, Step, UnitId,
};
pub(crate) use crate::hex::{Direction, Hex};
pub(crate) use crate::picture::Picture;
pub(crate) use crate::wire::is_default;

/// A stage of a battle being played: its state, its dice and its log.
pub(crate) type Play<'a> = crate::game::Resolution<'a, Battle>;
pub(crate) type Secrets = crate::game::Secrets<Battle>;
/// The answer to "may this be done?".
pub(crate) type Verdict = Result<(), Refusal>;
