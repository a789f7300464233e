//! Maps from ids: one that can be read while it grows, and the writer's plain ones.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

pub(crate) type IdMap<T> = HashMap<u64, T, BuildHasherDefault<IdHasher>>;
pub(super) type IdSet = HashSet<u64, BuildHasherDefault<IdHasher>>;

/// Mixes the bits of an id. Most ids are hashes already, but a `.tagbin` without names may hold any numbers.
#[inline(always)]
fn spread(id: u64) -> u64 {
    let product = u128::from(id) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

#[derive(Default)]
pub(crate) struct IdHasher(u64);

impl Hasher for IdHasher {
    fn finish(&self) -> u64 {
        spread(self.0)
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.0 = self.0.rotate_left(8) ^ u64::from(byte));
    }

    fn write_u64(&mut self, id: u64) {
        self.0 = id;
    }
}

type Slots<T> = [OnceLock<(u64, T)>];

/// A map that only grows. One thread at a time may add, while any number of threads read.
pub(super) struct AppendOnlyMap<T> {
    /// Each level has twice the slots of the one before. An outgrown level is kept, since a reader may still be in it.
    levels: [OnceLock<Box<Slots<T>>>; 32],
    /// The level in use. Stored with `Release` and loaded with `Acquire`, so a reader finds every entry copied into it.
    level: AtomicUsize,
    /// Only the thread that adds uses this, under the writers' lock, so `Relaxed` is enough.
    len: AtomicUsize,
}

impl<T: Copy> AppendOnlyMap<T> {
    pub(super) const fn new() -> Self {
        Self { levels: [const { OnceLock::new() }; 32], level: AtomicUsize::new(0), len: AtomicUsize::new(0) }
    }

    #[inline]
    fn slots(&self) -> Option<&Slots<T>> {
        self.levels[self.level.load(Ordering::Acquire)].get().map(|slots| &**slots)
    }

    #[inline]
    pub(super) fn get(&self, id: u64) -> Option<T> {
        let slots = self.slots()?;
        let mut at = spread(id) as usize;
        loop {
            match *slots[at & (slots.len() - 1)].get()? {
                (held, item) if held == id => return Some(item),
                _ => at = at.wrapping_add(1),
            }
        }
    }

    fn iter(&self) -> impl Iterator<Item = (u64, T)> {
        self.slots().into_iter().flatten().filter_map(|slot| slot.get().copied())
    }

    /// Adds an id that the table does not have.
    pub(super) fn insert(&self, id: u64, item: T) {
        let len = self.len.fetch_add(1, Ordering::Relaxed) + 1;
        let slots = self.slots().filter(|slots| len <= slots.len() / 2).unwrap_or_else(|| self.grow());
        place(slots, id, item);
    }

    fn grow(&self) -> &Slots<T> {
        let level = self.level.load(Ordering::Acquire) + 1;
        let slots = self.levels[level].get_or_init(|| (0..16usize << level).map(|_| OnceLock::new()).collect());
        self.iter().for_each(|(id, item)| place(slots, id, item));
        self.level.store(level, Ordering::Release);
        slots
    }
}

fn place<T: Copy>(slots: &Slots<T>, id: u64, item: T) {
    let mut at = spread(id) as usize;
    while slots[at & (slots.len() - 1)].set((id, item)).is_err() {
        at = at.wrapping_add(1);
    }
}
