//! What a rule can read: the collections of its scopes, and the changes that earlier statements have planned.

use super::{Resolved, arithmetic};
use crate::collection;
use crate::number::Number;
use crate::registry::Registry;
use crate::store::Store;
use gptags_format::rule::{Comparison, Function, OWN_SCOPE, Read};
use gptags_format::value::ValueType;

/// The id of a scope, and its collection.
pub type Scoped<'a> = (u64, &'a Store);

/// What a scope reads as when it is not supplied.
pub(super) static NOTHING: Store = Store::new();

/// A value that a tag has in spite of what its collection holds. 0 means absent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pending {
    /// The [`Reader::first_scope`] of the collection.
    pub(super) scope: u64,
    pub(super) id: u64,
    pub(super) bits: u64,
}

/// Sets a value in a list that is sorted by scope and id.
pub(super) fn set_pending<A: smallvec::Array<Item = Pending>>(list: &mut smallvec::SmallVec<A>, new: Pending) {
    match list.binary_search_by_key(&(new.scope, new.id), |old| (old.scope, old.id)) {
        Ok(at) => list[at] = new,
        Err(at) => list.insert(at, new),
    }
}

/// The collections that a rule runs on.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    registry: &'a Registry,
    own: &'a Store,
    others: &'a [Scoped<'a>],
    /// Sorted by scope and id.
    pending: &'a [Pending],
    /// Set when it is known that no baked tag has been given another type, so that a slot's type needs no check.
    trusts_slots: bool,
}

