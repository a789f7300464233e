//! The tags that exist now: the baked tables, and a *snapshot* of what differs from them.
//!
//! A tag is *live* while it is registered, and *retired* once it no longer is. It is *declared* if it is live or would be
//! after a reset.
//!
//! A snapshot never changes. A writer edits a copy of it under a lock, and then puts that in its place:
//!
//! ```text
//!                 clone          merge all sources again,            note what has
//! snapshot 6 -----------> draft --- or edit single tags ---> draft --- changed and moved ---> snapshot 7
//!     ^ readers                                                                                   ^ readers
//! ```
//!
//! The copy shares all that it does not change. A reader takes the lock only if changes keep interrupting it. Most take no snapshot either: one word says
//! that the baked tables still hold, and that a collection is up to date.

mod draft;
mod later;
mod merge;
mod moves;
mod names;
pub(crate) mod ordinals;
mod shared_map;
mod snapshot;
mod source;
mod view;
mod writer;

pub(crate) use later::Later;
pub(crate) use moves::{Claim, convert};
pub(crate) use shared_map::IdMap;
pub use view::View;

use crate::error::RegistryError;
use crate::subscription::SubscriptionId;
use crate::vocabulary::{self, Vocabulary};
use arc_swap::{ArcSwapOption, Guard};
use gptags_format::diagnostic::Diagnostic;
use gptags_format::tables::{self, Slot, Tables};
use gptags_format::value::ValueType;
use gptags_format::{name, order};
use snapshot::Snapshot;
use source::{Source, SourceKind};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use writer::Writer;

/// A flag of the state word: some baked tag is retired or has another type.
const UNLIKE_BAKED: u64 = 1 << 63;
/// A flag of the state word: the snapshot is being replaced.
const CHANGING: u64 = 1 << 62;
/// The bits of a generation above these tell one registry's from another's.
const GENERATION_BITS: u32 = 40;
/// How often a read may start again before it makes writers wait.
const TRIES: usize = 16;

type Listener = Arc<dyn Fn() + Send + Sync>;

/// A registry. A program has one; tests make more.
pub struct Registry {
    /// The generation, and two flags.
    state: AtomicU64,
    tables: Tables,
    first: Snapshot,
    /// `None` until the first change.
    latest: ArcSwapOption<Snapshot>,
    writer: Mutex<Option<Box<Writer>>>,
    listeners: Mutex<Vec<(SubscriptionId, Listener)>>,
    /// The names that saves have had for tags that were not registered. They are only ever shown and saved again.
    absent_names: Mutex<BTreeMap<u64, String>>,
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
    /// For a registry whose tables are not constants.
    #[inline]
    pub fn of(registry: &'static Registry) -> Self {
        Self { multipliers: registry.tables.multipliers, slots: registry.tables.slots, registry }
    }

    /// A new registry that lives as long as the process, for tools and tests.
    pub fn leak(tables: Tables) -> Self {
        Self::of(Box::leak(Box::new(Registry::another(tables))))
    }

    /// What the baked tables hold for an id.
    #[inline(always)]
    pub fn slot(&self, id: u64) -> Option<Slot> {
        tables::slot(self.multipliers, self.slots, id)
    }

    /// Whether `id` is a registered tag strictly below the registered tag `ancestor`.
    #[inline(always)]
    pub fn is_under(&self, id: u64, ancestor: u64) -> bool {
        match (self.slot(id), self.slot(ancestor)) {
            (Some(own), Some(above)) if self.registry.has_baked_types() => above.is_above(own),
            _ => self.registry.read_slowly(move |view| view.is_under(view.compiled(id), view.compiled(ancestor))),
        }
    }

    /// The declared type of a tag, or `u64`.
    #[inline(always)]
    pub fn value_type(&self, id: u64) -> ValueType {
        match self.slot(id) {
            Some(slot) if self.registry.has_baked_types() => slot.value_type(),
            _ => self.registry.read_slowly(move |view| view.value_type(view.compiled(id))),
        }
    }
}

/// Keeps one snapshot from being freed.
pub struct Pinned<'a> {
    registry: &'a Registry,
    latest: Option<Guard<Option<Arc<Snapshot>>>>,
}

impl Pinned<'_> {
    /// The state in which the registry was when it was pinned.
    #[inline]
    pub fn view(&self) -> View<'_> {
        let latest = self.latest.as_ref().and_then(|guard| guard.as_deref());
        View { tables: &self.registry.tables, snapshot: latest.unwrap_or(&self.registry.first) }
    }
}

