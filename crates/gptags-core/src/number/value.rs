//! Numbers as they are worked out on paper.

use super::fraction::Fraction;
use super::printed;
use gptags_format::rule::Sign;
use gptags_format::value::ValueType;
use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

/// A number of any type, with the arithmetic of rules.
///
/// A float counts as the decimal that it prints as, and every step is exact, so 100 times an `f32` of 0.9 is 90.
/// A result is rounded to an `f64` only if it is irrational, or if as a fraction it needs more than 127 bits above the line
/// or 64 below. A division by zero gives NaN, and so does any step that is given NaN. No step panics, and results are the
/// same on every platform.
#[derive(Clone, Copy)]
pub struct Value {
    // A `Kind` as a pair of integers, which stays in registers as an enum would not. A float has 0 at the bottom.
    top: i128,
    bottom: u64,
}

#[derive(Clone, Copy)]
enum Kind {
    Exact(Fraction),
    /// Floats stay as they are until a step needs their digits, so that copying and comparing them is quick.
    Single(f32),
    Double(f64),
    /// A result that is not exact.
    Rounded(f64),
}

impl Value {
    #[inline(always)]
    const fn of(kind: Kind) -> Self {
        let (top, bottom) = match kind {
            Kind::Exact(Fraction { top, bottom }) => (top, bottom),
            Kind::Single(float) => (float.to_bits() as i128, 0),
            Kind::Double(float) => (1 << 64 | float.to_bits() as i128, 0),
            Kind::Rounded(float) => (2 << 64 | float.to_bits() as i128, 0),
        };
        Self { top, bottom }
    }

    #[inline(always)]
    fn kind(self) -> Kind {
        let Self { top, bottom } = self;
        match (bottom, (top >> 64) as u8) {
            (1.., _) => Kind::Exact(Fraction { top, bottom }),
            (0, 0) => Kind::Single(f32::from_bits(top as u32)),
            (0, 1) => Kind::Double(f64::from_bits(top as u64)),
            (0, _) => Kind::Rounded(f64::from_bits(top as u64)),
        }
    }

    /// 0.
    pub const ZERO: Self = Self::whole(0);
    /// No number.
    pub const NAN: Self = Self::of(Kind::Rounded(f64::NAN));

    /// A whole number.
    #[inline(always)]
    pub const fn whole(whole: i128) -> Self {
        Self::of(Kind::Exact(Fraction::whole(whole)))
    }

    /// `top / bottom`.
    #[inline(always)]
    pub const fn fraction(top: i128, bottom: u64) -> Self {
        if bottom == 0 { Self::NAN } else { Self::of(Kind::Exact(Fraction { top, bottom })) }
    }

    /// What the raw bits of a value mean in a type. Those of a tag-valued tag are an id.
    #[inline(always)]
    pub fn from_raw(ty: ValueType, raw: u64) -> Self {
        match ty {
            ValueType::I32 => (raw as i32).into(),
            ValueType::I64 => (raw as i64).into(),
            ValueType::F32 => f32::from_bits(raw as u32).into(),
            ValueType::F64 => f64::from_bits(raw).into(),
            ValueType::Bool => (raw != 0).into(),
            _ => raw.into(),
        }
    }

