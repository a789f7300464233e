//! Which ids the latest changes touched, so that an adapter can catch up without looking at every collection.

use super::id_map::IdMap;

/// A list of every id that has changed, linked from the latest change back. An id that changes again moves to the
/// front, so that takes no more memory.
#[derive(Default)]
pub(super) struct RecentChanges {
    links: IdMap<Link>,
    /// The id at the front, or 0.
    newest: u64,
    /// How many changes there have been.
    count: u64,
}

#[derive(Clone, Copy, Default)]
struct Link {
    /// The number of the last change that touched this id, from 1.
    change: u64,
    /// The ids of its neighbours, or 0.
    newer: u64,
    older: u64,
}

impl RecentChanges {
    /// Records one change.
    pub(super) fn push(&mut self, ids: Vec<u64>) {
        self.count += 1;
        for id in ids {
            if let Some(&Link { newer, older, .. }) = self.links.get(&id) {
                self.join(newer, older);
            }
            let older = self.newest;
            self.links.entry(id).or_default().change = self.count;
            self.join(id, older);
            self.join(0, id);
        }
    }

    /// Makes two ids neighbours. A `newer` of 0 puts `older` at the front.
    fn join(&mut self, newer: u64, older: u64) {
        *self.links.get_mut(&newer).map_or(&mut self.newest, |link| &mut link.older) = older;
        if let Some(link) = self.links.get_mut(&older) {
            link.newer = newer;
        }
    }

    /// The ids of the latest `count` changes, ascending, unless there have not been so many.
    pub(super) fn latest(&self, count: u64) -> Option<Vec<u64>> {
        let last_seen = self.count.checked_sub(count)?;
        let (mut ids, mut id) = (Vec::new(), self.newest);
        while let Some(link) = self.links.get(&id).filter(|link| link.change > last_seen) {
            ids.push(id);
            id = link.older;
        }
        ids.sort_unstable();
        Some(ids)
    }
}
