//! The tags that exist now: the baked tables, and an overlay of what has changed at run time.
//!
//! A tag is *live* while it is registered, and *retired* once it no longer is. It is *declared* if it is live or would be
//! after a reset. A change is checked as a `Transaction` against the `Writer`'s state, under a lock, and then published.
//! A reader takes that lock only if changes keep overtaking it. Each value that can change is stored twice, and the
//! *state word* says which side to read:
//!
//! ```text
//!                               generation   side 0    side 1      (brackets: the side that new readers take)
//! at rest                           6        [old]      old
//! 1. write the other side           6        [old]      new
//! 2. advance the word               7         old      [new]
//! 3. write the first side too       7         new      [new]       a reader that began at 6 starts again
//! ```
//!
//! - Between changes the two sides are equal, so a change writes only the values that it touches.
//! - The side that the word names is never written. So a reader that finds the same word before and after its answer has
//!   seen one whole state, and any other reader starts again.
//! - An answer that is about to be discarded may have seen a mix of states. It must still end, and not panic.
//! - Whatever else readers can reach is written once and never freed: a tag's parent, its ordinals and its name.

mod facts;
mod history;
mod id_map;
mod moves;
mod names;
mod old_ids;
pub mod ordinals;
mod overlay;
mod publish;
mod recent;
mod saved;
mod sides;
mod sources;
mod transaction;
mod view;
mod without;
mod writer;

pub(crate) use id_map::IdMap;
pub(crate) use saved::convert;
pub use view::{Ids, View};

use crate::error::RegistryError;
use crate::subscription::SubscriptionId;
use crate::vocabulary::{self, Vocabulary};
use gptags_format::name;
use gptags_format::tables::{self, OrdinalRange, Slot, Tables};
use gptags_format::value::ValueType;
use overlay::Overlay;
use sides::{State, StateWord};
use sources::Change;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, atomic};
use transaction::Transaction;
use writer::Writer;

/// The low byte of the state word: the ways in which the registry differs from the baked tables.
pub(crate) mod flag {
    /// Some baked tag is retired.
    pub(crate) const HIDDEN: u8 = 1;
    /// Some run-time tag is retired.
    pub(crate) const RETIRED: u8 = 2;
    /// Some run-time tag is live.
    pub(crate) const ADDED: u8 = 4;
    /// Some baked tag has another type.
    pub(crate) const RETYPED: u8 = 8;
}

type Listener = Arc<dyn Fn() + Send + Sync>;

/// A registry. A program has one; tests make more.
pub struct Registry {
    state: StateWord,
    tables: Tables,
    overlay: Overlay,
    writer: Mutex<Option<Box<Writer>>>,
    listeners: Mutex<Vec<(SubscriptionId, Listener)>>,
}

/// A registry, and the perfect hash of its baked tags. The hash is repeated here so that inlined code sees it as a constant.
#[derive(Clone, Copy)]
pub struct Lookup {
    /// [`Tables::multipliers`].
    pub multipliers: &'static [u8],
    /// [`Tables::slots`].
    pub slots: &'static [u8],
    /// The registry made from those tables.
    pub registry: &'static Registry,
}

impl Lookup {
    /// A new registry that lives as long as the process, for tests.
    pub fn leak(tables: Tables) -> Self {
        Self {
            multipliers: tables.multipliers,
            slots: tables.slots,
            registry: Box::leak(Box::new(Registry::new(tables))),
        }
    }

    #[inline(always)]
    pub(crate) fn slot(&self, id: u64) -> Option<Slot> {
        tables::slot(self.multipliers, self.slots, id)
    }

    /// Whether `id` is a registered tag strictly below the registered tag `ancestor`.
    #[inline(always)]
    pub fn is_under(&self, id: u64, ancestor: u64) -> bool {
        let is_as_baked = self.registry.flags() & flag::HIDDEN == 0;
        let baked = || self.slot(id).and_then(|own| Some(self.slot(ancestor)?.is_above(own)));
        is_as_baked.then(baked).flatten().unwrap_or_else(|| self.registry.is_under(id, ancestor))
    }

    /// The type of a tag, and the ordinal that a new entry for it gets.
    #[inline(always)]
    pub(crate) fn describe(&self, id: u64) -> (ValueType, u32) {
        match self.slot(id) {
            Some(slot) if self.registry.has_baked_types() => (slot.value_type(), slot.range().start),
            _ => self.registry.describe(id),
        }
    }