impl View<'_> {
    /// Whether a generation is one of this registry's.
    #[inline]
    pub(crate) fn is_own(self, generation: u64) -> bool {
        (generation ^ self.generation()) >> GENERATION_BITS == 0
    }

    /// Whether its registry has gone on to a generation since.
    #[inline]
    pub(crate) fn is_before(self, generation: u64) -> bool {
        self.is_own(generation) && self.generation() < generation
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Reading.
impl Registry {
    /// A registry of the baked tags alone.
    pub const fn new(tables: Tables) -> Self {
        Self::starting_at(0, tables)
    }

    /// One more registry of some baked tags alone. Its generations are far from those of any other, so nothing that
    /// was worked out for a generation of one registry is taken to be right for another.
    pub fn another(tables: Tables) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(1);
        Self::starting_at(MADE.fetch_add(1, Ordering::Relaxed) << GENERATION_BITS, tables)
    }

    const fn starting_at(generation: u64, tables: Tables) -> Self {
        Self {
            state: AtomicU64::new(generation),
            tables,
            first: Snapshot::baked(generation),
            latest: ArcSwapOption::const_empty(),
            writer: Mutex::new(None),
            listeners: Mutex::new(Vec::new()),
            absent_names: Mutex::new(BTreeMap::new()),
        }
    }

    #[inline(always)]
    fn state(&self) -> u64 {
        self.state.load(Ordering::Acquire)
    }

    /// A number that grows by one with each change.
    #[inline(always)]
    pub fn generation(&self) -> u64 {
        self.state() & !(UNLIKE_BAKED | CHANGING)
    }

    /// Whether it is past its first generation.
    #[inline(always)]
    pub fn has_changed(&self) -> bool {
        self.state() != self.first.generation
    }

    /// Whether it is at this generation, and [`Registry::has_baked_types`].
    #[inline(always)]
    pub(crate) fn is_as_baked_at(&self, generation: u64) -> bool {
        self.state() == generation
    }

    /// Whether every baked tag is still live, with the type that it was baked with.
    #[inline(always)]
    pub fn has_baked_types(&self) -> bool {
        self.state() & (UNLIKE_BAKED | CHANGING) == 0
    }

    /// Its baked tags.
    pub fn tables(&self) -> &Tables {
        &self.tables
    }

    /// What the baked tables hold for an id.
    #[inline(always)]
    pub fn baked_slot(&self, id: u64) -> Option<Slot> {
        self.tables.slot(id)
    }

    /// See [`View::compiled`].
    #[inline(always)]
    pub fn compiled(&self, id: u64) -> u64 {
        if self.has_baked_types() { id } else { self.read_slowly(move |view| view.compiled(id)) }
    }

    /// The present state, which later changes leave alone.
    #[inline]
    pub fn pin(&self) -> Pinned<'_> {
        Pinned { registry: self, latest: self.has_changed().then(|| self.latest.load()) }
    }

    /// Answers from one state of the registry. See [`Registry::read_whole`].
    #[inline]
    pub fn read<R>(&self, mut answer: impl FnMut(View<'_>) -> R) -> R {
        self.read_whole(|| answer(self.pin().view()))
    }

    /// Makes all the reads within `answer` see one state of the registry. For that it may run again, so it must not change
    /// the registry.
    #[inline]
    pub fn read_whole<R>(&self, mut answer: impl FnMut() -> R) -> R {
        let (mut tries, mut _writers_wait) = (0, None);
        loop {
            if let Some(result) = self.read_once(&mut answer) {
                return result;
            }
            tries += 1;
            if tries == TRIES {
                _writers_wait = Some(lock(&self.writer));
            }
        }
    }

    /// [`Registry::read`], kept out of the way of a caller's usual path.
    #[cold]
    #[inline(never)]
    pub(crate) fn read_slowly<R>(&self, answer: impl FnMut(View<'_>) -> R) -> R {
        self.read(answer)
    }

    /// One try of [`Registry::read_whole`]. `None` if a change interrupted it.
    #[inline(always)]
    pub fn read_once<R>(&self, answer: impl FnOnce() -> R) -> Option<R> {
        let state = self.state();
        (state & CHANGING == 0).then(answer).filter(|_| self.state() == state)
    }
}

/// Changing, and the questions that only the writer can answer.
impl Registry {
    fn with_writer<R>(&self, work: impl FnOnce(View<'_>, &mut Writer) -> R) -> R {
        let mut writer = lock(&self.writer);
        let writer = writer.get_or_insert_with(|| {
            let (writer, snapshot) = Writer::new(self.pin().view());
            self.latest.store(Some(Arc::new(snapshot)));
            Box::new(writer)
        });
        work(Pinned { registry: self, latest: Some(self.latest.load()) }.view(), writer)
    }

    /// Publishes the snapshot that `next` makes, and tells the listeners once the lock is free.
    fn change(
        &self,
        next: impl FnOnce(View<'_>, &mut Writer) -> Result<Snapshot, Diagnostic>,
    ) -> Result<(), RegistryError> {
        let is_news = self.with_writer(|view, writer| {
            let snapshot = next(view, writer)?;
            let (generation, flag) = (snapshot.generation, if snapshot.unlike_baked > 0 { UNLIKE_BAKED } else { 0 });
            // Whoever sees the new snapshot then also sees that the word has changed.
            self.state.fetch_or(CHANGING, Ordering::SeqCst);
            self.latest.store(Some(Arc::new(snapshot)));
            self.state.store(generation | flag, Ordering::SeqCst);
            Ok::<_, Diagnostic>(generation != view.generation())
        })?;
        if is_news {
            let listeners: Vec<Listener> = lock(&self.listeners).iter().map(|(_, listener)| listener.clone()).collect();
            listeners.iter().for_each(|listener| listener());
        }
        Ok(())
    }

    /// Adds the names of a list, until the next reset, or permanently if `as_defaults`.
    pub fn register(&self, list: &str, as_defaults: bool) -> Result<(), RegistryError> {
        let names = vocabulary::lines(list)?;
        self.change(|view, writer| writer.edit(view, |draft, redirects| draft.register(redirects, &names, as_defaults)))
    }

    /// Takes away the names of a list and all under them.
    pub fn unregister(&self, list: &str) -> Result<(), RegistryError> {
        let names = vocabulary::lines(list)?;
        self.change(|view, writer| {
            writer.edit(view, |draft, _| {
                names.iter().for_each(|name| draft.unregister(name));
                Ok(())
            })
        })
    }

    /// Undoes every `register` and `unregister`.
    pub fn reset(&self) {
        // Nothing in it can fail.
        _ = self.change(|view, writer| {
            writer.edit(view, |draft, _| {
                draft.reset();
                Ok(())
            })
        });
    }

    /// Adds vocabularies to the defaults permanently. Their names are used only in errors.
    pub fn merge_defaults(&self, vocabularies: &[(String, Vocabulary)]) -> Result<(), RegistryError> {
        let new = Vec::from_iter(vocabularies.iter().map(|(name, tags)| Source::new(&self.tables, name, true, tags)));
        self.change(|view, writer| writer.update(view, &[], new))
    }

    /// Merges every `.tagbin` under a folder, and returns how many there were.
    pub fn load_dir(&self, folder: &Path) -> Result<usize, RegistryError> {
        let vocabularies = vocabulary::from_folder(folder)?;
        self.merge_defaults(&vocabularies).map(|()| vocabularies.len())
    }

    /// Sets or, for `None`, removes named sources in one step. The last change to a name counts.
    pub fn update_sources(&self, changes: &[(&str, Option<&Vocabulary>)]) -> Result<(), RegistryError> {
        let (mut gone, mut new) = (Vec::new(), Vec::new());
        for &(name, tags) in changes.iter().rev() {
            if !gone.contains(&name) {
                gone.push(name);
                new.extend(tags.map(|tags| Source::new(&self.tables, name, false, tags)));
            }
        }
        new.reverse();
        self.change(|view, writer| writer.update(view, &gone, new))
    }

    /// Removes a source, and returns whether it existed.
    pub fn remove_source(&self, name: &str) -> bool {
        let mut existed = false;
        // Only what is added is checked, so a removal is never refused.
        _ = self.change(|view, writer| {
            existed = writer.sources.iter().any(|source| source.is_named(name));
            writer.update(view, &[name], Vec::new())
        });
        existed
    }

    /// The names of the sources, sorted.
    pub fn sources(&self) -> Vec<String> {
        let mut names = self.with_writer(|_, writer| {
            let named = writer.sources.iter().filter(|source| source.kind != SourceKind::Permanent);
            Vec::from_iter(named.map(|source| source.name.clone()))
        });
        order::sort_by(&mut names, &Ord::cmp);
        names
    }

    /// The tags that would stay live if a source were removed, each with the type that it would then have.
    pub fn tags_without(&self, name: &str) -> Vec<(u64, ValueType)> {
        self.with_writer(|view, writer| {
            let Ok((draft, _)) = writer.merge(view, |source| source.is_named(name), &[]) else { return Vec::new() };
            draft.view().all().map(|id| (id, draft.view().value_type(id))).collect()
        })
    }

    /// The live tags, and all that is declared about them.
    pub fn vocabulary(&self) -> Vocabulary {
        self.with_writer(|view, writer| {
            let links = view.all().map(|id| (view.name(id).map(str::to_owned), id, view.parent(id).unwrap_or(0)));
            let mut all =
                Vocabulary { tags: Vocabulary::from_links(links.collect()).tags, ..writer.merged.facts.clone() };
            let is_live = |tag: &String| view.is_live(name::id(tag));
            all.types.retain(|tag, _| is_live(tag));
            all.families.retain(|tag, _| is_live(tag));
            all.comments.retain(|tag, _| is_live(tag));
            all.meta.retain(|tag, _| is_live(tag));
            all
        })
    }

    /// The ids that the changes since a generation have touched, ascending, unless it never had that generation.
    pub fn changed_since(&self, generation: u64) -> Option<Vec<u64>> {
        if generation == self.generation() {
            return Some(Vec::new());
        }
        self.with_writer(|view, writer| {
            (self.first.generation..=view.generation()).contains(&generation).then(|| {
                let mut ids = Vec::from_iter(writer.changed.range((generation + 1, 0)..).map(|&(_, id)| id));
                order::sort_by(&mut ids, &Ord::cmp);
                ids
            })
        })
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
