//! What the enums of [`tag_enum!`](crate::tag_enum) need at run time.

use crate::Tag;
use std::fmt;

/// A tag is neither a variant of a [`tag_enum!`](crate::tag_enum) nor under one, as a child that a mod has added is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NoVariantError {
    /// The tag.
    pub tag: Tag,
    /// The tag whose children the enum has.
    pub family: Tag,
}

impl fmt::Display for NoVariantError {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` is not at or under a child of `{}` that the game was built with", self.tag, self.family)
    }
}

impl std::error::Error for NoVariantError {}

/// Saves and loads an enum as its tag. It is defined here so that it follows this crate's feature, not the game's.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __save_as_tag {
    ($name:ident) => {
        impl $crate::__private::serde::Serialize for $name {
            fn serialize<S: $crate::__private::serde::Serializer>(
                &self,
                serializer: S,
            ) -> ::core::result::Result<S::Ok, S::Error> {
                $crate::__private::serde::Serialize::serialize(&self.tag(), serializer)
            }
        }

        impl<'de> $crate::__private::serde::Deserialize<'de> for $name {
            fn deserialize<D: $crate::__private::serde::Deserializer<'de>>(
                deserializer: D,
            ) -> ::core::result::Result<Self, D::Error> {
                let tag = <$crate::Tag as $crate::__private::serde::Deserialize>::deserialize(deserializer)?;
                ::core::convert::TryFrom::try_from(tag).map_err($crate::__private::serde::de::Error::custom)
            }
        }
    };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __save_as_tag {
    ($name:ident) => {};
}
