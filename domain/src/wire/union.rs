//! Enums that are nested by subject in the code, and one flat union on `type` on the wire.

use serde::de::{Deserialize, DeserializeOwned, Deserializer, Error, value};
use serde_json_borrow::Value;

/// The values that an enum's `type` can have.
pub(crate) trait Tags {
    fn all() -> Vec<&'static str>;
}

impl<T: strum::VariantNames> Tags for T {
    fn all() -> Vec<&'static str> {
        T::VARIANTS.to_vec()
    }
}

/// One of a union's parts, which can be read from an object that is already in hand.
pub(crate) trait Subject: Sized {
    /// `None` if `tag` is not one of its own.
    fn read(tag: &str, object: &Value<'_>) -> Option<Result<Self, value::Error>>;
}

impl<T: strum::VariantNames + DeserializeOwned> Subject for T {
    fn read(tag: &str, object: &Value<'_>) -> Option<Result<Self, value::Error>> {
        T::VARIANTS.contains(&tag).then(|| T::deserialize(object))
    }
}

/// Reads an object once, borrowing its text, however deep the subject of its `type` is nested.
pub(crate) fn read_union<'de, T: Subject + Tags, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    let object = Value::deserialize(deserializer)?;
    let tag = match object.as_object().map(|fields| fields.get("type")) {
        Some(Some(Value::Str(tag))) => tag,
        Some(None) => return Err(D::Error::missing_field("type")),
        _ => return Err(D::Error::custom("expected an object whose `type` is a string")),
    };
    let read =
        T::read(tag, &object).ok_or_else(|| D::Error::custom(super::unknown("type", tag, T::all())))?;
    read.map_err(D::Error::custom)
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
            fn all() -> Vec<&'static str> {
                [$(<$subject as $crate::wire::Tags>::all()),+].concat()
            }
        }

        impl $crate::wire::Subject for $name {
            fn read(
                tag: &str,
                object: &serde_json_borrow::Value<'_>,
            ) -> Option<Result<Self, serde::de::value::Error>> {
                $(if let Some(read) = <$subject as $crate::wire::Subject>::read(tag, object) {
                    return Some(read.map(Self::$variant));
                })+
                None
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::wire::read_union(deserializer)
            }
        }

        impl $crate::game::Narrate for $name {
            fn narrate(&self, cast: &$crate::game::Cast) -> String {
                match self { $(Self::$variant(subject) => $crate::game::Narrate::narrate(subject, cast),)+ }
            }
        }
    };
}
