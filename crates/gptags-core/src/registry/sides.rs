//! How readers see a change whole or not at all without taking a lock. The [parent module](super) has the picture.
//!
//! The tests compile this very file against loom's atomics, which is why it takes its atomics from its parent.

use super::atomic::{AtomicU64, Ordering, fence};

/// How often a read may start again before it makes writers wait.
const TRIES: usize = 16;

/// A value of the state word: the generation, and below it a byte of flags.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct State(pub(super) u64);

impl State {
    pub(super) const fn new(generation: u64, flags: u8) -> Self {
        Self(generation << 8 | flags as u64)
    }

    #[inline(always)]
    pub(super) fn generation(self) -> u64 {
        self.0 >> 8
    }

    #[inline(always)]
    pub(super) fn flags(self) -> u8 {
        self.0 as u8
    }

    #[inline(always)]
    fn side(self) -> usize {
        self.generation() as usize & 1
    }
}

/// A number that can change, stored once for each side.
pub(super) struct TwoSided(pub(super) [AtomicU64; 2]);

impl TwoSided {
    pub(super) fn new(value: u64) -> Self {
        Self([value; 2].map(AtomicU64::new))
    }

    /// `Relaxed` is enough: [`StateWord::load`] made this side's value visible, and [`StateWord::read`] discards the
    /// answer if the value came from a later change.
    #[inline]
    pub(super) fn get(&self, state: State) -> u64 {
        self.0[state.side()].load(Ordering::Relaxed)
    }
}

/// The word that says which side to read.
pub(super) struct StateWord(pub(super) AtomicU64);

impl StateWord {
    /// `Acquire` pairs with the store in [`Self::publish`], so all that was written for this state is visible.
    #[inline(always)]
    pub(super) fn load(&self) -> State {
        State(self.0.load(Ordering::Acquire))
    }

    /// The flags alone. `Relaxed` is enough for a caller that reads no [`TwoSided`] value because of them.
    #[inline(always)]
    pub(super) fn flags(&self) -> u8 {
        State(self.0.load(Ordering::Relaxed)).flags()
    }

    /// Whether no change has been published since `state` was loaded, so that all that was read since is of that state.
    #[inline(always)]
    pub(super) fn is_still(&self, state: State) -> bool {
        // Pairs with the fence in `publish`. If the caller saw a value of a later change, the load below sees that the
        // word has changed, so that load can be `Relaxed`.
        fence(Ordering::Acquire);
        State(self.0.load(Ordering::Relaxed)) == state
    }

    /// Runs `answer` until no change happens during a run. After many tries, it holds `lock_writers` so that it ends.
    #[inline]
    pub(super) fn read<R, G>(&self, mut answer: impl FnMut(State) -> R, lock_writers: impl Fn() -> G) -> R {
        let (mut tries, mut _guard) = (0, None);
        loop {
            let state = self.load();
            let result = answer(state);
            if self.is_still(state) {
                return result;
            }
            tries += 1;
            if tries == TRIES {
                _guard = Some(lock_writers());
            }
        }
    }

    /// Shows readers all of `writes` and the new flags in one step. The caller holds the writers' lock.
    pub(super) fn publish(&self, writes: &[(&TwoSided, u64)], flags: u8) {
        let old = self.load();
        let new = State::new(old.generation() + 1, flags);
        let write_side = |side: usize| {
            // A slow reader may still be on this side. If it sees one of these stores, the fence makes it also see
            // that the word has left the side, so the stores can be `Relaxed`.
            fence(Ordering::Release);
            writes.iter().for_each(|(cell, value)| cell.0[side].store(*value, Ordering::Relaxed));
        };
        write_side(new.side());
        // `Release`, so that a reader that loads the new word sees the whole of the new side.
        self.0.store(new.0, Ordering::Release);
        write_side(old.side());
    }
}
