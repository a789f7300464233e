//! Combines a tag's base value with its grants and modifiers.
//!
//! Floats round at each step, so the order of steps shows in the result. The terms are therefore sorted by value, which
//! makes the result the same whichever came first. The tag's type rounds and saturates only once, at the end.

use gptags::{Arithmetic, Operand, Tag, TagCollection, TagValue, ValueType};
use smallvec::SmallVec;
use std::cmp::Ordering;

/// Whole numbers stay exact for as long as every step is whole.
#[derive(Clone, Copy)]
enum Number {
    Whole(i128),
    Decimal(f64),
}

/// The kinds of term, in the order in which they count.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Add,
    Multiply,
    Divide,
    Override,
    AtLeast,
    AtMost,
}

/// All that changes one tag.
pub(super) struct Terms {
    tag: Tag,
    value_type: ValueType,
    grants: usize,
    terms: SmallVec<[(Stage, Number); 8]>,
}

impl Terms {
    #[inline]
    pub fn new(tag: Tag) -> Self {
        Self { tag, value_type: tag.value_type(), grants: 0, terms: SmallVec::new() }
    }

    #[inline]
    pub fn grant(&mut self, count: usize) {
        self.grants += count;
    }

    /// Adds a modifier. One that is NaN, or that divides by zero, is left out.
    pub fn push(&mut self, arithmetic: Arithmetic, amount: Operand) {
        let Some(number) = Number::of(amount, self.value_type) else { return };
        self.terms.push(match arithmetic {
            Arithmetic::Set => (Stage::Override, number),
            _ if self.value_type == ValueType::Tag => return,
            Arithmetic::Add => (Stage::Add, number),
            Arithmetic::Sub => (Stage::Add, number.negated()),
            Arithmetic::Mul => (Stage::Multiply, number),
            Arithmetic::Div if number.double() == 0.0 => return,
            Arithmetic::Div => (Stage::Divide, number),
            Arithmetic::Max => (Stage::AtLeast, number),
            Arithmetic::Min => (Stage::AtMost, number),
        });
    }

    /// The value to store; `None` if the base value stands.
    #[inline]
    pub fn total(&mut self, base: &TagCollection) -> Option<Operand> {
        let grants = if self.value_type == ValueType::Tag { 0 } else { self.grants };
        if self.terms.is_empty() && grants == 0 {
            return None;
        }
        let base = Number::read(self.value_type, base.value(self.tag));
        let mut value = base.plus(Number::Whole(grants as i128));
        // By size first, so that `+= x` and `-= x` are neighbours and cancel exactly.
        let by_size = |a: Number, b: Number| a.double().abs().total_cmp(&b.double().abs()).then_with(|| a.compare(b));
        self.terms.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| by_size(a.1, b.1)));
        for stage in self.terms.chunk_by(|a, b| a.0 == b.0) {
            let numbers = stage.iter().map(|(_, number)| *number);
            let result = match stage[0].0 {
                Stage::Add => numbers.reduce(Number::plus).map(|sum| value.plus(self.mended(sum))),
                Stage::Multiply => Some(numbers.fold(value, Number::times)),
                Stage::Divide => Some(numbers.fold(value, Number::over)),
                Stage::Override => numbers.min_by(|a, b| a.compare(*b)),
                Stage::AtLeast => numbers.chain([value]).max_by(|a, b| a.compare(*b)),
                Stage::AtMost => numbers.chain([value]).min_by(|a, b| a.compare(*b)),
            };
            value = result.filter(|result| !result.is_nan()).unwrap_or(value);
        }
        self.mended(value).operand()
    }

    /// For an integer tag, the whole number that a result misses only by rounding error. An `f64` holds 1.15 as a little
    /// less, yet 100 times 1.15 must be 115 and not round down to 114.
    fn mended(&self, number: Number) -> Number {
        match number {
            Number::Decimal(decimal) if !matches!(self.value_type, ValueType::F32 | ValueType::F64) => {
                let error = decimal.abs() * f64::EPSILON * 2.0 * self.terms.len() as f64;
                Number::whole_if_possible(if (decimal - decimal.round()).abs() <= error {
                    decimal.round()
                } else {
                    decimal
                })
            }
            _ => number,
        }
    }
}

