//! Brings saved entries up to date with renames.

use crate::registry::View;
use crate::store::{Entry, Store};
use gptags_format::value::ValueType;

/// The store with redirects followed, in ids and in the values of tag-valued tags; `None` if that changes nothing.
///
/// When several ids lead to one tag, its own value stays, else that of the lowest id.
pub fn followed(view: View<'_>, store: &Store) -> Option<Store> {
    let today = |entry: Entry| {
        let id = view.follow(entry.id);
        (id, if view.value_type(id) == ValueType::Tag { view.follow(entry.value) } else { entry.value })
    };
    if store.unordered().all(|entry| today(entry) == (entry.id, entry.value)) {
        return None;
    }
    let mut followed = Store::new();
    for entry in store.iter() {
        let (id, value) = today(entry);
        if id == entry.id || !followed.holds(id) {
            followed.insert(Entry { id, value, ordinal: view.ordinal(id) });
        }
    }
    Some(followed)
}
