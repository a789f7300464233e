//! Brings entries up to date with renames and histories, and gives them the ids that a save holds.

use crate::registry::{View, convert};
use crate::store::{Builder, Entry, Store};

/// Which of several entries that lead to one tag gives it its value. The earlier kind does, and then the lower id.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Today,
    EarlierMeaning,
    OtherName,
}

/// Today's id and value for an entry. `is_saved` says whether it has the ids of a save or those of a running game.
#[inline]
fn today(view: View<'_>, entry: Entry, is_saved: bool) -> (u64, u64, Claim) {
    let history = view.history();
    let saved = if is_saved { entry.id } else { history.saved_id(entry.id) };
    let (id, value, claim) = match history.load(saved) {
        None => {
            let id = view.follow(entry.id);
            (id, entry.value, if id == entry.id { Claim::Today } else { Claim::OtherName })
        }
        Some(row) if history.saved_id(row.tag) == saved => (row.tag, entry.value, Claim::Today),
        Some(row) => {
            (row.tag, convert(row, entry.value), if row.is_own { Claim::EarlierMeaning } else { Claim::OtherName })
        }
    };
    match view.holds_tags(id) {
        true if is_saved => (id, view.load(value), claim),
        true => (id, view.follow(value), claim),
        false => (id, value, claim),
    }
}

fn updated(view: View<'_>, store: &Store, is_saved: impl Fn(Entry) -> bool) -> Option<Store> {
    // Most saves hold only live tags with numbers, which one lookup each can show.
    let history = view.history();
    let is_plain = |entry: Entry| view.is_live_number(entry.id) && history.load(entry.id).is_none();
    let today = |entry| today(view, entry, is_saved(entry));
    let stays = |entry: Entry| matches!(today(entry), (id, value, _) if (id, value) == (entry.id, entry.value));
    if store.iter().all(|entry| is_plain(entry) || stays(entry)) {
        return None;
    }
    let mut entries = Vec::from_iter(store.iter().map(today).filter(|&(_, value, _)| value != 0));
    // The sort is stable, and the store gave its entries by ascending id.
    entries.sort_by_key(|&(id, _, claim)| (id, claim));
    entries.dedup_by_key(|&mut (id, ..)| id);
    let mut updated = Builder::default();
    entries.into_iter().for_each(|(id, value, _)| updated.push(Entry { id, value, ordinal: view.ordinal(id) }));
    Some(updated.finish())
}

/// What the entries of a save load as; `None` if they stay as they are.
pub fn loaded(view: View<'_>, store: &Store) -> Option<Store> {
    updated(view, store, |_| true)
}

/// The store after a change of the registry, in ids and in the values of tag-valued tags; `None` if it stays as it is.
pub fn followed(view: View<'_>, store: &Store) -> Option<Store> {
    updated(view, store, |entry| view.is_as_saved(entry))
}

/// Each entry with the id and the value that a save holds for it, by ascending saved id.
pub fn saved(view: View<'_>, store: &Store) -> Vec<(Entry, (u64, u64))> {
    let history = view.history();
    let saved = |entry: Entry| match view.is_as_saved(entry) {
        true => (entry.id, entry.value),
        false if view.holds_tags(entry.id) => (history.saved_id(entry.id), history.saved_id(entry.value)),
        false => (history.saved_id(entry.id), entry.value),
    };
    let mut entries = Vec::from_iter(store.iter().map(|entry| (entry, saved(entry))));
    if !history.is_empty() {
        // A tag that was loaded before its mod may be there under its saved id too. Its newer value stays.
        entries.sort_by_key(|&(entry, (id, _))| (id, entry.id == id));
        entries.dedup_by_key(|&mut (_, (id, _))| id);
    }
    entries
}
