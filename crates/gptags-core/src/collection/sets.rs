//! Questions about two stores. With a view they follow the hierarchy; without one they are exact.

use super::contains_under;
use crate::registry::View;
use crate::store::Store;

#[inline]
fn has(view: Option<View<'_>>, store: &Store, id: u64) -> bool {
    view.map_or_else(|| store.holds(id), |view| contains_under(view, store, id))
}

/// Whether `store` contains each tag of `other`.
pub fn contains_all(view: Option<View<'_>>, store: &Store, other: &Store) -> bool {
    other.unordered().all(|entry| has(view, store, entry.id))
}

/// Whether `store` contains some tag of `other`.
pub fn contains_any(view: Option<View<'_>>, store: &Store, other: &Store) -> bool {
    other.unordered().any(|entry| has(view, store, entry.id))
}

/// The entries that do not match a tag.
pub fn excluding(view: Option<View<'_>>, store: &Store, id: u64) -> Store {
    store.unordered().filter(|entry| entry.id != id && !view.is_some_and(|view| view.is_under(entry.id, id))).collect()
}

/// The entries of `store` whose tag `other` contains.
pub fn shared(view: Option<View<'_>>, store: &Store, other: &Store) -> Store {
    store.unordered().filter(|entry| has(view, other, entry.id)).collect()
}

/// The entries of each side whose tag the other side does not contain.
pub fn exclusive(view: Option<View<'_>>, a: &Store, b: &Store) -> Store {
    let only_a = a.unordered().filter(|entry| !has(view, b, entry.id));
    only_a.chain(b.unordered().filter(|entry| !has(view, a, entry.id))).collect()
}

/// Each id whose value differs, with its value before and after, by ascending id.
pub fn changes<'a>(before: &'a Store, after: &'a Store) -> impl Iterator<Item = (u64, u64, u64)> {
    let (mut before, mut after) = (before.iter().peekable(), after.iter().peekable());
    let both = std::iter::from_fn(move || {
        let id = before.peek().into_iter().chain(after.peek()).map(|entry| entry.id).min()?;
        let [old, new] = [&mut before, &mut after].map(|side| side.next_if(|e| e.id == id).map_or(0, |e| e.value));
        Some((id, old, new))
    });
    both.filter(|(_, old, new)| old != new)
}
