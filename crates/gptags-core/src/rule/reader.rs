//! What a rule can read: the holders of its scopes, and the numbers that `let` has named.

use super::run::Party;
use super::{Contents, Resolved};
use crate::collection::Collection;
use crate::number::Value;
use crate::registry::Registry;
use crate::store::Pairs;
use gptags_format::rule::{Comparison, Local, OWN_SCOPE, Read};
use gptags_format::value::ValueType;

/// The id of a scope, and its holder.
pub type Scoped<'a> = (u64, Contents<'a>);

/// What a scope of a query or a formula reads as when it is not supplied.
pub(super) static NOTHING: Collection = Collection::new();

/// The holders that a rule runs on.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub(super) registry: &'a Registry,
    pub(super) own: Contents<'a>,
    /// The other scopes of a query or a formula, each at most once.
    pub(super) others: &'a [Scoped<'a>],
    /// Or all those of an action that is running.
    pub(super) parties: &'a [Party<'a>],
    pub(super) locals: &'a [(Local, Value)],
}

impl<'a> Reader<'a> {
    /// Bare tags read the collection `own`, and scoped ones read `others`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(registry: &'a Registry, own: &'a Collection, others: &'a [Scoped<'a>]) -> Self {
        Self::of(registry, Contents::of(own), others)
    }

    /// As [`Reader::new`], for any holder.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of(registry: &'a Registry, own: Contents<'a>, others: &'a [Scoped<'a>]) -> Self {
        Self { registry, own, others, parties: &[], locals: &[] }
    }

    /// Runs a macro's code. It gives `None` if the registry changed meanwhile, and the caller then walks the rule's nodes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn in_one_state<R>(self, code: impl FnOnce(&Self) -> R) -> Option<R> {
        self.registry.read_once(|| code(&self))
    }

    /// The registry that its tags are in.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn registry(&self) -> &'a Registry {
        self.registry
    }

    /// Every scope that is supplied, its own first.
    pub(super) fn scopes(&self) -> impl Iterator<Item = u64> + use<'a> {
        let others = self.others.iter().map(|(scope, _)| *scope);
        [OWN_SCOPE].into_iter().chain(others).chain(self.parties.iter().skip(1).map(|party| party.scope))
    }

    /// The holder of a scope, if it is supplied.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn holder(&self, scope: u64) -> Option<Contents<'a>> {
        if scope == OWN_SCOPE {
            return Some(self.own);
        }
        let given = self.others.iter().find(|(other, _)| *other == scope).map(|(_, contents)| *contents);
        given.or_else(|| Some(self.parties[Party::find(self.parties, scope)?].contents()))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store(&self, tag: &Resolved) -> &'a Collection {
        self.holder(tag.reference.scope).map_or(&NOTHING, |holder| holder.store)
    }

    /// The held tags of a family.
    pub(super) fn members(&self, family: &Resolved) -> Pairs {
        self.registry.read(|view| self.store(family).tags(view).members(family.reference.id))
    }

    /// Whether the tag or a descendant is held.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn has(&self, tag: &Resolved) -> bool {
        self.store(tag).contains(self.registry, tag.reference.id, tag.slot)
    }

    /// Whether the tag itself is held.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn has_exact(&self, tag: &Resolved) -> bool {
        self.bits(tag) != 0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn bits(&self, tag: &Resolved) -> u64 {
        self.store(tag).value(self.registry, tag.reference.id)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn value_type(&self, tag: &Resolved) -> ValueType {
        match tag.slot {
            Some(slot) if self.registry.has_baked_types() => slot.value_type(),
            _ => current_type(self.registry, tag.reference.id),
        }
    }

    /// The number that a rule reads of a tag.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read(&self, read: Read, tag: &Resolved) -> Value {
        match read {
            Read::Value => {
                let (ty, bits) = self.store(tag).typed_value(self.registry, tag.reference.id, tag.slot);
                Value::from_raw(ty, bits)
            }
            _ => self.read_more_than_a_value(read, tag),
        }
    }

    #[inline(never)]
    fn read_more_than_a_value(&self, read: Read, tag: &Resolved) -> Value {
        let Contents { store, effects } = self.holder(tag.reference.scope).unwrap_or(Contents::of(&NOTHING));
        let (registry, id) = (self.registry, self.registry.compiled(tag.reference.id));
        match read {
            Read::Count => Value::whole(registry.read(|view| store.tags(view).count(id)) as i128),
            Read::Sum => registry.read(|view| store.tags(view).sum(id)),
            Read::Highest => registry.read(|view| store.tags(view).highest(id)).map_or(Value::ZERO, |(.., most)| most),
            Read::Base => effects.map_or_else(|| self.read(Read::Value, tag), |effects| effects.base(id)),
            Read::Stacks => Value::whole(effects.map_or(0, |effects| effects.stacks(id)) as i128),
            Read::Remaining => effects.map_or(Value::ZERO, |effects| effects.remaining(id)),
            _ => id.into(),
        }
    }

    /// Whether the value of a tag-valued tag is in a family.
    #[inline]
    pub fn is(&self, tag: &Resolved, family: &Resolved) -> bool {
        let value = self.bits(tag);
        value != 0 && self.registry.read(|view| view.matches(value, view.compiled(family.reference.id)))
    }

    /// Compares two numbers, each with whether it is just a tag's value. With NaN every comparison is false, `!=` too.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn compare(left: (Value, bool), comparison: Comparison, right: (Value, bool)) -> bool {
        let (left, right) = match (left, right) {
            ((held, true), (right, false)) => (held, right.rounded_like(held)),
            ((left, false), (held, true)) => (left.rounded_like(held), held),
            ((left, _), (right, _)) => (left, right),
        };
        left.partial_cmp(&right).is_some_and(|order| match comparison {
            Comparison::Equal => order.is_eq(),
            Comparison::NotEqual => order.is_ne(),
            Comparison::Less => order.is_lt(),
            Comparison::LessEqual => order.is_le(),
            Comparison::Greater => order.is_gt(),
            Comparison::GreaterEqual => order.is_ge(),
            _ => false,
        })
    }
}

#[cold]
#[inline(never)]
fn current_type(registry: &Registry, id: u64) -> ValueType {
    registry.read(|view| view.value_type(view.compiled(id)))
}
