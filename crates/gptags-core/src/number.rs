//! A value as a number rather than as bits, and arithmetic on it.

use gptags_format::rule::Arithmetic;
use gptags_format::value::ValueType;
use std::cmp::Ordering;

/// A value of any type.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    /// An integer, a bool or an id.
    Whole(i128),
    /// A float.
    Decimal(f64),
}

#[inline]
fn range(ty: ValueType) -> (i128, i128) {
    match ty {
        ValueType::I32 => (i32::MIN.into(), i32::MAX.into()),
        ValueType::I64 => (i64::MIN.into(), i64::MAX.into()),
        ValueType::Bool => (0, 1),
        _ => (0, u64::MAX.into()),
    }
}

impl Number {
    /// What the bits mean in a type.
    #[inline(always)]
    pub fn read(ty: ValueType, bits: u64) -> Self {
        match ty {
            ValueType::I32 => Self::Whole((bits as i32).into()),
            ValueType::I64 => Self::Whole((bits as i64).into()),
            ValueType::F32 => Self::Decimal(f32::from_bits(bits as u32).into()),
            ValueType::F64 => Self::Decimal(f64::from_bits(bits)),
            ValueType::Bool => Self::Whole((bits != 0).into()),
            _ => Self::Whole(bits.into()),
        }
    }

    /// The bits of the nearest value of a type, rounding an integer towards 0. NaN has none.
    #[inline]
    pub fn bits(self, ty: ValueType) -> Option<u64> {
        if matches!(self, Self::Decimal(decimal) if decimal.is_nan()) {
            return None;
        }
        // Adding 0.0 turns -0.0 into 0.0, which is absent.
        Some(match ty {
            ValueType::F32 => (self.single() + 0.0).to_bits().into(),
            ValueType::F64 => (self.double() + 0.0).to_bits(),
            _ => {
                let (least, most) = range(ty);
                let whole = self.whole().clamp(least, most);
                if ty == ValueType::I32 { (whole as u32).into() } else { whole as u64 }
            }
        })
    }

    /// As [`Number::bits`], but only if the type has room for the number.
    pub fn fitting_bits(self, ty: ValueType) -> Option<u64> {
        self.bits(ty).filter(|&bits| match Self::read(ty, bits) {
            Self::Decimal(stored) => stored.is_finite() == self.double().is_finite(),
            stored => stored == self,
        })
    }

    #[inline]
    fn whole(self) -> i128 {
        match self {
            Self::Whole(whole) => whole,
            Self::Decimal(decimal) => decimal as i128,
        }
    }

    #[inline]
    pub(crate) fn single(self) -> f32 {
        match self {
            Self::Whole(whole) if whole as i64 as i128 == whole => whole as i64 as f32,
            Self::Whole(whole) => wide_to_f32(whole),
            Self::Decimal(decimal) => decimal as f32,
        }
    }

    /// The nearest `f64`.
    #[inline(always)]
    pub fn double(self) -> f64 {
        match self {
            // Converting 128 bits is a slow library call, and is rarely needed.
            Self::Whole(whole) if whole as i64 as i128 == whole => whole as i64 as f64,
            Self::Whole(whole) => wide_to_f64(whole),
            Self::Decimal(decimal) => decimal,
        }
    }

    /// The sum, exact while both are whole.
    pub fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Whole(a), Self::Whole(b)) => Self::Whole(a.saturating_add(b)),
            _ => Self::Decimal(self.double() + other.double()),
        }
    }
}

#[cold]
#[inline(never)]
fn wide_to_f64(whole: i128) -> f64 {
    whole as f64
}

#[cold]
#[inline(never)]
fn wide_to_f32(whole: i128) -> f32 {
    whole as f32
}

impl PartialEq for Number {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Number {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (*self, *other) {
            (Self::Whole(a), Self::Whole(b)) => Some(a.cmp(&b)),
            (Self::Decimal(a), Self::Decimal(b)) => a.partial_cmp(&b),
            // A large integer may round to the float; then the float is whole, and they compare exactly as integers.
            _ => Some(self.double().partial_cmp(&other.double())?.then_with(|| self.whole().cmp(&other.whole()))),
        }
    }
}