    /// The raw bits of the nearest value of a type. An integer rounds towards 0 and saturates. NaN has none.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn to_raw(self, ty: ValueType) -> Option<u64> {
        // Adding 0.0 turns -0.0 into 0.0, which is absent.
        Some(match ty {
            _ if self.is_nan() => return None,
            ValueType::F32 => (self.to_f32() + 0.0).to_bits().into(),
            ValueType::F64 => (self.to_f64() + 0.0).to_bits(),
            ValueType::I32 => (self.to_whole()?.clamp(i32::MIN.into(), i32::MAX.into()) as u32).into(),
            ValueType::I64 => self.to_whole()?.clamp(i64::MIN.into(), i64::MAX.into()) as u64,
            ValueType::Bool => self.to_whole()?.clamp(0, 1) as u64,
            _ => self.to_whole()?.clamp(0, u64::MAX.into()) as u64,
        })
    }

    /// As [`to_raw`](Self::to_raw), but only if the type has room for the number.
    pub fn to_raw_fitting(self, ty: ValueType) -> Option<u64> {
        self.to_raw(ty).filter(|&raw| match Self::from_raw(ty, raw) {
            stored if stored.bottom != 0 => stored == self,
            stored => stored.widened().is_finite() == self.widened().is_finite(),
        })
    }

    /// The whole number that is left when the fraction is cut off. Infinity saturates, and NaN has none.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn to_whole(self) -> Option<i128> {
        let (floor, has_fraction) = self.split()?;
        Some(floor + i128::from(has_fraction && floor < 0))
    }

    /// The nearest `f64`. Processors differ in which NaN they make, so it is always the same one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn to_f64(self) -> f64 {
        match self.kind() {
            _ if self.is_nan() => f64::NAN,
            Kind::Single(float) => printed::single(float).map_or(float.into(), Fraction::to_f64),
            _ => self.widened(),
        }
    }

    /// The nearest `f32`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn to_f32(self) -> f32 {
        match self.kind() {
            // It would be rounded twice on the way through an `f64`.
            Kind::Exact(Fraction { top, bottom }) if top.unsigned_abs() >= 1 << 53 && bottom == 1 => top as f32,
            Kind::Single(float) => float,
            _ => self.widened() as f32,
        }
    }

    /// As [`to_f64`](Self::to_f64), but an `f32` keeps its bits and not its digits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn widened(self) -> f64 {
        match self.kind() {
            Kind::Exact(exact) => exact.to_f64(),
            Kind::Single(float) => float.into(),
            Kind::Double(float) | Kind::Rounded(float) => float,
        }
    }

    /// Whether it is no number.
    #[inline(always)]
    pub fn is_nan(self) -> bool {
        self.bottom == 0 && self.widened().is_nan()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn exact(self) -> Option<Fraction> {
        match self.kind() {
            Kind::Exact(exact) => Some(exact),
            Kind::Single(float) => printed::single(float),
            Kind::Double(float) => printed::double(float),
            Kind::Rounded(_) => None,
        }
    }

    /// The whole number at or below it, and whether anything is left.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn split(self) -> Option<(i128, bool)> {
        self.exact().map(|exact| (exact.split().0, exact.split().1 != 0)).or_else(|| self.split_rounded())
    }

    #[cold]
    #[inline(never)]
    fn split_rounded(self) -> Option<(i128, bool)> {
        let float = self.settled();
        (!float.is_nan()).then(|| (float.floor() as i128, float.floor() != float))
    }

    /// An `f64` for what is not exact. A rounded result that misses a whole number only in its last bits is that number,
    /// as `sqrt(3) * sqrt(3)` is 3.
    fn settled(self) -> f64 {
        let float = self.to_f64();
        let is_near = (float - float.round()).abs() <= float.abs() * 16.0 * f64::EPSILON;
        if is_near && matches!(self.kind(), Kind::Rounded(_)) { float.round() } else { float }
    }

    /// Two numbers with a sign between them.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn step(self, sign: Sign, other: Self) -> Self {
        let exact = match (self.exact(), sign, other.exact()) {
            (Some(a), Sign::Add, Some(b)) => a.plus(b),
            (Some(a), Sign::Sub, Some(b)) => a.plus(b.negated()),
            (Some(a), Sign::Mul, Some(b)) => a.times(b),
            (Some(a), Sign::Div, Some(b)) if b.top != 0 => a.over(b),
            _ => None,
        };
        exact.map_or_else(|| self.rare_step(sign, other), |exact| Self::of(Kind::Exact(exact)))
    }

    #[cold]
    #[inline(never)]
    fn rare_step(self, sign: Sign, other: Self) -> Self {
        let (a, b) = (self.to_f64(), other.to_f64());
        Self::of(Kind::Rounded(match sign {
            Sign::Add => a + b,
            Sign::Sub => a - b,
            Sign::Mul => a * b,
            Sign::Div if b == 0.0 => f64::NAN,
            Sign::Div => a / b,
            Sign::Rem => return self % other,
        }))
    }

    /// The smaller of the two.
    #[must_use]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn min(self, other: Self) -> Self {
        // An `if` would be a branch that is often mispredicted.
        self.partial_cmp(&other).map_or(Self::NAN, |order| [self, other][usize::from(order.is_gt())])
    }

    /// The larger of the two.
    #[must_use]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn max(self, other: Self) -> Self {
        self.partial_cmp(&other).map_or(Self::NAN, |order| [self, other][usize::from(order.is_lt())])
    }

    /// Without its sign.
    #[must_use]
    #[inline]
    pub fn abs(self) -> Self {
        if self < Self::ZERO { -self } else { self }
    }

    /// Rounded down.
    #[must_use]
    #[inline]
    pub fn floor(self) -> Self {
        self.split().filter(|(floor, _)| floor.unsigned_abs() < 1 << 126).map_or(self, |(floor, _)| Self::whole(floor))
    }

    /// Rounded up.
    #[must_use]
    #[inline]
    pub fn ceil(self) -> Self {
        -(-self).floor()
    }

    /// Rounded to the nearest whole number, and a half away from 0.
    #[must_use]
    #[inline]
    pub fn round(self) -> Self {
        let size = (self.abs() + Self::fraction(1, 2)).floor();
        if self < Self::ZERO { -size } else { size }
    }

    /// The square root, which is exact if it is a fraction. That of a negative number is NaN.
    #[must_use]
    pub fn sqrt(self) -> Self {
        let root = self.exact().map(Fraction::reduced).and_then(|Fraction { top, bottom }| {
            let square = top.checked_mul(bottom.into())?;
            square.checked_isqrt().filter(|root| root * root == square).map(|root| Self::fraction(root, bottom))
        });
        root.unwrap_or_else(|| Self::of(Kind::Rounded(self.to_f64().sqrt())))
    }

    /// To the power of a whole number. Any other exponent gives NaN, since platforms would disagree on the result.
    #[must_use]
    pub fn pow(self, exponent: Self) -> Self {
        let Some((exponent, false)) = exponent.split().filter(|_| !self.is_nan()) else { return Self::NAN };
        let bits = (0..128 - exponent.unsigned_abs().leading_zeros()).rev().map(|at| exponent.unsigned_abs() >> at & 1);
        let power = bits.fold(Self::whole(1), |power, bit| if bit == 0 { power * power } else { power * power * self });
        if exponent < 0 { Self::whole(1) / power } else { power }
    }

    /// Rounded as a tag that holds `held` would round it, so that a float that was set to `1 / 3` equals `1 / 3`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn rounded_like(self, held: Self) -> Self {
        match (held.kind(), self.kind()) {
            (Kind::Single(_), _) => self.to_f32().into(),
            (Kind::Double(_), Kind::Exact(Fraction { bottom: 2.., .. }) | Kind::Rounded(_)) => self.widened().into(),
            _ => self,
        }
    }

    #[cold]
    #[inline(never)]
    fn compare_closely(self, other: Self) -> Option<Ordering> {
        let exact = self.exact().zip(other.exact()).map(|(a, b)| a.compare(b));
        exact.or_else(|| self.settled().partial_cmp(&other.settled()))
    }
}