impl<'a> Reader<'a> {
    /// Bare tags read `own`, and scoped ones read `others`, which has each scope at most once.
    #[inline(always)]
    pub fn new(registry: &'a Registry, own: &'a Store, others: &'a [Scoped<'a>]) -> Self {
        Self { registry, own, others, pending: &[], trusts_slots: false }
    }

    pub(super) fn with_pending<'p>(self, pending: &'p [Pending]) -> Reader<'p>
    where
        'a: 'p,
    {
        Reader { pending, ..self }
    }

    /// Runs a macro's code, whose types are then constants. It gives `None` if a type has changed since the build, or if
    /// the registry changed meanwhile. The caller then walks the rule's nodes instead.
    #[inline(always)]
    pub fn with_baked_types<R>(self, code: impl FnOnce(&Self) -> R) -> Option<R> {
        self.registry.read_once_with_baked_types(|| code(&Self { trusts_slots: true, ..self }))
    }

    /// The registry that its tags are in.
    #[inline(always)]
    pub fn registry(&self) -> &'a Registry {
        self.registry
    }

    /// The scopes other than its own.
    pub(super) fn others(&self) -> &'a [Scoped<'a>] {
        self.others
    }

    /// Its own collection, unless an earlier statement has planned a change.
    #[inline(always)]
    pub(super) fn own_without_pending(&self) -> Option<&'a Store> {
        self.pending.is_empty().then_some(self.own)
    }

    /// The collection of a scope, if it is supplied.
    #[inline(always)]
    pub(super) fn store(&self, scope: u64) -> Option<&'a Store> {
        if scope == OWN_SCOPE {
            return Some(self.own);
        }
        self.others.iter().find(|(other, _)| *other == scope).map(|(_, store)| *store)
    }

    #[inline(always)]
    fn store_of(&self, tag: &Resolved) -> &'a Store {
        self.store(tag.reference.scope).unwrap_or(&NOTHING)
    }

    /// The first scope that has the same collection as this one. Changes are filed under it, so that two scopes which are
    /// one collection see each other's changes.
    pub(super) fn first_scope(&self, scope: u64) -> u64 {
        let Some(store) = self.store(scope) else { return scope };
        let mut all = std::iter::once((OWN_SCOPE, self.own)).chain(self.others.iter().copied());
        all.find(|(_, other)| std::ptr::eq(*other, store)).map_or(scope, |(first, _)| first)
    }

    fn pending_in(&self, scope: u64) -> impl Iterator<Item = &'a Pending> + use<'a> {
        let scope = self.first_scope(scope);
        self.pending.iter().filter(move |pending| pending.scope == scope)
    }

    fn is_member(&self, id: u64, family: &Resolved) -> bool {
        self.registry.read(|view| view.matches(id, family.reference.id))
    }

    #[inline(always)]
    fn has_pending_member(&self, family: &Resolved) -> bool {
        !self.pending.is_empty() && self.pending_in(family.reference.scope).any(|it| self.is_member(it.id, family))
    }

    /// The id and the bits of each held tag of a family, by ascending id. It looks at the whole collection.
    pub(super) fn members(&self, family: &Resolved) -> impl Iterator<Item = (u64, u64)> {
        let mut held = self.store_of(family).iter().map(|entry| (entry.id, entry.value)).peekable();
        let mut pending = self.pending_in(family.reference.scope).map(|it| (it.id, it.bits)).peekable();
        let merged = std::iter::from_fn(move || {
            let id = held.peek().into_iter().chain(pending.peek()).map(|(id, _)| *id).min()?;
            let old = held.next_if(|next| next.0 == id);
            pending.next_if(|next| next.0 == id).or(old)
        });
        merged.filter(move |&(id, bits)| bits != 0 && self.is_member(id, family))
    }

    /// Whether the tag or a descendant is held.
    #[inline(always)]
    pub fn has(&self, tag: &Resolved) -> bool {
        if self.has_pending_member(tag) {
            return self.has_member(tag);
        }
        collection::contains_resolved(self.registry, self.store_of(tag), tag.reference.id, tag.slot)
    }

    #[cold]
    fn has_member(&self, family: &Resolved) -> bool {
        self.members(family).next().is_some()
    }

    /// Whether the tag itself is held.
    #[inline(always)]
    pub fn has_exact(&self, tag: &Resolved) -> bool {
        if self.pending.is_empty() { self.store_of(tag).holds(tag.reference.id) } else { self.bits(tag) != 0 }
    }

    #[inline(always)]
    pub(super) fn bits(&self, tag: &Resolved) -> u64 {
        let pending = if self.pending.is_empty() { None } else { self.pending_bits(tag) };
        pending.or_else(|| self.store_of(tag).get(tag.reference.id)).unwrap_or(0)
    }

    #[cold]
    fn pending_bits(&self, tag: &Resolved) -> Option<u64> {
        self.pending_in(tag.reference.scope).find(|it| it.id == tag.reference.id).map(|it| it.bits)
    }

    #[inline(always)]
    pub(super) fn value_type(&self, tag: &Resolved) -> ValueType {
        match tag.slot {
            Some(slot) if self.trusts_slots || self.registry.has_baked_types() => slot.value_type(),
            _ => current_type(self.registry, tag.reference.id),
        }
    }

    /// The number that a rule reads of a tag. A question gives 1 or 0.
    #[inline(always)]
    pub fn read(&self, read: Read, tag: &Resolved) -> Number {
        match read {
            Read::Value => Number::read(self.value_type(tag), self.bits(tag)),
            Read::Itself => Number::Whole(tag.reference.id.into()),
            _ => self.total(read, tag),
        }
    }

    /// The count, the sum or the highest value of a family. The highest of none is 0.
    #[inline(never)]
    fn total(&self, read: Read, family: &Resolved) -> Number {
        let (store, id, zero) = (self.store_of(family), family.reference.id, Number::Whole(0));
        if !self.has_pending_member(family) {
            let (registry, slot_of) = (self.registry, |id| self.registry.baked_slot(id));
            return match read {
                Read::Sum => collection::sum(registry, slot_of, store, id),
                Read::Highest => collection::max(registry, slot_of, store, id)
                    .map_or(zero, |(id, bits)| Number::read(current_type(registry, id), bits)),
                _ => Number::Whole(collection::count(registry, slot_of, store, id) as i128),
            };
        }
        let typed = self.members(family).map(|(id, bits)| (current_type(self.registry, id), bits));
        let numbers = typed.filter(|(ty, _)| *ty != ValueType::Tag).map(|(ty, bits)| Number::read(ty, bits));
        match read {
            Read::Sum => numbers.fold(zero, Number::plus),
            Read::Highest => {
                let ordered = numbers.filter(|number| !number.double().is_nan());
                ordered.reduce(|a, b| arithmetic::call(Function::Max, a, [b])).unwrap_or(zero)
            }
            _ => Number::Whole(self.members(family).count() as i128),
        }
    }

    /// Whether the value of a tag-valued tag is in a family.
    #[inline]
    pub fn is(&self, tag: &Resolved, family: &Resolved) -> bool {
        let value = self.bits(tag);
        value != 0 && self.is_member(value, family)
    }

    /// Compares two numbers. Each comes with its tag if it is just that tag's value.
    ///
    /// Beside the value of an `f32` tag, any other kind of number is rounded to `f32` first. Otherwise a tag that was set
    /// to 0.1 would not equal 0.1.
    #[inline(always)]
    pub fn compare(
        &self,
        left: (Number, Option<&Resolved>),
        comparison: Comparison,
        right: (Number, Option<&Resolved>),
    ) -> bool {
        let rounded = |number: Number| Number::Decimal(number.single().into());
        let (left, right) = match (left, right) {
            ((left, Some(tag)), (right, None)) if self.value_type(tag) == ValueType::F32 => (left, rounded(right)),
            ((left, None), (right, Some(tag))) if self.value_type(tag) == ValueType::F32 => (rounded(left), right),
            ((left, _), (right, _)) => (left, right),
        };
        arithmetic::compare(left, comparison, right)
    }
}

#[cold]
#[inline(never)]
fn current_type(registry: &Registry, id: u64) -> ValueType {
    registry.read(|view| view.value_type(id))
}
