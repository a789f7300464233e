//! The types that a vocabulary can declare for a tag's value.

use crate::diagnostic::{Diagnostic, Kind};
use crate::name::quoted;
use std::fmt;

/// How the 64 bits of a tag's value are read.
// The discriminants are stored in `.tagbin` files and fingerprints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ValueType {
    /// An unsigned integer: the type of a tag that declares none.
    #[default]
    U64 = 0,
    /// A signed integer in the low 32 bits.
    I32 = 1,
    /// A signed integer.
    I64 = 2,
    /// A float in the low 32 bits.
    F32 = 3,
    /// A double.
    F64 = 4,
    /// 1 or 0.
    Bool = 5,
    /// The id of another tag.
    Tag = 6,
}

impl ValueType {
    /// Every type.
    pub const ALL: &'static [Self] = &[Self::U64, Self::I32, Self::I64, Self::F32, Self::F64, Self::Bool, Self::Tag];

    /// The type's name in a `.gptags` file.
    pub const fn name(self) -> &'static str {
        ["u64", "i32", "i64", "f32", "f64", "bool", "tag"][self as usize]
    }

    /// The type that a `.gptags` file calls `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|ty| ty.name() == name)
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What comes before the family in a type such as `tag:Classes`.
pub const FAMILY_PREFIX: &str = "tag:";

/// The type that is stored as `code`.
#[inline]
pub fn from_code(code: u8) -> Option<ValueType> {
    ValueType::ALL.get(usize::from(code)).copied()
}

/// The type that a file calls `name`.
pub fn parse_type(name: &str) -> Result<ValueType, Diagnostic> {
    ValueType::from_name(name).ok_or_else(|| {
        let names: Vec<&str> = ValueType::ALL.iter().map(|ty| ty.name()).collect();
        Diagnostic::error(Kind::Type, format!("unknown type {}", quoted(name)))
            .help(format!("use one of {}", names.join(", ")))
    })
}