impl Number {
    fn read(value_type: ValueType, raw: u64) -> Self {
        match value_type {
            ValueType::F32 => Self::Decimal(f32::from_raw(raw).into()),
            ValueType::F64 => Self::Decimal(f64::from_raw(raw)),
            ValueType::I32 => Self::Whole(i32::from_raw(raw).into()),
            ValueType::I64 => Self::Whole(i64::from_raw(raw).into()),
            ValueType::Bool => Self::Whole(bool::from_raw(raw).into()),
            _ => Self::Whole(raw.into()),
        }
    }

    /// An amount for a tag of this type. For an `f32` it is rounded to one, so that 0.1 less 0.1 leaves nothing.
    fn of(amount: Operand, value_type: ValueType) -> Option<Self> {
        let number = match amount {
            Operand::Unsigned(whole) => Self::Whole(whole.into()),
            Operand::Signed(whole) => Self::Whole(whole.into()),
            Operand::Decimal(decimal) if !decimal.is_nan() => Self::Decimal(decimal),
            _ => return None,
        };
        Some(match (value_type, number) {
            (ValueType::F32, _) => Self::Decimal((number.double() as f32).into()),
            (ValueType::F64, _) => Self::Decimal(number.double()),
            (_, Self::Decimal(decimal)) => Self::whole_if_possible(decimal),
            _ => number,
        })
    }

    fn whole_if_possible(decimal: f64) -> Self {
        let is_whole = decimal.abs() < i64::MAX as f64 && decimal as i64 as f64 == decimal;
        if is_whole { Self::Whole((decimal as i64).into()) } else { Self::Decimal(decimal) }
    }

    fn operand(self) -> Option<Operand> {
        match self {
            Self::Whole(whole @ 0..) => Some(Operand::Unsigned(whole.try_into().unwrap_or(u64::MAX))),
            Self::Whole(whole) => Some(Operand::Signed(whole.try_into().unwrap_or(i64::MIN))),
            Self::Decimal(decimal) => (!decimal.is_nan()).then_some(Operand::Decimal(decimal)),
        }
    }

    fn is_nan(self) -> bool {
        matches!(self, Self::Decimal(decimal) if decimal.is_nan())
    }

    #[inline]
    fn double(self) -> f64 {
        /// Converting 128 bits is a slow library call, and is rarely needed.
        #[cold]
        #[inline(never)]
        fn wide(whole: i128) -> f64 {
            whole as f64
        }

        match self {
            Self::Whole(whole) => i64::try_from(whole).map_or_else(|_| wide(whole), |whole| whole as f64),
            Self::Decimal(decimal) => decimal,
        }
    }

    fn compare(self, other: Self) -> Ordering {
        match (self, other) {
            (Self::Whole(a), Self::Whole(b)) => a.cmp(&b),
            // A huge whole number can round to a decimal. They must not tie, or the first to come would win.
            _ => self.double().total_cmp(&other.double()).then(self.is_whole().cmp(&other.is_whole())),
        }
    }

    fn is_whole(self) -> bool {
        matches!(self, Self::Whole(_))
    }

    fn negated(self) -> Self {
        match self {
            Self::Whole(whole) => Self::Whole(-whole),
            Self::Decimal(decimal) => Self::Decimal(-decimal),
        }
    }

    #[inline]
    fn step(self, other: Self, exact: impl Fn(i128, i128) -> Option<i128>, rounded: impl Fn(f64, f64) -> f64) -> Self {
        let whole = if let (Self::Whole(a), Self::Whole(b)) = (self, other) { exact(a, b) } else { None };
        whole.map_or_else(|| Self::Decimal(rounded(self.double(), other.double())), Self::Whole)
    }

    fn plus(self, other: Self) -> Self {
        self.step(other, i128::checked_add, |a, b| a + b)
    }

    fn times(self, other: Self) -> Self {
        self.step(other, i128::checked_mul, |a, b| a * b)
    }

    fn over(self, other: Self) -> Self {
        self.step(other, |a, b| a.checked_div(b).filter(|_| a % b == 0), |a, b| a / b)
    }
}
