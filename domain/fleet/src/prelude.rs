//! The words that nearly every subject of `fleet` uses.

pub(crate) use serde::{Deserialize, Serialize};
pub(crate) use strum::VariantNames;
pub(crate) use umpire_kernel::hex::{Direction, Hex};
pub(crate) use umpire_kernel::picture::Picture;
pub(crate) use umpire_kernel::wire::{Tagged, ToSchema, is_default};
pub(crate) use umpire_kernel::{
    Cast, Flaws, Modifier, Narrate, Refusal, RuleId, Seat, SeatId, SideId, Step, UnitId,
};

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

/// A stage of a battle being played: its state, its dice and its log.
pub(crate) type Play<'a> = umpire_kernel::Resolution<'a, Battle>;
pub(crate) type Secrets = umpire_kernel::Secrets<Battle>;
/// The answer to "may this be done?".
pub(crate) type Verdict = Result<(), Refusal>;