/// Any value as a number. An id is not one, so a tag-valued tag counts as 1 while it is held.
#[inline]
pub fn to_f64(ty: ValueType, bits: u64) -> f64 {
    Number::read(if ty == ValueType::Tag { ValueType::Bool } else { ty }, bits).double()
}

/// The bits of 1 in a type.
#[inline(always)]
pub fn one(ty: ValueType) -> u64 {
    match ty {
        ValueType::F32 => 1f32.to_bits().into(),
        ValueType::F64 => 1f64.to_bits(),
        _ => 1,
    }
}

/// The bits of a value of type `ty` after some arithmetic.
#[inline]
pub fn calculate(ty: ValueType, bits: u64, arithmetic: Arithmetic, operand: Number) -> u64 {
    let result = match (Number::read(ty, bits), operand) {
        _ if arithmetic == Arithmetic::Set => Some(operand),
        // Ids have no arithmetic, but merging by `Add` or `Max` should carry one into a collection that has none.
        _ if ty == ValueType::Tag => {
            (bits == 0 && matches!(arithmetic, Arithmetic::Add | Arithmetic::Max)).then_some(operand)
        }
        (Number::Whole(a), Number::Whole(b)) => wholes(a, arithmetic, b).map(Number::Whole),
        (Number::Whole(a), Number::Decimal(b)) => mixed(a, arithmetic, b),
        // One step in f64 and then rounding gives just what that step in f32 would.
        (Number::Decimal(a), b) if ty == ValueType::F32 => decimals(a, arithmetic, b.single().into()),
        (Number::Decimal(a), b) => decimals(a, arithmetic, b.double()),
    };
    result.and_then(|result| result.bits(ty)).unwrap_or(bits)
}

#[inline]
fn wholes(a: i128, arithmetic: Arithmetic, b: i128) -> Option<i128> {
    Some(match arithmetic {
        Arithmetic::Set => b,
        Arithmetic::Add => a.saturating_add(b),
        Arithmetic::Sub => a.saturating_sub(b),
        Arithmetic::Mul => a.saturating_mul(b),
        Arithmetic::Div => a.checked_div(b)?,
        Arithmetic::Min => a.min(b),
        Arithmetic::Max => a.max(b),
    })
}

#[inline]
fn decimals(a: f64, arithmetic: Arithmetic, b: f64) -> Option<Number> {
    Some(Number::Decimal(match arithmetic {
        Arithmetic::Set => b,
        Arithmetic::Add => a + b,
        Arithmetic::Sub => a - b,
        Arithmetic::Mul => a * b,
        Arithmetic::Div if b == 0.0 => return None,
        Arithmetic::Div => a / b,
        Arithmetic::Min => a.min(b),
        Arithmetic::Max => a.max(b),
    }))
}

/// The whole number that a product misses only by rounding error, or else the product itself.
///
/// An `f64` holds 1.15 as a little less, yet 100 times 1.15 must be 115 and not round down to 114.
#[inline(always)]
pub(crate) fn snap_to_whole(product: f64) -> f64 {
    // This is `round`, without a library call. From 2^52 up, every `f64` is whole already.
    let nearest = (product + 0.5f64.copysign(product)) as i64 as f64;
    let is_near = (product - nearest).abs() <= product.abs() * 2.0 * f64::EPSILON;
    if is_near && product.abs() < (1u64 << 52) as f64 { nearest } else { product }
}

/// An integer and a decimal operand. It stays with integers where it can, since `f64` cannot hold them all.
fn mixed(a: i128, arithmetic: Arithmetic, b: f64) -> Option<Number> {
    match arithmetic {
        _ if b.is_nan() => None,
        Arithmetic::Mul | Arithmetic::Div if b.fract() != 0.0 => {
            Some(Number::Decimal(snap_to_whole(decimals(a as f64, arithmetic, b)?.double())))
        }
        Arithmetic::Sub => mixed(a, Arithmetic::Add, -b),
        Arithmetic::Add => {
            let sum = a.saturating_add(b as i128);
            // A fraction that points towards 0 takes the sum past a whole number, so rounding gives one less.
            let overshoots = b.fract() * (sum.signum() as f64) < 0.0;
            Some(Number::Whole(if overshoots { sum - sum.signum() } else { sum }))
        }
        _ => wholes(a, arithmetic, b as i128).map(Number::Whole),
    }
}
