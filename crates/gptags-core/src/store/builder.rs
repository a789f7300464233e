//! Makes a store from many entries at once, so that a large one is laid out only once.

use super::{Entry, Store, page};
use std::collections::HashSet;

/// The entries of a store that is being made. They may come in any order, but ascending ids are the quickest.
#[derive(Default)]
pub struct Builder {
    /// The first entries, so that a small store needs no list.
    first: Store,
    /// Those that came after `first` was full.
    later: Vec<Entry>,
    highest_id: u64,
    /// For [`Builder::push_new`]: the ids that came with the value 0, and those of `later[..later_seen]`.
    seen: HashSet<u64>,
    later_seen: usize,
}

impl Builder {
    /// Adds an entry. Of several with one id the last counts, and the value 0 or the id 0 means absent.
    #[inline]
    pub fn push(&mut self, entry: Entry) {
        self.highest_id = self.highest_id.max(entry.id);
        if self.first.len() < page::CELLS {
            self.first.set(entry);
        } else {
            self.later.push(entry);
        }
    }

    /// Adds an entry and returns true, unless this function has been given its id before.
    pub fn push_new(&mut self, entry: Entry) -> bool {
        if entry.id <= self.highest_id {
            self.seen.extend(self.later[self.later_seen..].iter().map(|entry| entry.id));
            self.later_seen = self.later.len();
            if self.first.holds(entry.id) || self.seen.contains(&entry.id) {
                return false;
            }
        }
        if entry.value == 0 {
            self.seen.insert(entry.id);
        }
        self.push(entry);
        true
    }

    /// The store.
    pub fn finish(self) -> Store {
        if self.later.is_empty() {
            return self.first;
        }
        let mut entries = Vec::from_iter(self.first.iter().chain(self.later));
        // This sort is stable, and takes linear time if they are in order already.
        entries.sort_by_key(|entry| entry.id);
        entries.dedup_by(|later, kept| {
            let is_same_id = later.id == kept.id;
            if is_same_id {
                *kept = *later;
            }
            is_same_id
        });
        entries.retain(|entry| entry.id != 0 && entry.value != 0);
        Store::from_sorted(&entries)
    }
}

impl FromIterator<Entry> for Store {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        let mut builder = Builder::default();
        entries.into_iter().for_each(|entry| builder.push(entry));
        builder.finish()
    }
}
