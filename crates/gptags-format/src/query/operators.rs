//! The operators of rules. Conditions and operations that are built field by field use the same ones.

/// What to do to a tag's value. A result of zero removes the tag.
///
/// Integers saturate at the ends of their type. Dividing by zero, or a result that is NaN, changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "GameplayTagArithmetic")]
pub enum Arithmetic {
    /// Replace the value with the operand.
    #[default]
    Set,
    /// Add the operand.
    Add,
    /// Subtract the operand. An unsigned value stops at 0.
    Sub,
    /// Multiply by the operand.
    Mul,
    /// Divide by the operand. An integer rounds towards 0.
    Div,
    /// Keep the smaller of the two.
    Min,
    /// Keep the larger of the two.
    Max,
}

/// How a condition tests its tag.
///
/// The six comparisons read the tag's own value in its declared type, as 0 when it is absent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "GameplayTagComparisonOp")]
#[non_exhaustive]
pub enum Comparison {
    /// The collection contains the tag.
    #[default]
    Exists,
    /// It does not.
    NotExists,
    /// The value equals the operand.
    Equal,
    /// It does not.
    NotEqual,
    /// The value is less than the operand.
    Less,
    /// The value is at most the operand.
    LessEqual,
    /// The value is greater than the operand.
    Greater,
    /// The value is at least the operand.
    GreaterEqual,
    /// The value is the operand, or a descendant of it. It is false unless the operand is a tag.
    Is,
    /// The opposite of `Is`.
    IsNot,
}

/// How a condition joins the one after it. `And` binds tightest and `Xor` loosest, unlike in Rust and C.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "GameplayTagLogicOp")]
pub enum Logic {
    /// Both hold.
    #[default]
    And,
    /// At least one holds.
    Or,
    /// Exactly one of the two holds.
    Xor,
}

/// How an operation's text writes each [`Arithmetic`], in the order of its variants.
pub(super) const ASSIGNMENTS: [(Arithmetic, &str); 7] = [
    (Arithmetic::Set, "="),
    (Arithmetic::Add, "+="),
    (Arithmetic::Sub, "-="),
    (Arithmetic::Mul, "*="),
    (Arithmetic::Div, "/="),
    (Arithmetic::Min, "min="),
    (Arithmetic::Max, "max="),
];

/// How a query's text writes each [`Comparison`] of two values.
pub(super) const COMPARISONS: [(Comparison, &str); 6] = [
    (Comparison::Equal, "=="),
    (Comparison::NotEqual, "!="),
    (Comparison::Less, "<"),
    (Comparison::LessEqual, "<="),
    (Comparison::Greater, ">"),
    (Comparison::GreaterEqual, ">="),
];

/// The keyword of a [`Logic`].
pub(super) fn keyword(logic: Logic) -> &'static str {
    ["and", "or", "xor"][logic as usize]
}

/// Whether two values compare in this way. It is false for the comparisons that are not about two values.
#[inline(always)]
pub fn compare<T: PartialOrd>(left: T, comparison: Comparison, right: T) -> bool {
    match comparison {
        Comparison::Equal => left == right,
        Comparison::NotEqual => left != right,
        Comparison::Less => left < right,
        Comparison::LessEqual => left <= right,
        Comparison::Greater => left > right,
        Comparison::GreaterEqual => left >= right,
        Comparison::Exists | Comparison::NotExists | Comparison::Is | Comparison::IsNot => false,
    }
}
