//! Brings saved entries up to date with renames.

use crate::registry::View;
use crate::store::{Builder, Entry, Store};
use gptags_format::value::ValueType;

/// The store with redirects followed, in ids and in the values of tag-valued tags; `None` if that changes nothing.
///
/// When several ids lead to one tag, its own value stays, else that of the lowest id.
pub fn followed(view: View<'_>, store: &Store) -> Option<Store> {
    let today = |entry: Entry| {
        let id = view.follow(entry.id);
        (id, if view.value_type(id) == ValueType::Tag { view.follow(entry.value) } else { entry.value })
    };
    if store.iter().all(|entry| today(entry) == (entry.id, entry.value)) {
        return None;
    }
    let mut followed = Builder::default();
    for entry in store.iter() {
        let (id, value) = today(entry);
        if id == entry.id || !store.holds(id) {
            followed.push_new(Entry { id, value, ordinal: view.ordinal(id) });
        }
    }
    Some(followed.finish())
}