    /// The declared type of a tag, or `u64`.
    #[inline(always)]
    pub fn value_type(&self, id: u64) -> ValueType {
        self.describe(id).0
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn of_live_tags<T: Clone>(view: View<'_>, by_name: &BTreeMap<String, T>) -> BTreeMap<String, T> {
    let live = by_name.iter().filter(|(tag, _)| view.is_live(name::id(tag)));
    live.map(|(tag, fact)| (tag.clone(), fact.clone())).collect()
}

impl Registry {
    /// A registry of the baked tags alone.
    pub const fn new(tables: Tables) -> Self {
        Self::starting_at(0, tables)
    }

    /// Another registry of the same baked tags alone. Its generations are far from those of any other, so nothing that
    /// was cached for a generation of one registry is taken to be right for another.
    pub fn new_like(&self) -> Self {
        static MADE: atomic::AtomicU64 = atomic::AtomicU64::new(1);
        // `Relaxed` is enough, since the count guards no other data.
        Self::starting_at(MADE.fetch_add(1, atomic::Ordering::Relaxed) << 32, self.tables)
    }

    const fn starting_at(generation: u64, tables: Tables) -> Self {
        let state = StateWord(atomic::AtomicU64::new(State::new(generation, 0).0));
        Self { state, tables, overlay: Overlay::new(), writer: Mutex::new(None), listeners: Mutex::new(Vec::new()) }
    }

    /// The current [`flag`]s, for an answer that otherwise reads only what never changes.
    #[inline(always)]
    pub(crate) fn flags(&self) -> u8 {
        self.state.flags()
    }

    /// The ordinals of a run-time tag's family, if it has a range of its own.
    ///
    /// This does not check that the tag is live. A store whose stale mask shares no bit with `flags` holds no retired
    /// tag, so it has no ordinal in a retired tag's range.
    #[inline(always)]
    pub(crate) fn added_range(&self, id: u64, flags: u8) -> Option<OrdinalRange> {
        let (range, _) = self.overlay.nodes.get(id)?;
        (flags & flag::ADDED != 0 && range.len > 0).then_some(range)
    }

    /// A number that grows by one with each change.
    #[inline(always)]
    pub fn generation(&self) -> u64 {
        self.state.load().generation()
    }

    /// Answers from one state of the registry. `answer` may run again, and must not change the registry.
    #[inline]
    pub fn read<R>(&self, mut answer: impl FnMut(View<'_>) -> R) -> R {
        self.state.read(|state| answer(View { registry: self, state }), || lock(&self.writer))
    }

    /// One try of [`Registry::read`], for an answer that makes its own reads. `None` if a change interrupted it.
    #[inline(always)]
    pub fn read_once<R>(&self, answer: impl FnOnce() -> R) -> Option<R> {
        let state = self.state.load();
        let result = answer();
        self.state.is_still(state).then_some(result)
    }

    /// As [`Registry::read_once`], but also `None`, without an answer, unless [`Registry::has_baked_types`].
    #[inline(always)]
    pub fn read_once_with_baked_types<R>(&self, answer: impl FnOnce() -> R) -> Option<R> {
        let state = self.state.load();
        let result = (state.flags() & flag::RETYPED == 0).then(answer)?;
        self.state.is_still(state).then_some(result)
    }

    /// Whether every baked tag still has the type that it was baked with.
    #[inline(always)]
    pub fn has_baked_types(&self) -> bool {
        self.flags() & flag::RETYPED == 0
    }

    /// What the baked tables hold for an id.
    #[inline(always)]
    pub fn baked_slot(&self, id: u64) -> Option<Slot> {
        self.tables.slot(id)
    }

    #[cold]
    #[inline(never)]
    fn is_under(&self, id: u64, ancestor: u64) -> bool {
        self.read(|view| view.is_under(id, ancestor))
    }

    #[cold]
    #[inline(never)]
    fn describe(&self, id: u64) -> (ValueType, u32) {
        self.read(|view| (view.value_type(id), view.ordinal(id)))
    }

    fn with_writer<R>(&self, work: impl FnOnce(View<'_>, &mut Writer) -> R) -> R {
        let mut writer = lock(&self.writer);
        let view = View { registry: self, state: self.state.load() };
        work(view, writer.get_or_insert_with(|| Box::new(Writer::new(&self.tables))))
    }

    /// Makes all of a change or none of it, and tells the listeners once the lock is free.
    fn change<R, E>(&self, edit: impl FnOnce(&mut Transaction<'_>) -> Result<R, E>) -> Result<R, E> {
        let (result, changed) = self.with_writer(|view, writer| {
            let mut transaction = Transaction::new(view, writer);
            let result = edit(&mut transaction)?;
            let edits = transaction.edits;
            Ok((result, publish::commit(view, writer, edits)))
        })?;
        if changed {
            let listeners: Vec<Listener> = lock(&self.listeners).iter().map(|(_, listener)| listener.clone()).collect();
            listeners.iter().for_each(|listener| listener());
        }
        Ok(result)
    }

    /// Adds the names of a list, until the next reset, or permanently if `as_defaults`.
    pub fn register(&self, list: &str, as_defaults: bool) -> Result<(), RegistryError> {
        let names = vocabulary::lines(list)?;
        self.change(|transaction| transaction.register(&names, as_defaults))
    }

    /// Takes away the names of a list and all under them.
    pub fn unregister(&self, list: &str) -> Result<(), RegistryError> {
        let names = vocabulary::lines(list)?;
        self.change(|transaction| names.iter().try_for_each(|name| transaction.unregister(name)))
    }

    /// Undoes every `register` and `unregister`.
    pub fn reset(&self) {
        let Ok(()) = self.change(|transaction| {
            transaction.reset();
            Ok::<(), std::convert::Infallible>(())
        });
    }

    /// Adds vocabularies to the defaults permanently. Their names are used only in errors.
    pub fn merge_defaults(&self, vocabularies: &[(String, Vocabulary)]) -> Result<(), RegistryError> {
        let changes = vocabularies.iter().map(|(name, tags)| Change { name, permanent: true, vocabulary: Some(tags) });
        self.change(|transaction| transaction.update(changes.collect()))
    }

    /// Merges every `.tagbin` under a folder, and returns how many there were.
    pub fn load_dir(&self, folder: &Path) -> Result<usize, RegistryError> {
        let vocabularies = vocabulary::from_folder(folder)?;
        self.merge_defaults(&vocabularies).map(|()| vocabularies.len())
    }

    /// Sets or, for `None`, removes named sources in one step. The last change to a name counts.
    pub fn update_sources(&self, changes: &[(&str, Option<&Vocabulary>)]) -> Result<(), RegistryError> {
        let last: BTreeMap<_, _> = changes.iter().copied().collect();
        let changes = last.into_iter().map(|(name, vocabulary)| Change { name, permanent: false, vocabulary });
        self.change(|transaction| transaction.update(changes.collect()))
    }

    /// Removes a source, and returns whether it existed.
    pub fn remove_source(&self, name: &str) -> bool {
        let removed = self.change(|transaction| {
            let existed = transaction.writer.sources.contains_key(name);
            transaction.update(vec![Change { name, permanent: false, vocabulary: None }]).map(|()| existed)
        });
        // Only what is added is checked, so a removal is never refused.
        removed == Ok(true)
    }

    /// The names of the sources, sorted.
    pub fn sources(&self) -> Vec<String> {
        self.with_writer(|_, writer| writer.sources.keys().cloned().collect())
    }

    /// The live tags, and all that is declared about them.
    pub fn snapshot(&self) -> Vocabulary {
        self.with_writer(|view, writer| {
            let links = view.all().map(|id| (view.name(id).map(str::to_owned), id, view.parent(id).unwrap_or(0)));
            let types = writer.types.iter().filter(|(id, _)| view.is_live(**id)).map(|(_, typed)| typed.clone());
            Vocabulary {
                types: types.collect(),
                families: of_live_tags(view, &writer.families),
                redirects: writer.redirects.as_map().clone(),
                history: writer.history.clone(),
                scopes: writer.scopes.clone(),
                comments: of_live_tags(view, &writer.notes.comments),
                meta: of_live_tags(view, &writer.notes.meta),
                ..Vocabulary::from_links(links.collect())
            }
        })
    }

    /// The ids that the changes since a generation have touched, ascending, unless it never had that generation.
    pub fn changed_since(&self, generation: u64) -> Option<Vec<u64>> {
        if generation == self.generation() {
            return Some(Vec::new());
        }
        self.with_writer(|view, writer| writer.recent.latest(view.state.generation().checked_sub(generation)?))
    }

    /// Calls `listener` after each change, on the thread that made it.
    pub fn subscribe(&self, listener: Listener) -> SubscriptionId {
        let id = SubscriptionId::unique();
        lock(&self.listeners).push((id, listener));
        id
    }

    /// Ends a subscription.
    pub fn unsubscribe(&self, id: SubscriptionId) {
        let mut listeners = lock(&self.listeners);
        let ended = listeners.iter().position(|(other, _)| *other == id).map(|at| listeners.remove(at));
        // Unlock first: dropping the listener may run code that unsubscribes another.
        drop(listeners);
        drop(ended);
    }
}