impl Default for Value {
    fn default() -> Self {
        Self::ZERO
    }
}

macro_rules! signs {
    ($($sign:ident $method:ident),*) => {$(
        impl $sign for Value {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.step(Sign::$sign, other)
            }
        }
    )*};
}

signs!(Add add, Sub sub, Mul mul, Div div);

/// The remainder has the sign of the divisor, so `-1 % 4` is 3.
impl Rem for Value {
    type Output = Self;

    fn rem(self, other: Self) -> Self {
        self - (self / other).floor() * other
    }
}

impl Neg for Value {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::of(match self.kind() {
            Kind::Exact(exact) => Kind::Exact(exact.negated()),
            Kind::Single(float) => Kind::Single(0.0 - float),
            Kind::Double(float) => Kind::Double(0.0 - float),
            Kind::Rounded(float) => Kind::Rounded(0.0 - float),
        })
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Value {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self.kind(), other.kind()) {
            (Kind::Exact(a), Kind::Exact(b)) => Some(a.compare(b)),
            (Kind::Single(a), Kind::Single(b)) => a.partial_cmp(&b),
            (Kind::Double(a), Kind::Double(b)) => a.partial_cmp(&b),
            // No digits are needed unless the two are about as close as an `f32` can tell.
            _ => match (self.widened(), other.widened()) {
                (a, b) if (a - b).abs() >= a.abs() * 1e-6 => a.partial_cmp(&b),
                _ => self.compare_closely(*other),
            },
        }
    }
}

macro_rules! values {
    ($($rust:ty),* => |$number:ident| $kind:expr) => {$(
        impl From<$rust> for Value {
            #[inline(always)]
            fn from($number: $rust) -> Self {
                Self::of($kind)
            }
        }
    )*};
}

values!(u64, u32, i64, i32, bool => |whole| Kind::Exact(Fraction::whole(whole.into())));
values!(i128 => |whole| Kind::Exact(Fraction::whole(whole)));
values!(f32 => |float| Kind::Single(float));
values!(f64 => |float| Kind::Double(float));

/// A whole result has no point, as in `25`. A float that no step has touched prints as Rust's `Debug` does.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            Kind::Exact(exact) if exact.split().1 == 0 => exact.split().0.fmt(f),
            Kind::Single(float) => fmt::Debug::fmt(&float, f),
            _ => fmt::Debug::fmt(&self.to_f64(), f),
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
