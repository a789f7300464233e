//! The tags that exist now: the baked tables, and an overlay of what changed at run time.
//!
//! Readers take no lock. Whatever can change is stored twice; a writer fills the side that is not being read, flips
//! the state word to it, and then brings the other side level. A reader that finds the word changed starts again.

mod id_map;
mod ledger;
mod names;
pub mod ordinals;
mod overlay;
mod publish;
mod sources;
mod transaction;
mod view;

pub use view::{Ids, View};

use crate::error::RegistryError;
use crate::subscription::SubscriptionId;
use crate::vocabulary::{self, Vocabulary};
use gptags_format::tables::{self, OrdinalRange, Slot, Tables};
use gptags_format::value::ValueType;
use ledger::Ledger;
use overlay::Overlay;
use sources::Change;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering, fence};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use transaction::Transaction;

/// The low byte of the state word: the ways in which the registry differs from the baked tables.
pub(crate) mod flag {
    /// Some baked tag is not registered.
    pub(crate) const HIDDEN: u8 = 1;
    /// Some run-time tag was registered and no longer is.
    pub(crate) const RETIRED: u8 = 2;
    /// Some run-time tag is registered.
    pub(crate) const ADDED: u8 = 4;
    /// Some baked tag has another type.
    pub(crate) const RETYPED: u8 = 8;
    /// Never clear. A store that stale_mask it is kept off the quickest path, at no cost to the others.
    pub(crate) const ALWAYS: u8 = 16;
}

/// The rest of the state word counts changes.
const GENERATION_SHIFT: u32 = 8;

/// How often a read is overtaken by changes before it makes writers wait.
const TRIES: usize = 16;

type Listener = Arc<dyn Fn() + Send + Sync>;

/// A registry. A program has one; tests make more.
pub struct Registry {
    state: AtomicU64,
    tables: Tables,
    overlay: Overlay,
    ledger: Mutex<Option<Box<Ledger>>>,
    listeners: Mutex<Vec<(SubscriptionId, Listener)>>,
}

/// A registry with its id lookup repeated beside it. Made inline, it shows the optimiser the sizes of the tables.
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
            Some(slot) if self.registry.flags() & flag::RETYPED == 0 => (slot.value_type(), slot.range().start),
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

impl Registry {
    /// A registry of the baked tags alone.
    pub const fn new(tables: Tables) -> Self {
        let state = AtomicU64::new(flag::ALWAYS as u64);
        Self { state, tables, overlay: Overlay::new(), ledger: Mutex::new(None), listeners: Mutex::new(Vec::new()) }
    }

    /// Enough for an answer that reads nothing else that can change.
    #[inline(always)]
    pub(crate) fn flags(&self) -> u8 {
        self.state.load(Ordering::Relaxed) as u8
    }

    /// The range that holds just the family of a tag that is not baked, in a store that `flags` put in no doubt.
    ///
    /// The tag need not be registered: such a store then has no ordinal in its range, and no entry without an ordinal.
    #[inline(always)]
    pub(crate) fn added_range(&self, id: u64, flags: u8) -> Option<OrdinalRange> {
        let (range, _) = self.overlay.nodes.get(id)?;
        (flags & flag::ADDED != 0 && range.len > 0).then_some(range)
    }

    /// How many changes there have been.
    #[inline(always)]
    pub fn generation(&self) -> u64 {
        self.state.load(Ordering::Acquire) >> GENERATION_SHIFT
    }

    /// Answers from one state of the registry. `answer` may run again, and must not change the registry.
    #[inline]
    pub fn read<R>(&self, mut answer: impl FnMut(View<'_>) -> R) -> R {
        let (mut tries, mut _writers_wait) = (0, None);
        loop {
            let state = self.state.load(Ordering::Acquire);
            let result = answer(View { registry: self, state });
            fence(Ordering::Acquire);
            if self.state.load(Ordering::Relaxed) == state {
                return result;
            }
            tries += 1;
            if tries == TRIES {
                _writers_wait = Some(lock(&self.ledger));
            }
        }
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

    fn with_ledger<R>(&self, work: impl FnOnce(View<'_>, &mut Ledger) -> R) -> R {
        let mut ledger = lock(&self.ledger);
        let view = View { registry: self, state: self.state.load(Ordering::Acquire) };
        work(view, ledger.get_or_insert_with(|| Box::new(Ledger::new(&self.tables))))
    }

    /// Makes all of a change or none of it, and tells the listeners once the lock is free.
    fn change<R, E>(&self, edit: impl FnOnce(&mut Transaction<'_>) -> Result<R, E>) -> Result<R, E> {
        let (result, changed) = self.with_ledger(|view, ledger| {
            let mut transaction = Transaction::new(view, ledger);
            let result = edit(&mut transaction)?;
            let edits = transaction.edits;
            Ok((result, publish::commit(view, ledger, edits)))
        })?;
        if changed {
            let listeners: Vec<Listener> = lock(&self.listeners).iter().map(|(_, listener)| listener.clone()).collect();
            listeners.iter().for_each(|listener| listener());
        }
        Ok(result)
    }

    /// Adds the names of a list, until the next reset or, as defaults, for good.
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

    /// Adds vocabularies to the defaults for good. Their names serve only in errors.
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
        let last: std::collections::BTreeMap<_, _> = changes.iter().copied().collect();
        let changes = last.into_iter().map(|(name, vocabulary)| Change { name, permanent: false, vocabulary });
        self.change(|transaction| transaction.update(changes.collect()))
    }

    /// Removes a source, and returns whether it existed.
    pub fn remove_source(&self, name: &str) -> bool {
        let removed = self.change(|transaction| {
            let existed = transaction.ledger.sources.contains_key(name);
            transaction.update(vec![Change { name, permanent: false, vocabulary: None }]).map(|()| existed)
        });
        // Only what is added is checked, so a removal is never refused.
        removed == Ok(true)
    }

    /// The names of the sources, sorted.
    pub fn sources(&self) -> Vec<String> {
        self.with_ledger(|_, ledger| ledger.sources.keys().cloned().collect())
    }

    /// The registered tags, their types and the redirects.
    pub fn snapshot(&self) -> Vocabulary {
        self.with_ledger(|view, ledger| {
            let links = view.all().map(|id| (view.name(id).map(str::to_owned), id, view.parent(id).unwrap_or(0)));
            let types = ledger.types.iter().filter(|(id, _)| view.is_live(**id)).map(|(_, typed)| typed.clone());
            let (types, redirects) = (types.collect(), ledger.redirects.as_map().clone());
            Vocabulary { types, redirects, ..Vocabulary::from_links(links.collect()) }
        })
    }

    /// Calls `listener` after each change, on the thread that made it.
    pub fn subscribe(&self, listener: Listener) -> SubscriptionId {
        let id = SubscriptionId::next();
        lock(&self.listeners).push((id, listener));
        id
    }

    /// Ends a subscription.
    pub fn unsubscribe(&self, id: SubscriptionId) {
        let mut listeners = lock(&self.listeners);
        let ended = listeners.iter().position(|(other, _)| *other == id).map(|at| listeners.remove(at));
        // What the listener owns may unsubscribe others as it is dropped.
        drop(listeners);
        drop(ended);
    }
}
