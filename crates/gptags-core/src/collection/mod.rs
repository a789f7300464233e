//! A store that follows the registry and has subscribers, and the changes that can be made to it.
//!
//! A collection knows the *generation* of the registry for which its ids, values and ordinals are right. Nearly always that
//! is the present one, and a question is a lookup and a test:
//!
//! ```text
//! "Effects.Debuff" --perfect hash--> 30..40 --is any held ordinal in it?--> [12, 35, 71] --> yes
//! ```
//!
//! Otherwise the collection first catches up with the registry. See `catch_up.rs`.

mod catch_up;
mod questions;
mod subscribers;

pub use questions::Tags;
pub use subscribers::{Callback, Interest};

use crate::number::{self, Value};
use crate::registry::{Later, Lookup, Registry, View, convert};
use crate::store::{Change, Pairs, Store};
use crate::subscription::SubscriptionId;
use gptags_format::rule::Arithmetic;
use gptags_format::tables::Slot;
use gptags_format::value::ValueType;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use subscribers::Subscribers;

/// It is three cache lines, and the first has all that a small one needs to answer for a family.
#[derive(Default)]
#[repr(C, align(64))]
pub struct Collection {
    generation: AtomicU64,
    store: Store,
    extra: OnceLock<Box<Extra>>,
}

/// What most collections do without.
#[derive(Default)]
struct Extra {
    subscribers: Subscribers,
    later: Later<Store>,
}

/// Reading. An id may be one that the game was compiled with; see [`View::compiled`].
impl Collection {
    /// No tags and no subscribers.
    pub const fn new() -> Self {
        Self { generation: AtomicU64::new(0), store: Store::new(), extra: OnceLock::new() }
    }

    #[inline]
    fn at(generation: u64, store: Store) -> Self {
        Self { generation: generation.into(), store, extra: OnceLock::new() }
    }

    /// Whether its store is up to date, and the baked tables say all about the baked tags.
    #[inline(always)]
    fn is_as_baked(&self, registry: &Registry) -> bool {
        registry.is_as_baked_at(self.generation.load(Relaxed))
    }

    /// Its tags as they are now.
    #[inline(always)]
    pub fn store(&self, registry: &Registry) -> &Store {
        if self.is_as_baked(registry) { &self.store } else { registry.read_slowly(|view| self.tags(view).store) }
    }

    /// Whether it holds a tag or a descendant of it. `slot` is what the baked tables have for the id.
    #[inline(always)]
    pub fn contains(&self, registry: &Registry, id: u64, slot: Option<Slot>) -> bool {
        match slot {
            Some(slot) if self.is_as_baked(registry) => self.store.any_in(slot.range()),
            _ => registry.read_slowly(move |view| self.tags(view).any_member(id, &mut |_, _| true)),
        }
    }

    /// The bits of a tag's value, or 0.
    #[inline(always)]
    pub fn value(&self, registry: &Registry, id: u64) -> u64 {
        match self.is_as_baked(registry) {
            true => self.store.value(id),
            false => registry.read_slowly(move |view| self.tags(view).store.value(view.compiled(id))),
        }
    }

    /// The type and the bits of a tag's value.
    #[inline(always)]
    pub fn typed_value(&self, registry: &Registry, id: u64, slot: Option<Slot>) -> (ValueType, u64) {
        match slot {
            Some(slot) if self.is_as_baked(registry) => (slot.value_type(), self.store.value(id)),
            _ => registry.read_slowly(move |view| {
                let id = view.compiled(id);
                (view.value_type(id), self.tags(view).store.value(id))
            }),
        }
    }

    /// The bits for a key. If the key has its tag's baked type, they are converted from what a reload has made of that.
    #[inline(always)]
    pub fn value_of_key(&self, lookup: &Lookup, id: u64, key_type: ValueType) -> u64 {
        if self.is_as_baked(lookup.registry) {
            return self.store.value(id);
        }
        let slot = lookup.slot(id);
        let (ty, bits) = self.typed_value(lookup.registry, id, slot);
        if is_baked_type(slot, key_type) { convert(bits, ty, key_type) } else { bits }
    }
}

#[inline(always)]
fn is_baked_type(slot: Option<Slot>, ty: ValueType) -> bool {
    slot.is_some_and(|slot| slot.value_type() == ty)
}

/// Changing one tag.
impl Collection {
    /// Gives a tag these bits without telling anybody, and returns those that it had.
    #[inline]
    pub fn set_silently(&mut self, registry: &Registry, id: u64, bits: u64) -> u64 {
        match registry.baked_slot(id) {
            Some(slot) if self.is_as_baked(registry) && self.extra.get_mut().is_none() => {
                self.store.update(id, slot.range().start, |_| bits).1
            }
            _ => self.update_slowly(registry, id, |_, _| bits, false).1,
        }
    }

    /// Gives a tag the bits that `change` makes of its type and its present bits.
    #[inline(always)]
    pub fn update(&mut self, lookup: &Lookup, id: u64, change: impl FnOnce(ValueType, u64) -> u64) {
        match lookup.slot(id) {
            Some(slot) if self.is_as_baked(lookup.registry) && self.extra.get_mut().is_none() => {
                self.store.update(id, slot.range().start, |old| change(slot.value_type(), old));
            }
            _ => _ = self.update_slowly(lookup.registry, id, change, true),
        }
    }

    #[cold]
    #[inline(never)]
    fn update_slowly(
        &mut self,
        registry: &Registry,
        id: u64,
        change: impl FnOnce(ValueType, u64) -> u64,
        tells: bool,
    ) -> Change {
        let pinned = registry.pin();
        let view = self.catch_up(pinned.view());
        let id = view.compiled(id);
        let change =
            self.store.update(id, view.ordinal(id), |old| view.compiled_value(id, change(view.value_type(id), old)));
        if tells {
            self.tell(view, &[change]);
        }
        change
    }

