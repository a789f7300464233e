//! Questions about a family, which is a tag and its descendants, and about two collections.

use super::Collection;
use crate::number::Value;
use crate::registry::View;
use crate::store::{Pairs, Store};
use gptags_format::order;
use gptags_format::value::ValueType;
use std::fmt;

/// A collection's tags, with the state of the registry for which they are right.
#[derive(Clone, Copy)]
pub struct Tags<'a, 'v> {
    pub(crate) view: View<'v>,
    /// The tags.
    pub store: &'a Store,
}

impl Tags<'_, '_> {
    /// Whether `test` is true of the id and the bits of some held member of a family. It asks in any order.
    #[inline]
    pub(crate) fn any_member(self, id: u64, test: &mut impl FnMut(u64, u64) -> bool) -> bool {
        let (Self { view, store }, id) = (self, self.view.compiled(id));
        match view.family(id).filter(|&family| view.may_have_descendants(family)) {
            Some(family) => store.find_in(view.tables, family.range, &mut |held, bits| {
                (family.is_baked || held == id || view.is_below(held, family)) && test(held, bits)
            }),
            None => store.get(id).is_some_and(|bits| test(id, bits)),
        }
    }

    #[inline]
    fn for_each_member(self, id: u64, mut visit: impl FnMut(u64, u64)) {
        self.any_member(id, &mut |id, bits| {
            visit(id, bits);
            false
        });
    }

    /// The held members of a family.
    pub fn members(self, id: u64) -> Pairs {
        let mut members = Pairs::default();
        self.for_each_member(id, |id, bits| members.0.push((id, 0, bits)));
        members.sorted()
    }

    /// Whether a tag or a descendant of it is held.
    pub fn has_member(self, id: u64) -> bool {
        self.any_member(id, &mut |_, _| true)
    }

    /// Whether a descendant of a tag is held.
    pub fn has_descendant(self, id: u64) -> bool {
        let id = self.view.compiled(id);
        self.any_member(id, &mut |held, _| held != id)
    }

    /// Whether a tag is registered, and nothing but its descendants is held.
    pub fn has_only_descendants(self, id: u64) -> bool {
        let family = self.view.family(self.view.compiled(id));
        family.is_some_and(|family| self.store.iter().all(|(held, _)| self.view.is_below(held, family)))
    }

    /// Whether a tag is registered, and all of its descendants are held.
    pub fn has_all_descendants(self, id: u64) -> bool {
        let (Self { view, store }, id) = (self, self.view.compiled(id));
        let mut is_missing = |child| view.is_live(child) && !(store.holds(child) && self.has_all_descendants(child));
        view.is_live(id) && !view.any_child(id, &mut is_missing)
    }

    /// How many of a family are held.
    pub fn count(self, id: u64) -> usize {
        let mut count = 0;
        self.for_each_member(id, |_, _| count += 1);
        count
    }

    fn number(self, id: u64, bits: u64) -> Option<Value> {
        Some(self.view.value_type(id)).filter(|&ty| ty != ValueType::Tag).map(|ty| Value::from_raw(ty, bits))
    }

    /// The sum of a family's numbers, each read in its own type.
    pub fn sum(self, id: u64) -> Value {
        let mut sum = 0;
        let has_other_types = self.any_member(id, &mut |id, bits| {
            sum += i128::from(bits);
            self.view.value_type(id) != ValueType::U64
        });
        if !has_other_types {
            return Value::whole(sum);
        }
        // Going by id makes a sum that has to be rounded the same everywhere.
        self.members(id).iter().filter_map(|(id, bits)| self.number(id, bits)).fold(Value::ZERO, |sum, it| sum + it)
    }

    /// The id, the bits and the number of the largest member of a family; of equals, the one with the lowest id.
    pub fn highest(self, id: u64) -> Option<(u64, u64, Value)> {
        let mut highest = None;
        self.for_each_member(id, |id, bits| {
            let Some(number) = self.number(id, bits).filter(|number| !number.is_nan()) else { return };
            if highest.is_none_or(|(other, _, most)| (number, other) > (most, id)) {
                highest = Some((id, bits, number));
            }
        });
        highest
    }

    /// A collection of some pairs, whose ids and bits are right for the same state of the registry.
    pub fn collect(self, pairs: Pairs) -> Collection {
        Collection::at(self.view.generation(), Store::of(pairs, &|id| self.view.ordinal(id)))
    }

    /// A collection of the tags for which `keep` is true.
    pub fn filter(self, keep: &dyn Fn(u64) -> bool) -> Collection {
        self.collect(Pairs::last_of_each(&mut self.store.iter().filter(|&(id, _)| keep(id))))
    }

    /// A collection of the tags of each side that the other does not `have`.
    pub fn exclusive(self, other: Self, has: fn(Self, u64) -> bool) -> Collection {
        let only = |one: Self, other| one.store.iter().filter(move |&(id, _)| !has(other, id));
        self.collect(Pairs::last_of_each(&mut only(self, other).chain(only(other, self))))
    }
}

/// The names, sorted, with each value in its type.
impl fmt::Debug for Tags<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A space sorts before every character of a name.
        let show = |(id, bits)| format!("{} {}", self.view.show(id), self.view.show_value(id, bits));
        let mut shown = Vec::from_iter(self.store.iter().map(show));
        order::sort_by(&mut shown, &Ord::cmp);
        let mut map = f.debug_map();
        for (name, value) in shown.iter().filter_map(|pair| pair.split_once(' ')) {
            map.entry(&format_args!("{name}"), &format_args!("{value}"));
        }
        map.finish()
    }
}
