//! A tag together with the type of its value.

use crate::{Tag, ValueType};
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

/// A tag whose value is read and written as a `T`. Get one from [`key!`](crate::key) or [`Tag::typed`].
pub struct Key<T>(Tag, PhantomData<fn() -> T>);

impl<T> Key<T> {
    #[inline]
    pub(crate) const fn new(tag: Tag) -> Self {
        Self(tag, PhantomData)
    }

    /// The tag without its type.
    #[inline]
    pub const fn tag(self) -> Tag {
        self.0
    }
}

impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Key<T> {}

impl<T> PartialEq for Key<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Key<T> {}

impl<T> PartialOrd for Key<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Key<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl<T> Hash for Key<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T: TagValue> fmt::Debug for Key<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Key<{}>({})", T::TYPE, self.0)
    }
}

/// As its tag.
impl<T> fmt::Display for Key<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T> From<Key<T>> for Tag {
    fn from(key: Key<T>) -> Self {
        key.0
    }
}

mod sealed {
    pub trait Sealed {}
}

/// A type that a tag's value can have: `u64`, `i32`, `i64`, `f32`, `f64`, `bool` or [`Tag`].
pub trait TagValue: Copy + sealed::Sealed {
    /// Its name in a vocabulary.
    const TYPE: ValueType;

    /// The bits that a collection stores. The 32-bit types fill the low half, and `-0.0` is 0.
    fn to_raw(self) -> u64;

    /// The value of stored bits, such as those of a [`TagChange`](crate::TagChange).
    fn from_raw(raw: u64) -> Self;
}

macro_rules! tag_values {
    ($($rust:ty, $declared:ident, $value:ident => $to_raw:expr, $raw:ident => $from_raw:expr;)*) => {$(
        impl sealed::Sealed for $rust {}

        impl TagValue for $rust {
            const TYPE: ValueType = ValueType::$declared;

            #[inline]
            fn to_raw(self) -> u64 {
                let $value = self;
                $to_raw
            }

            #[inline]
            fn from_raw($raw: u64) -> Self {
                $from_raw
            }
        }
    )*};
}

tag_values! {
    u64, U64, value => value, raw => raw;
    i32, I32, value => (value as u32).into(), raw => raw as i32;
    i64, I64, value => value as u64, raw => raw as i64;
    f32, F32, value => (value + 0.0).to_bits().into(), raw => f32::from_bits(raw as u32);
    f64, F64, value => (value + 0.0).to_bits(), raw => f64::from_bits(raw);
    bool, Bool, value => value.into(), raw => raw != 0;
    Tag, Tag, value => value.0, raw => Tag(raw);
}
