//! A parsed formula, compiled to steps that work on `f64`s.
//!
//! Walking the nodes is slow for two reasons: it asks for each tag's type, and it carries whole numbers in 128 bits. A
//! game's numbers are nearly always small enough to be exact in an `f64`. So `10 + Stat.Power * 1.5` also becomes:
//!
//! ```text
//! start with the f32 Stat.Power;  times 1.5;  plus 10
//! ```
//!
//! The steps give the same bits as the nodes do, or else `None`, and then the nodes are walked. That happens if a whole
//! number reaches [`WHOLE_LIMIT`]. The types are the baked ones, so the caller must know that none has changed.

use super::{Reader, Resolved, arithmetic};
use crate::number::Number;
use gptags_format::rule::{Arithmetic, Comparison, Function, Node, Operator, Read, first_parts, parts};
use gptags_format::value::ValueType;
use std::cmp::Ordering;

/// Below this a whole number is exact in an `f64`, and so is the answer to whether one divides another.
const WHOLE_LIMIT: f64 = (1u64 << 52) as f64;

/// A [`Number`] that an `f64` holds exactly.
#[derive(Clone, Copy)]
struct Small {
    value: f64,
    is_whole: bool,
}

impl Small {
    #[inline(always)]
    fn whole(value: f64) -> Option<Self> {
        // Adding 0.0 turns -0.0, which no whole number is, into 0.0.
        (value.abs() < WHOLE_LIMIT).then_some(Self { value: value + 0.0, is_whole: true })
    }

    #[inline(always)]
    fn new(number: Number) -> Option<Self> {
        match number {
            Number::Whole(whole) => Self::whole(i64::try_from(whole).ok()? as f64),
            Number::Decimal(value) => Some(Self { value, is_whole: false }),
        }
    }

    /// As [`arithmetic::step`].
    #[inline(always)]
    fn step(self, sign: Arithmetic, other: Self) -> Option<Self> {
        let result = arithmetic::decimals(self.value, sign, other.value);
        let value = match (self.is_whole, other.is_whole) {
            (false, false) => result,
            (true, true) if sign == Arithmetic::Div && result as i64 as f64 != result => result,
            (true, true) => return Self::whole(result),
            (true, false) => arithmetic::repair_product(result, sign, other.value),
            (false, true) => arithmetic::repair_product(result, sign, self.value),
        };
        Some(Self { value, is_whole: false })
    }
}

pub(super) struct Steps {
    first: Operand,
    rest: Vec<Step>,
}

#[repr(u8)]
enum Operand {
    Constant(Small),
    /// The value of a baked tag of this type.
    Value(Resolved, ValueType),
    /// The same for the commonest type.
    F32Value(Resolved),
    /// Anything else that a rule reads of a tag.
    Read(Read, Resolved),
    Nested(Box<Steps>),
}

/// What to do to the result so far.
#[repr(u8)]
enum Step {
    Add(Operand),
    Sub(Operand),
    Mul(Operand),
    Div(Operand),
    /// Takes the operand if it compares to the result so far in this way.
    Pick(Ordering, Operand),
    /// A function of one number.
    Call(Function),
}

impl Steps {
    /// `None` unless the nodes are a formula that steps can work out.
    pub(super) fn new(nodes: &[Node<Resolved>]) -> Option<Self> {
        let first = match *nodes {
            [Node::Whole(whole)] => Operand::Constant(Small::new(Number::Whole(whole))?),
            [Node::Decimal(decimal)] => Operand::Constant(Small::new(Number::Decimal(decimal))?),
            [Node::Tag(Read::Value, tag)] => match tag.slot.map(|slot| slot.value_type()) {
                Some(ValueType::Tag) => return None,
                Some(ValueType::F32) => Operand::F32Value(tag),
                Some(ty) => Operand::Value(tag, ty),
                None => Operand::Read(Read::Value, tag),
            },
            [Node::Tag(read @ (Read::Count | Read::Sum | Read::Highest), tag)] => Operand::Read(read, tag),
            [Node::Operator(Operator::Chain, _), ref inner @ ..] => return Self::chain(inner),
            [Node::Operator(Operator::Call(function), _), ref inner @ ..] => return Self::call(function, inner),
            [Node::Operator(Operator::Negate, _), ref inner @ ..] => {
                return Some(Self::new(&[Node::Whole(0)])?.then(Step::Sub, Self::new(inner)?));
            }
            _ => return None,
        };
        Some(Self { first, rest: Vec::new() })
    }

    fn chain(nodes: &[Node<Resolved>]) -> Option<Self> {
        let mut parts = parts(nodes);
        let mut steps = Self::new(parts.next()?)?;
        while let (Some(&[Node::Sign(sign)]), Some(operand)) = (parts.next(), parts.next()) {
            let mut operand = Self::new(operand)?;
            // Where the order does not matter, starting with the longer side saves a call.
            if matches!(sign, Arithmetic::Add | Arithmetic::Mul) && steps.rest.is_empty() {
                std::mem::swap(&mut steps, &mut operand);
            }
            let step = match sign {
                Arithmetic::Add => Step::Add,
                Arithmetic::Sub => Step::Sub,
                Arithmetic::Mul => Step::Mul,
                _ => Step::Div,
            };
            steps = steps.then(step, operand);
        }
        Some(steps)
    }