    /// Does arithmetic on a tag's value, in its declared type.
    #[inline(always)]
    pub fn apply(&mut self, lookup: &Lookup, id: u64, arithmetic: Arithmetic, operand: Value) {
        self.update(lookup, id, move |ty, old| number::calculate(ty, old, arithmetic, operand));
    }

    /// As [`Collection::apply`]. Most tags are counters, for which this takes a few instructions.
    #[inline(always)]
    pub fn apply_count(&mut self, lookup: &Lookup, id: u64, arithmetic: Arithmetic, operand: u64) {
        self.update(
            lookup,
            id,
            #[inline(always)]
            move |ty, old| match (ty, arithmetic) {
                (ValueType::U64, Arithmetic::Set) => operand,
                (ValueType::U64, Arithmetic::Add) => old.saturating_add(operand),
                (ValueType::U64, Arithmetic::Sub) => old.saturating_sub(operand),
                _ => calculate_apart(ty, old, arithmetic, operand),
            },
        );
    }

    /// Does arithmetic in the type of a key. See [`Collection::value_of_key`].
    #[inline(always)]
    pub fn apply_to_key(&mut self, lookup: &Lookup, id: u64, key_type: ValueType, arithmetic: Arithmetic, bits: u64) {
        let is_checked = is_baked_type(lookup.slot(id), key_type);
        self.update(
            lookup,
            id,
            #[inline(always)]
            move |ty, old| match Value::from_raw(key_type, bits) {
                operand if ty == key_type || !is_checked => number::calculate(key_type, old, arithmetic, operand),
                _ if ty == ValueType::Tag || key_type == ValueType::Tag => old,
                operand => calculate_retyped(ty, old, arithmetic, operand),
            },
        );
    }
}

#[inline(never)]
fn calculate_apart(ty: ValueType, old: u64, arithmetic: Arithmetic, operand: u64) -> u64 {
    number::calculate(ty, old, arithmetic, Value::whole(operand.into()))
}

#[cold]
fn calculate_retyped(ty: ValueType, old: u64, arithmetic: Arithmetic, operand: Value) -> u64 {
    number::calculate(ty, old, arithmetic, operand)
}

/// Changing several tags. Subscribers hear the net change of each at the end, by ascending id.
impl Collection {
    /// Gives each id the bits that `change` makes of its type, its present bits, and those that come with it. Of two pairs
    /// with one id, the later counts.
    pub fn update_all(
        &mut self,
        registry: &Registry,
        pairs: &mut dyn Iterator<Item = (u64, u64)>,
        change: &dyn Fn(ValueType, u64, u64) -> u64,
    ) {
        let pinned = registry.pin();
        let view = self.catch_up(pinned.view());
        let mut changes = Pairs::last_of_each(&mut pairs.map(|(id, given)| (view.compiled(id), given))).0;
        for (id, old, new) in &mut changes {
            *old = self.store.value(*id);
            *new = view.compiled_value(*id, change(view.value_type(*id), *old, *new));
        }
        changes.retain(|&mut (id, old, new)| id != 0 && old != new);
        self.store.change(&changes, &|id| view.ordinal(id));
        self.tell(view, &changes);
    }

    /// Takes the contents of another.
    #[inline]
    pub fn assign(&mut self, registry: &Registry, other: &Self) {
        if self.extra.get_mut().is_some() {
            return self.assign_and_tell(registry, other);
        }
        *self.generation.get_mut() = other.generation.load(Relaxed);
        self.store.assign(&other.store);
    }

    fn assign_and_tell(&mut self, registry: &Registry, other: &Self) {
        let pinned = registry.pin();
        let view = self.catch_up(pinned.view());
        self.replace(view, other.tags(view).store);
    }

    fn replace(&mut self, view: View<'_>, store: &Store) {
        let changes = smallvec::SmallVec::<[_; 16]>::from_iter(store.changes_since(&self.store));
        self.store.assign(store);
        self.tell(view, &changes);
    }

    /// Tells the subscribers the net change of some silent writes, given in order with the bits that each replaced.
    #[inline]
    pub(crate) fn tell_of(&mut self, registry: &Registry, writes: &mut dyn Iterator<Item = (u64, u64)>) {
        if self.extra.get_mut().is_some() {
            let mut changes = Pairs::ranked(&mut writes.map(|(id, old)| (registry.compiled(id), 0, old))).0;
            changes.iter_mut().for_each(|it| *it = (it.0, it.2, self.store.value(it.0)));
            self.tell(registry.pin().view(), &changes);
        }
    }

    fn tell(&mut self, view: View<'_>, changes: &[Change]) {
        if let Some(extra) = self.extra.get_mut() {
            extra.subscribers.tell(Tags { view, store: &self.store }, changes, &|id| id);
        }
    }

    /// Adds a subscriber.
    pub fn subscribe(&mut self, registry: &Registry, interest: Interest, callback: Callback) -> SubscriptionId {
        let pinned = registry.pin();
        let view = self.catch_up(pinned.view());
        let mut extra = self.extra.take().unwrap_or_default();
        let id = extra.subscribers.add(Tags { view, store: &self.store }, interest, callback);
        self.extra = extra.into();
        id
    }

    /// Removes a subscriber.
    pub fn unsubscribe(&mut self, id: SubscriptionId) {
        self.extra.get_mut().into_iter().for_each(|extra| extra.subscribers.remove(id));
    }
}

/// A clone has no subscribers.
impl Clone for Collection {
    #[inline]
    fn clone(&self) -> Self {
        Self::at(self.generation.load(Relaxed), self.store.clone())
    }
}
