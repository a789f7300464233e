//! One tag's change of value.

use crate::Tag;
use crate::baked::registry;
use gptags_core::number;
use std::fmt;

/// One tag's change of value. The fields are raw bits; it prints them in the tag's type, as `Stat.Health: 40.0 -> 34.5`.
///
/// [`TagValue::from_raw`](crate::TagValue::from_raw) reads the bits in a type that you know.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TagChange {
    /// The tag.
    pub tag: Tag,
    /// Its value before; 0 if it came.
    pub old: u64,
    /// Its value now; 0 if it left.
    pub new: u64,
}

impl TagChange {
    /// The value before, as [`TagCollection::number`](crate::TagCollection::number) reads it.
    #[inline]
    pub fn old_number(&self) -> f64 {
        number::to_f64(self.tag.value_type(), self.old)
    }

    /// The value now, as a number too.
    #[inline]
    pub fn new_number(&self) -> f64 {
        number::to_f64(self.tag.value_type(), self.new)
    }

    #[inline]
    fn shown(&self) -> [String; 2] {
        registry().read(|view| [self.old, self.new].map(|bits| view.show_value(self.tag.0, bits)))
    }
}

impl fmt::Display for TagChange {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [old, new] = self.shown();
        write!(f, "{}: {old} -> {new}", self.tag)
    }
}

impl fmt::Debug for TagChange {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [old, new] = self.shown();
        let mut fields = f.debug_struct("TagChange");
        fields
            .field("tag", &self.tag)
            .field("old", &format_args!("{old}"))
            .field("new", &format_args!("{new}"))
            .finish()
    }
}
