//! The right side of a comparison or of some arithmetic.

use crate::{Key, Tag};
use gptags_format::query;

/// What a value is compared with or changed by. Numbers of any kind compare as numbers, never as bits.
///
/// Integers, floats, `bool` and [`Tag`] convert into it; a [`Key`] converts into its tag's value.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Operand {
    /// A whole number from 0 up.
    Unsigned(u64),
    /// A whole number that may be negative.
    Signed(i64),
    /// A number with a fraction.
    Decimal(f64),
    /// The tag itself, for a tag whose value is a tag.
    Tag(Tag),
    /// The value that the same collection holds for this tag, in its declared type.
    ValueOf(Tag),
}

impl Operand {
    #[inline]
    pub(crate) fn ids(self) -> query::Operand<u64> {
        match self {
            Self::Unsigned(whole) => query::Operand::Unsigned(whole),
            Self::Signed(whole @ 0..) => query::Operand::Unsigned(whole as u64),
            Self::Signed(whole) => query::Operand::Signed(whole),
            Self::Decimal(decimal) => query::Operand::Decimal(decimal),
            Self::Tag(tag) => query::Operand::Tag(tag.0),
            Self::ValueOf(tag) => query::Operand::ValueOf(tag.0),
        }
    }

    #[inline]
    pub(crate) fn from_ids(operand: query::Operand<u64>) -> Self {
        match operand {
            query::Operand::Unsigned(whole) => Self::Unsigned(whole),
            query::Operand::Signed(whole) => Self::Signed(whole),
            query::Operand::Decimal(decimal) => Self::Decimal(decimal),
            query::Operand::Tag(id) => Self::Tag(Tag(id)),
            query::Operand::ValueOf(id) => Self::ValueOf(Tag(id)),
        }
    }

    #[inline]
    pub(crate) fn follow_redirects(&mut self) {
        if let Self::Tag(tag) | Self::ValueOf(tag) = self {
            *tag = tag.follow_redirects();
        }
    }
}

/// The number 1.
impl Default for Operand {
    #[inline]
    fn default() -> Self {
        Self::Unsigned(1)
    }
}

/// `Signed(5)` equals `Unsigned(5)`, since a data file cannot tell them apart.
impl PartialEq for Operand {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.ids() == other.ids()
    }
}

macro_rules! operands {
    ($($variant:ident: $($rust:ty),*;)*) => {$($(
        impl From<$rust> for Operand {
            #[inline]
            fn from(value: $rust) -> Self {
                Self::$variant(value.into())
            }
        }
    )*)*};
}

operands! {
    Unsigned: u64, u32, bool;
    Signed: i64, i32;
    Decimal: f64, f32;
    Tag: Tag;
}

impl<T> From<Key<T>> for Operand {
    fn from(key: Key<T>) -> Self {
        Self::ValueOf(key.tag())
    }
}
