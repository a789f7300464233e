//! Combines a tag's base value with its grants and modifiers.
//!
//! The arithmetic is that of [`Value`], so the tag's type rounds and saturates only once, at the end. Terms are sorted, which
//! makes even a result that has to be rounded the same whichever came first.

use gptags::{Arithmetic, Value, ValueType};
use smallvec::SmallVec;
use std::cmp::Ordering;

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

#[derive(Clone, Copy)]
struct Term {
    stage: Stage,
    amount: Value,
    count: u64,
}

impl Term {
    /// What so many of it add, or multiply by.
    #[inline(never)]
    fn repeated(self) -> Value {
        if self.stage == Stage::Add { self.amount * self.count.into() } else { self.amount.pow(self.count.into()) }
    }
}

/// All that changes one tag.
pub(super) struct Terms {
    pub value_type: ValueType,
    terms: SmallVec<[Term; 6]>,
}

impl Terms {
    #[inline]
    pub fn new(value_type: ValueType) -> Self {
        Self { value_type, terms: SmallVec::new() }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    #[inline]
    pub fn is_of_floats(&self) -> bool {
        matches!(self.value_type, ValueType::F32 | ValueType::F64)
    }

    /// Adds a modifier that so many applications have. One that is NaN, or that divides by zero, is left out.
    #[inline]
    pub fn push(&mut self, arithmetic: Arithmetic, amount: Value, count: u32) {
        let (stage, amount) = match arithmetic {
            _ if amount.is_nan() => return,
            Arithmetic::Set => (Stage::Override, amount),
            _ if self.value_type == ValueType::Tag => return,
            Arithmetic::Add => (Stage::Add, amount),
            Arithmetic::Sub => (Stage::Add, -amount),
            Arithmetic::Mul => (Stage::Multiply, amount),
            Arithmetic::Div if amount == Value::ZERO => return,
            Arithmetic::Div => (Stage::Divide, amount),
            Arithmetic::Max => (Stage::AtLeast, amount),
            Arithmetic::Min => (Stage::AtMost, amount),
        };
        self.terms.push(Term { stage, amount, count: count.into() });
    }

    /// Sorts the terms, and joins those that are equal.
    #[inline]
    pub fn sort(&mut self) {
        if self.terms.len() < 2 {
            return;
        }
        // By size first, so that `+= x` and `-= x` are neighbours and cancel. Comparing values alone is not transitive where
        // some are rounded.
        let key = |term: &Term| (term.stage, term.amount.to_f64().to_bits().rotate_left(1));
        let exactly = |a: &Term, b: &Term| a.amount.partial_cmp(&b.amount).unwrap_or(Ordering::Equal);
        self.terms.sort_unstable_by(|a, b| {
            a.stage.cmp(&b.stage).then_with(|| key(a).cmp(&key(b)).then_with(|| exactly(a, b)))
        });
        self.terms.dedup_by(|next, kept| {
            let is_equal = next.stage == kept.stage && next.amount == kept.amount;
            kept.count += if is_equal { next.count } else { 0 };
            is_equal
        });
    }

    /// The sum of what is added and taken away.
    #[inline]
    pub fn lent(&self) -> Value {
        let added = self.terms.iter().take_while(|term| term.stage == Stage::Add);
        let amounts = added.map(|term| if term.count == 1 { term.amount } else { term.repeated() });
        amounts.reduce(|sum, amount| sum + amount).filter(|sum| !sum.is_nan()).unwrap_or_default()
    }

    /// Whether the current value is the base and what is lent.
    pub fn only_adds(&self) -> bool {
        self.terms.iter().all(|term| term.stage == Stage::Add)
    }

    /// The base that comes to a total; `None` if no term adds or scales.
    pub fn base_for(&self, total: Value) -> Option<Value> {
        self.terms.first().filter(|first| first.stage <= Stage::Divide)?;
        let unscaled = self.terms.iter().fold(total, |value, term| match term.stage {
            Stage::Multiply => value / term.repeated(),
            Stage::Divide => value * term.repeated(),
            _ => value,
        });
        // The total of an integer is cut off towards 0.
        let base = unscaled - self.lent();
        let outwards = if unscaled < Value::ZERO { base.floor() } else { base.ceil() };
        Some(if self.is_of_floats() { base } else { outwards })
    }

    #[inline]
    pub fn total(&self, base: Value) -> Value {
        let mut value = base;
        for stage in self.terms.chunk_by(|a, b| a.stage == b.stage) {
            let amounts = stage.iter().map(|term| term.amount);
            let powers = stage.iter().map(|it| if it.count == 1 { it.amount } else { it.repeated() });
            let result = match stage[0].stage {
                Stage::Add => value + self.lent(),
                Stage::Multiply => powers.fold(value, |value, factor| value * factor),
                Stage::Divide => powers.fold(value, |value, divisor| value / divisor),
                Stage::Override => amounts.fold(stage[0].amount, Value::min),
                Stage::AtLeast => amounts.fold(value, Value::max),
                Stage::AtMost => amounts.fold(value, Value::min),
            };
            value = if result.is_nan() { value } else { result };
        }
        value
    }
}
