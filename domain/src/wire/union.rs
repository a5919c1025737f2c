//! Enums that are nested by subject in the code, and one flat union on `type` on the wire.

use serde::de::{Deserialize, Deserializer, Error};
use serde_json::Value;

/// The values that an enum's `type` can have.
pub(crate) trait Tags {
    fn has(tag: &str) -> bool;
    fn all() -> Vec<&'static str>;
}

impl<T: strum::VariantNames> Tags for T {
    fn has(tag: &str) -> bool {
        T::VARIANTS.contains(&tag)
    }

    fn all() -> Vec<&'static str> {
        T::VARIANTS.to_vec()
    }
}

/// Reads an object and its `type`.
pub(crate) fn read_tagged<'de, D: Deserializer<'de>>(deserializer: D) -> Result<(String, Value), D::Error> {
    let value = Value::deserialize(deserializer)?;
    match value.get("type") {
        Some(Value::String(tag)) => Ok((tag.clone(), value)),
        None if value.is_object() => Err(D::Error::missing_field("type")),
        _ => Err(D::Error::custom("expected an object whose `type` is a string")),
    }
}

pub(crate) fn unknown_tag<T: Tags, E: Error>(tag: &str) -> E {
    E::custom(super::unknown("type", tag, T::all()))
}

/// Declares an enum with one variant for each subject, and `From` for each.
///
/// A subject is another such union, or an enum tagged by `type` that derives `strum::VariantNames` (in
/// snake case) and implements `Narrate`. Serde's own untagged enums would try every subject in turn, and
/// lose the cause of a failure.
macro_rules! subjects {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident { $($variant:ident($subject:ty),)+ }) => {
        flat_union!($(#[$meta])* $visibility enum $name { $($variant($subject),)+ });

        impl utoipa::PartialSchema for $name {
            fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
                utoipa::openapi::OneOfBuilder::new()$(.item(<$subject as utoipa::PartialSchema>::schema()))+.into()
            }
        }

        impl utoipa::ToSchema for $name {
            fn schemas(schemas: &mut Vec<(String, utoipa::openapi::RefOr<utoipa::openapi::Schema>)>) {
                $(<$subject as utoipa::ToSchema>::schemas(schemas);)+
            }
        }
    };
}

/// All of `subjects!` but the schema.
macro_rules! flat_union {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident { $($variant:ident($subject:ty),)+ }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, PartialEq, serde::Serialize, derive_more::From)]
        #[serde(untagged)]
        $visibility enum $name { $($variant($subject),)+ }

        impl $crate::wire::Tags for $name {
            fn has(tag: &str) -> bool {
                $(<$subject as $crate::wire::Tags>::has(tag))||+
            }

            fn all() -> Vec<&'static str> {
                [$(<$subject as $crate::wire::Tags>::all()),+].concat()
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let (tag, value) = $crate::wire::read_tagged(deserializer)?;
                $(if <$subject as $crate::wire::Tags>::has(&tag) {
                    return serde_json::from_value(value).map(Self::$variant).map_err(serde::de::Error::custom);
                })+
                Err($crate::wire::unknown_tag::<Self, _>(&tag))
            }
        }

        impl $crate::game::Narrate for $name {
            fn narrate(&self, cast: &$crate::game::Cast) -> String {
                match self { $(Self::$variant(subject) => $crate::game::Narrate::narrate(subject, cast),)+ }
            }
        }
    };
}
