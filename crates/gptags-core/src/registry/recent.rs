//! Which ids the latest changes touched, so that an adapter can catch up without looking at every collection.

use std::collections::VecDeque;

const MOST_CHANGES: usize = 1 << 10;
const MOST_IDS: usize = 1 << 16;

#[derive(Default)]
pub(super) struct RecentChanges {
    /// The ids of each change, the latest last.
    changes: VecDeque<Vec<u64>>,
    id_count: usize,
}

impl RecentChanges {
    pub(super) fn push(&mut self, ids: Vec<u64>) {
        self.id_count += ids.len();
        self.changes.push_back(ids);
        while self.id_count > MOST_IDS || self.changes.len() > MOST_CHANGES {
            self.id_count -= self.changes.pop_front().map_or(0, |oldest| oldest.len());
        }
    }

    /// The ids of the latest `count` changes, ascending, unless some of those changes are forgotten.
    pub(super) fn latest(&self, count: u64) -> Option<Vec<u64>> {
        let first = self.changes.len().checked_sub(count.try_into().ok()?)?;
        let mut ids: Vec<u64> = self.changes.range(first..).flatten().copied().collect();
        ids.sort_unstable();
        ids.dedup();
        Some(ids)
    }
}
