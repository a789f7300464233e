//! Brings a collection's tags to the registry's present state: from an earlier state, or from a save.
//!
//! A change to the collection first converts its store in place. A read cannot, so it keeps the converted store beside
//! the other, which alone is ever converted. So what a collection comes to hold does not depend on when it was read.

use super::{Collection, Tags};
use crate::registry::{Claim, Registry, View};
use crate::store::{Pairs, Store};
use gptags_format::value::ValueType;
use std::sync::atomic::Ordering::Relaxed;

/// A store of what some tags and their values have become. Where several become one, see [`Claim`].
fn store_of(view: View<'_>, moved: &mut dyn Iterator<Item = (u64, Claim, u64)>) -> Store {
    let held = moved.filter(|&(.., bits)| bits != 0);
    Store::of(Pairs::ranked(&mut held.map(|(id, claim, bits)| (id, claim as u8, bits))), &|id| view.ordinal(id))
}

impl Collection {
    /// Its store of the generation `since` as it is in a later state, unless no change has touched what it holds.
    fn converted(&self, since: u64, view: View<'_>) -> Option<Store> {
        let has_changed = |id| view.has_changed_since(since, id);
        let is_touched = |(id, bits)| has_changed(id) || has_changed(bits) && view.value_type(id) == ValueType::Tag;
        let mut moved = self.store.iter().map(|pair| view.pair_since(since, pair));
        self.store.iter().any(is_touched).then(|| store_of(view, &mut moved))
    }

    /// Its tags in one state of the registry, which must be inside [`Registry::read`].
    #[inline]
    pub fn tags<'a, 'v>(&'a self, view: View<'v>) -> Tags<'a, 'v> {
        let since = self.generation.load(Relaxed);
        Tags { view, store: if since == view.generation() { &self.store } else { self.later_store(since, view) } }
    }

    #[inline(never)]
    fn later_store(&self, since: u64, view: View<'_>) -> &Store {
        let now = view.generation();
        if view.is_before(since) {
            // Another thread has seen a later state, so this read is about to start again.
            return &self.store;
        }
        if let Some(known) = self.extra.get().and_then(|extra| extra.later.get(now)) {
            return known;
        }
        match self.converted(since, view).filter(|store| !store.is_identical(&self.store)) {
            Some(store) => self.extra.get_or_init(Box::default).later.keep(now, store, Store::is_identical),
            None => {
                _ = self.generation.compare_exchange(since, now, Relaxed, Relaxed);
                &self.store
            }
        }
    }

    /// Converts its store in place, and gives the view back.
    #[inline]
    pub(super) fn catch_up<'v>(&mut self, view: View<'v>) -> View<'v> {
        if let Some(extra) = self.extra.get_mut() {
            extra.later = Default::default();
            if extra.subscribers.is_empty() {
                self.extra.take();
            }
        }
        let since = *self.generation.get_mut();
        if since != view.generation() && !view.is_before(since) {
            self.convert_in_place(since, view);
        }
        view
    }

    #[cold]
    fn convert_in_place(&mut self, since: u64, view: View<'_>) {
        *self.generation.get_mut() = view.generation();
        let Some(store) = self.converted(since, view) else { return };
        let before = std::mem::replace(&mut self.store, store);
        let Some(extra) = self.extra.get_mut() else { return };
        // The same number in another type is no change, and its old bits would be misread.
        let is_retyped = |id, old, new| {
            let (now, _, bits) = view.pair_since(since, (id, old));
            new != 0 && (now, bits) == (id, new) && view.value_type(id) != ValueType::Tag
        };
        let changes =
            Vec::from_iter(self.store.changes_since(&before).filter(|&(id, old, new)| !is_retyped(id, old, new)));
        let today = |id| if self.store.holds(id) { id } else { view.follow_since(since, id).0 };
        extra.subscribers.tell(Tags { view, store: &self.store }, &changes, &today);
    }

    /// Catches up now, moves the values under old ids, and tells the subscribers what has come of that.
    pub fn refresh(&mut self, registry: &Registry) {
        let pinned = registry.pin();
        let view = self.catch_up(pinned.view());
        let follow = |pair| view.load_pair(view.save_pair(pair));
        let moves = |pair| matches!(follow(pair), (id, _, bits) if (id, bits) != pair);
        if self.store.iter().any(moves) {
            self.replace(view, &store_of(view, &mut self.store.iter().map(follow)));
        }
        if let Some(extra) = self.extra.get_mut() {
            extra.subscribers.tell_presence(Tags { view, store: &self.store });
        }
    }

    /// What the pairs of a save load as.
    pub fn from_saved(registry: &Registry, saved: &Pairs) -> Self {
        let pinned = registry.pin();
        let view = pinned.view();
        Self::at(view.generation(), store_of(view, &mut saved.iter().map(|pair| view.load_pair(pair))))
    }
}

impl Tags<'_, '_> {
    /// The ids and the bits that a save holds.
    pub fn to_saved(self) -> Pairs {
        let saved = self.store.iter().map(|pair| (pair.0, self.view.save_pair(pair)));
        // If the game has put a value under a tag's saved id too, that of the tag stays.
        Pairs::ranked(&mut saved.map(|(id, (saved, bits))| (saved, u8::from(id == saved), bits)))
    }
}
