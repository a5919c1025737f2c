//! Commands, events and secrets with their rulesets' types hidden.
//!
//! Every `type` is unique across rulesets, so an entry or a command can be read without knowing its game.

use std::any::Any;
use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::wire::{self, Misread, Reader, Subject};
use crate::{Cast, GameCommand, GameEvent, Narrate, library};

/// A ruleset's order, event or secret.
pub trait WireValue: Any + Debug + Narrate + erased_serde::Serialize + Send + Sync + RefUnwindSafe {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Any + Debug + Narrate + PartialEq + Serialize + Send + Sync + RefUnwindSafe> WireValue for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

/// One of those, of any ruleset. A clone shares it.
#[derive(Debug, Clone)]
pub struct Erased(Arc<dyn WireValue>);

impl Erased {
    pub(crate) fn new(value: impl WireValue) -> Self {
        Self(Arc::new(value))
    }

    /// What it is, if that is a `T`.
    pub fn find<T: WireValue>(&self) -> Option<&T> {
        (self.0.as_ref() as &dyn Any).downcast_ref()
    }
}

impl PartialEq for Erased {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(other.0.as_ref())
    }
}

impl Serialize for Erased {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        erased_serde::serialize(self.0.as_ref(), serializer)
    }
}

impl Narrate for Erased {
    fn narrate(&self, cast: &Cast) -> String {
        self.0.narrate(cast)
    }
}

/// The unions that every ruleset has a part in.
#[derive(Clone, Copy)]
pub enum Union {
    Command,
    Event,
    Secret,
}

impl Union {
    pub const ALL: [Self; 3] = [Self::Command, Self::Event, Self::Secret];

    fn read(self, tag: &str, object: Reader<'_>) -> Option<Result<Erased, Misread>> {
        library::rulebooks().find_map(|rulebook| rulebook.read(self, tag, object))
    }

    /// Every `type` that it has, the kernel's first.
    pub fn tags(self) -> Vec<&'static str> {
        let own = match self {
            Self::Command => GameCommand::tags(),
            Self::Event => GameEvent::tags(),
            Self::Secret => Vec::new(),
        };
        own.into_iter().chain(library::rulebooks().flat_map(|rulebook| rulebook.tags(self))).collect()
    }
}

/// Declares a union of the kernel's own enum and every ruleset's.
macro_rules! with_the_kernels {
    ($visibility:vis $name:ident($own:ty, $union:expr)) => {
        #[derive(Debug, Clone, PartialEq, Serialize, derive_more::From)]
        #[serde(untagged)]
        #[allow(clippy::large_enum_variant, reason = "most entries are the kernel's own")]
        $visibility enum $name {
            Game($own),
            Ruleset(Erased),
        }

        impl $name {
            pub(crate) fn new(value: impl WireValue) -> Self {
                Self::Ruleset(Erased::new(value))
            }

            pub(crate) fn find<T: WireValue>(&self) -> Option<&T> {
                if let Self::Ruleset(erased) = self { erased.find() } else { None }
            }
        }

        impl Subject for $name {
            fn tags() -> Vec<&'static str> {
                $union.tags()
            }

            fn read(tag: &str, object: Reader<'_>) -> Option<Result<Self, Misread>> {
                let own = <$own>::read(tag, object).map(|read| read.map(Self::Game));
                own.or_else(|| Some($union.read(tag, object)?.map(Self::Ruleset)))
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                wire::read_union(deserializer)
            }
        }

        impl Narrate for $name {
            fn narrate(&self, cast: &Cast) -> String {
                match self {
                    Self::Game(own) => own.narrate(cast),
                    Self::Ruleset(erased) => erased.narrate(cast),
                }
            }
        }
    };
}

with_the_kernels!(pub(crate) AnyCommand(GameCommand, Union::Command));
with_the_kernels!(pub(crate) AnyEvent(GameEvent, Union::Event));

/// The kernel has no secret of its own.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct AnySecret(pub Erased);

impl Subject for AnySecret {
    fn tags() -> Vec<&'static str> {
        Union::Secret.tags()
    }

    fn read(tag: &str, object: Reader<'_>) -> Option<Result<Self, Misread>> {
        Some(Union::Secret.read(tag, object)?.map(Self))
    }
}

impl<'de> Deserialize<'de> for AnySecret {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        wire::read_union(deserializer)
    }
}

/// A decision's whole space of orders, which is only ever written.
///
/// It is the bulk of a large prompt, so its ruleset writes it as text with no erased serialiser in between.
#[derive(Clone)]
pub(crate) struct AnyOptions(Arc<dyn Fn() -> serde_json::Result<Box<RawValue>> + Send + Sync>);

impl AnyOptions {
    pub(crate) fn new(options: impl Serialize + Send + Sync + 'static) -> Self {
        Self(Arc::new(move || serde_json::value::to_raw_value(&options)))
    }
}

impl Serialize for AnyOptions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.0)().map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

/// Anything that a seat can send.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Command(pub(crate) AnyCommand);

impl Command {
    /// One of a ruleset's orders.
    #[doc(hidden)]
    pub fn of<R: crate::Ruleset>(order: R::Order) -> Self {
        Self(AnyCommand::new(order))
    }
}
