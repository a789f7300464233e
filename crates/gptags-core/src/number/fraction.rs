//! Exact fractions. They are reduced only when they would otherwise overflow, so most steps are two multiplications.

use std::cmp::Ordering;

/// `bottom` is never 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fraction {
    pub top: i128,
    pub bottom: u64,
}

fn common_divisor(top: i128, mut bottom: u64) -> u64 {
    let mut rest = (top.unsigned_abs() % u128::from(bottom)) as u64;
    while rest != 0 {
        (bottom, rest) = (rest, bottom % rest);
    }
    bottom
}

/// Each step gives `None` if its result has no room.
impl Fraction {
    #[inline(always)]
    pub const fn whole(top: i128) -> Self {
        Self { top, bottom: 1 }
    }

    /// The top, if it is small enough that its product with 64 more bits cannot overflow.
    #[inline(always)]
    fn small_top(self) -> Option<i128> {
        i64::try_from(self.top).ok().map(i128::from)
    }

    #[inline(always)]
    pub fn negated(self) -> Self {
        Self { top: self.top.saturating_neg(), ..self }
    }

    pub fn reduced(self) -> Self {
        let divisor = common_divisor(self.top, self.bottom);
        Self { top: self.top / i128::from(divisor), bottom: self.bottom / divisor }
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Option<Self> {
        let quickly = || {
            if self.bottom == other.bottom {
                return Some(Self { top: self.top.checked_add(other.top)?, ..self });
            }
            let bottom = self.bottom.checked_mul(other.bottom)?;
            let [a, b] = [self.small_top()? * i128::from(other.bottom), other.small_top()? * i128::from(self.bottom)];
            Some(Self { top: a.checked_add(b)?, bottom })
        };
        quickly().or_else(|| self.plus_reduced(other))
    }

    #[cold]
    #[inline(never)]
    fn plus_reduced(self, other: Self) -> Option<Self> {
        let (a, b) = (self.reduced(), other.reduced());
        let bottom = (a.bottom / common_divisor(a.bottom.into(), b.bottom)).checked_mul(b.bottom)?;
        let widened = |it: Self| it.top.checked_mul((bottom / it.bottom).into());
        Some(Self { top: widened(a)?.checked_add(widened(b)?)?, bottom })
    }

    #[inline(always)]
    pub fn times(self, other: Self) -> Option<Self> {
        match (self.small_top(), other.small_top(), self.bottom.checked_mul(other.bottom)) {
            (Some(a), Some(b), Some(bottom)) => Some(Self { top: a * b, bottom }),
            _ => self.times_reduced(other),
        }
    }

    #[cold]
    #[inline(never)]
    fn times_reduced(self, other: Self) -> Option<Self> {
        let (a, b) = (self.reduced(), other.reduced());
        let (a, b) = (Self { bottom: b.bottom, ..a }.reduced(), Self { bottom: a.bottom, ..b }.reduced());
        Some(Self { top: a.top.checked_mul(b.top)?, bottom: a.bottom.checked_mul(b.bottom)? })
    }

    /// `other` must not be 0.
    #[inline(always)]
    pub fn over(self, other: Self) -> Option<Self> {
        match other.top.unsigned_abs().try_into() {
            Ok(bottom) => self.times(Self { top: other.top.signum() * i128::from(other.bottom), bottom }),
            Err(_) => self.over_large(other),
        }
    }

    /// Divides both tops by what they share, which may leave a divisor that has room at the bottom.
    #[cold]
    #[inline(never)]
    fn over_large(self, other: Self) -> Option<Self> {
        let other = other.reduced();
        let (mut shared, mut rest) = (other.top.checked_abs()?, self.top.checked_abs()?);
        while rest != 0 {
            (shared, rest) = (rest, shared % rest);
        }
        let bottom = (other.top / shared).unsigned_abs().try_into().ok()?;
        Self { top: self.top / shared, ..self }
            .times(Self { top: other.top.signum() * i128::from(other.bottom), bottom })
    }

    /// The whole number at or below it, and how far above that it is, in parts of `bottom`.
    #[inline(always)]
    pub fn split(self) -> (i128, u64) {
        match (i64::try_from(self.top), i64::try_from(self.bottom)) {
            _ if self.bottom == 1 => (self.top, 0),
            // Dividing 128 bits is a slow library call.
            (Ok(top), Ok(bottom @ 1..)) => (top.div_euclid(bottom).into(), top.rem_euclid(bottom) as u64),
            _ => (self.top.div_euclid(self.bottom.into()), self.top.rem_euclid(self.bottom.into()) as u64),
        }
    }

    #[inline(always)]
    pub fn compare(self, other: Self) -> Ordering {
        match (self.small_top(), other.small_top()) {
            _ if self.bottom == other.bottom => self.top.cmp(&other.top),
            (Some(a), Some(b)) => (a * i128::from(other.bottom)).cmp(&(b * i128::from(self.bottom))),
            _ => self.compare_large(other),
        }
    }

    #[cold]
    #[inline(never)]
    fn compare_large(self, other: Self) -> Ordering {
        let ((a, a_rest), (b, b_rest)) = (self.split(), other.split());
        (a, u128::from(a_rest) * u128::from(other.bottom)).cmp(&(b, u128::from(b_rest) * u128::from(self.bottom)))
    }

    /// The nearest `f64`.
    #[inline(always)]
    pub fn to_f64(self) -> f64 {
        match i64::try_from(self.top) {
            Ok(top) if top.unsigned_abs() | self.bottom < 1 << 53 => top as f64 / self.bottom as i64 as f64,
            _ => self.large_to_f64(),
        }
    }

    /// Divides to more bits than an `f64` has, with the last one set if anything is left, so that it rounds only once.
    #[cold]
    #[inline(never)]
    fn large_to_f64(self) -> f64 {
        let shift = self.top.unsigned_abs().leading_zeros().min(127);
        let (top, bottom) = (self.top.unsigned_abs() << shift, u128::from(self.bottom));
        let quotient = (top / bottom) | u128::from(top % bottom != 0);
        (quotient as f64 / (1u128 << shift) as f64).copysign(self.top.signum() as f64)
    }
}
