//! Enums that are nested by subject in the code, and one flat union on `type` on the wire.

use serde::de::{Deserialize, DeserializeOwned, Deserializer, Error};
use serde_json_borrow::Value;

use super::{Misread, Reader};

/// One of a union's parts, which can be read from an object that is already in hand.
pub trait Subject: Sized {
    /// The values that its `type` can have.
    fn tags() -> Vec<&'static str>;

    /// `None` if `tag` is not one of its own.
    fn read(tag: &str, object: Reader<'_>) -> Option<Result<Self, Misread>>;
}

impl<T: strum::VariantNames + DeserializeOwned> Subject for T {
    fn tags() -> Vec<&'static str> {
        T::VARIANTS.to_vec()
    }

    fn read(tag: &str, object: Reader<'_>) -> Option<Result<Self, Misread>> {
        if T::VARIANTS.contains(&tag) { Some(T::deserialize(object)) } else { None }
    }
}

/// Reads an object once, borrowing its text, however deep the subject of its `type` is nested.
pub fn read_union<'de, T: Subject, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let object = Value::deserialize(deserializer)?;
    let object = Reader::new(&object);
    let unknown = |tag| Err(Misread::custom(super::unknown("type", tag, T::tags())));
    object
        .tag()
        .and_then(|tag| T::read(tag, object).unwrap_or_else(|| unknown(tag)))
        .map_err(D::Error::custom)
}

/// Declares an enum with one variant for each subject, and `From` for each.
///
/// A subject is another such union, or an enum tagged by `type` that derives `strum::VariantNames` (in
/// snake case) and implements `Narrate`. Serde's own untagged enums would try every subject in turn, and
/// lose the cause of a failure.
#[macro_export]
macro_rules! subjects {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident { $($variant:ident($subject:ty),)+ }) => {
        $crate::flat_union!($(#[$meta])* $visibility enum $name { $($variant($subject),)+ });

        $crate::with_schemas! {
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
        }
    };
}

/// All of `subjects!` but the schema.
#[macro_export]
macro_rules! flat_union {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident { $($variant:ident($subject:ty),)+ }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, PartialEq, serde::Serialize, derive_more::From)]
        #[serde(untagged)]
        $visibility enum $name { $($variant($subject),)+ }

        impl $crate::wire::Subject for $name {
            fn tags() -> Vec<&'static str> {
                [$(<$subject as $crate::wire::Subject>::tags()),+].concat()
            }

            fn read(tag: &str, object: $crate::wire::Reader<'_>) -> Option<Result<Self, $crate::wire::Misread>> {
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

        impl $crate::Narrate for $name {
            fn narrate(&self, cast: &$crate::Cast) -> String {
                match self { $(Self::$variant(subject) => $crate::Narrate::narrate(subject, cast),)+ }
            }
        }
    };
}
