//! What rules run on. All but the two traits is for `gptags-effects` and the adapters, and may change in any release.

use crate::baked::registry;
pub use crate::rules::uses::TagUse;
use crate::{Operand, QueryError, Tag, TagAction, TagCollection, Value};
pub use gptags_core::collection::Collection;
pub use gptags_core::number::calculate;
pub use gptags_core::rule::{Contents, Effects, Refusal, Rule, Statement, Target};
use gptags_core::rule::{Origin, parse};
use gptags_format::rule::Form;
pub use gptags_format::rule::Read;
use std::ops::{Deref, DerefMut};

/// What a rule can read: a [`TagCollection`], an `EffectSet`, or anything that dereferences to one.
pub trait Holder {
    #[doc(hidden)]
    fn contents(&self) -> Contents<'_>;
}

/// A [`Holder`] that an action can change.
pub trait HolderMut {
    #[doc(hidden)]
    fn target(&mut self) -> Target<'_>;
}

impl Holder for TagCollection {
    #[inline(always)]
    fn contents(&self) -> Contents<'_> {
        Contents::of(&self.0)
    }
}

impl HolderMut for TagCollection {
    #[inline(always)]
    fn target(&mut self) -> Target<'_> {
        Target::Collection(&mut self.0)
    }
}

impl<T: Deref<Target: Holder>> Holder for T {
    #[inline(always)]
    fn contents(&self) -> Contents<'_> {
        T::Target::contents(self)
    }
}

impl<T: DerefMut<Target: HolderMut>> HolderMut for T {
    #[inline(always)]
    fn target(&mut self) -> Target<'_> {
        T::Target::target(self)
    }
}

/// The action that [`Effects::begin`] is given.
#[inline]
pub fn action(rule: &Rule) -> TagAction {
    TagAction::from_rule(rule.clone())
}

/// The refusal that [`Effects::refused`] is given.
pub fn refusal(refusal: &Refusal) -> crate::Refusal {
    crate::Refusal(refusal.clone())
}

/// A copy of what a rule reads.
#[inline]
pub fn collection(tags: &Collection) -> TagCollection {
    TagCollection(tags.clone())
}

/// The raw value of one tag that a rule reads.
#[inline]
pub fn value(tags: &Collection, tag: Tag) -> u64 {
    tags.value(registry(), tag.0)
}

/// What the game's code means by a tag. It still has the baked names after a reload has renamed them.
#[inline(always)]
pub fn compiled(tag: Tag) -> Tag {
    Tag(registry().compiled(tag.0))
}

/// Gives a tag a raw value, and returns the one that it had. No subscriber hears of it.
#[inline]
pub fn replace(tags: &mut TagCollection, tag: Tag, raw: u64) -> u64 {
    tags.0.set_silently(registry(), tag.0, raw)
}

/// The number that an operand stands for in a collection.
#[inline]
pub fn operand_value(operand: Operand, tags: &TagCollection) -> Value {
    operand.number(tags)
}

/// `program`, or while this thread has an isolated registry, a `T` that belongs to that one.
#[inline(always)]
pub fn per_registry<T: Default + Send + Sync>(program: &'static T) -> &'static T {
    #[cfg(feature = "test-util")]
    if let Some(isolated) = crate::registry::isolation::companion() {
        return isolated;
    }
    program
}

/// An action in which `old` and `new` are the values around a change. Run it with `changed`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reaction(pub TagAction);

impl std::str::FromStr for Reaction {
    type Err = QueryError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, QueryError> {
        parse(registry(), text, Form::Reaction, Origin::Person).map(|rule| Self(TagAction::from_rule(rule)))
    }
}

/// Stirs a number into a hash, with the finalizer of SplitMix64. Saved ids and seeds depend on it.
#[inline]
pub fn mix(hash: u64, number: u64) -> u64 {
    let z = (hash.rotate_left(23) ^ number).wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}
