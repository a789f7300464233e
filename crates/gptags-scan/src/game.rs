//! Runs the game's own loaders and rules on a project's tags, so that the tools restate none of their checks.

use gptags::registry::{self, IsolatedHandle};
use gptags_format::vocabulary::Vocabulary;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

/// A registry never frees a name, so the process has one, which follows the tags as a game with hot reload does. Beside it
/// is the [`Game`] whose tags it has.
static REGISTRY: Mutex<Option<(IsolatedHandle, u64)>> = Mutex::new(None);

/// Stands for one state of a project's tags.
#[derive(Debug)]
pub struct Game(u64);

impl Default for Game {
    fn default() -> Self {
        static MADE: AtomicU64 = AtomicU64::new(1);
        Self(MADE.fetch_add(1, Ordering::Relaxed))
    }
}

impl Game {
    /// Calls `work` while `gptags` has just these tags, which must be the same each time. It fails if they have errors.
    pub fn run<R>(&self, tags: &Vocabulary, work: impl FnOnce() -> R) -> Result<R, gptags::RegistryError> {
        let mut shared = REGISTRY.lock().unwrap_or_else(PoisonError::into_inner);
        let new = || (registry::isolated_with(gptags_build::bake::tables(&Vocabulary::default(), &[])).handle(), 0);
        let (handle, loaded) = shared.get_or_insert_with(new);
        let _entered = handle.enter();
        if *loaded != self.0 {
            registry::set_source("the tag files", gptags::Vocabulary::new(tags.clone()))?;
            *loaded = self.0;
        }
        Ok(work())
    }

    /// As [`run`](Self::run), with some more names registered. One that cannot be is left out.
    pub fn run_with<R>(
        &self,
        tags: &Vocabulary,
        more: &[&str],
        work: impl FnOnce() -> R,
    ) -> Result<R, gptags::RegistryError> {
        self.run(tags, || {
            more.iter().for_each(|name| _ = registry::register(name));
            let result = work();
            registry::reset();
            result
        })
    }
}