    fn call(function: Function, arguments: &[Node<Resolved>]) -> Option<Self> {
        let mut arguments = parts(arguments);
        let mut steps = Self::new(arguments.next()?)?;
        if !matches!(function, Function::Min | Function::Max | Function::Clamp) {
            steps.rest.push(Step::Call(function));
        }
        for (nth, argument) in arguments.enumerate() {
            let is_floor = function == Function::Max || function == Function::Clamp && nth == 0;
            let wanted = if is_floor { Ordering::Greater } else { Ordering::Less };
            steps = steps.then(|operand| Step::Pick(wanted, operand), Self::new(argument)?);
        }
        Some(steps)
    }

    fn then(mut self, step: impl FnOnce(Operand) -> Step, operand: Self) -> Self {
        self.rest.push(step(if operand.rest.is_empty() { operand.first } else { Operand::Nested(Box::new(operand)) }));
        self
    }

    #[inline(always)]
    pub(super) fn number(&self, reader: &Reader<'_>) -> Option<Number> {
        let Small { value, is_whole } = self.run(reader)?;
        Some(if is_whole { Number::Whole((value as i64).into()) } else { Number::Decimal(value) })
    }

    #[inline(never)]
    fn run(&self, reader: &Reader<'_>) -> Option<Small> {
        let mut result = self.first.read(reader)?;
        for step in &self.rest {
            result = match step {
                Step::Add(operand) => result.step(Arithmetic::Add, operand.read(reader)?)?,
                Step::Sub(operand) => result.step(Arithmetic::Sub, operand.read(reader)?)?,
                Step::Mul(operand) => result.step(Arithmetic::Mul, operand.read(reader)?)?,
                Step::Div(operand) => result.step(Arithmetic::Div, operand.read(reader)?)?,
                Step::Pick(wanted, operand) => {
                    let operand = operand.read(reader)?;
                    if operand.value.partial_cmp(&result.value)? == *wanted { operand } else { result }
                }
                Step::Call(function) => match arithmetic::call(*function, Number::Decimal(result.value), []) {
                    number if result.is_whole => Small::whole(number.double())?,
                    number => Small::new(number)?,
                },
            };
        }
        Some(result)
    }

    /// As [`Steps::run`], but without a call if there is only an operand.
    #[inline(always)]
    fn value(&self, reader: &Reader<'_>) -> Option<f64> {
        Some(if self.rest.is_empty() { self.first.read(reader) } else { self.run(reader) }?.value)
    }
}

impl Operand {
    #[inline(always)]
    fn read(&self, reader: &Reader<'_>) -> Option<Small> {
        match self {
            Self::Constant(constant) => Some(*constant),
            Self::F32Value(tag) => Small::new(Number::read(ValueType::F32, reader.bits(tag))),
            Self::Value(tag, ty) => Small::new(Number::read(*ty, reader.bits(tag))),
            _ => self.read_by_call(reader),
        }
    }

    #[inline(never)]
    fn read_by_call(&self, reader: &Reader<'_>) -> Option<Small> {
        match self {
            Self::Nested(steps) => steps.run(reader),
            Self::Read(read, tag) => Small::new(reader.read(*read, tag)),
            _ => None,
        }
    }
}

/// A formula compared with a constant, which is what most comparisons are.
pub(super) struct Threshold {
    formula: Steps,
    constant: f64,
    /// The answer if the formula is less, equal and greater.
    answers: [bool; 3],
}

impl Threshold {
    /// `None` unless the nodes are such a comparison.
    pub(super) fn new(nodes: &[Node<Resolved>]) -> Option<Self> {
        let [Node::Operator(Operator::Compare(comparison), _), sides @ ..] = nodes else { return None };
        let [formula, constant] = first_parts(sides).map(Steps::new);
        let (formula, constant) = (formula.filter(|_| *comparison != Comparison::Is)?, constant?);
        let (Operand::Constant(Small { value, .. }), []) = (&constant.first, &constant.rest[..]) else { return None };
        // `Reader::compare` says why a constant is rounded beside an `f32` tag. A tag that is not baked may be one.
        let constant = match (&formula.first, &formula.rest[..]) {
            (Operand::F32Value(_), []) => f64::from(*value as f32),
            (Operand::Read(Read::Value, _), []) => return None,
            _ => *value,
        };
        let answers = [-1, 0, 1].map(|side| arithmetic::compare(Number::Whole(side), *comparison, Number::Whole(0)));
        Some(Self { formula, constant, answers })
    }

    /// Whether the formula is just the value of a baked tag.
    pub(super) fn is_of_one_tag(&self) -> bool {
        self.formula.rest.is_empty() && matches!(self.formula.first, Operand::Value(..) | Operand::F32Value(_))
    }

    #[inline(always)]
    pub(super) fn test(&self, reader: &Reader<'_>) -> Option<bool> {
        let (value, [if_less, if_equal, if_greater]) = (self.formula.value(reader)?, self.answers);
        Some(
            (value < self.constant) & if_less
                | (value == self.constant) & if_equal
                | (value > self.constant) & if_greater,
        )
    }
}
