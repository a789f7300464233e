//! A base collection and the effects on it.

mod actions;
mod applying;
mod arithmetic;
mod order;
#[cfg(feature = "serde")]
mod saves;
mod subscriptions;
mod time;
mod values;
mod why;

use crate::application::{Entry, NEVER};
use crate::{Application, EffectId};
use gptags::{Tag, TagCollection, registry};
use smallvec::SmallVec;
use std::fmt;
use std::sync::Arc;
use subscriptions::Subscribers;

/// The base tags of one thing, the effects on it, and the current tags that follow from both.
///
/// | To | Use |
/// |---|---|
/// | read | [`tags`](Self::tags), [`base`](Self::base), [`applications`](Self::applications), [`why`](Self::why) |
/// | change the base | [`edit_base`](Self::edit_base), [`run`](Self::run) |
/// | put an effect on | [`apply`](Self::apply) |
/// | take it off | [`revoke`](Self::revoke), [`revoke_source`](Self::revoke_source), [`dispel`](Self::dispel), [`advance`](Self::advance) |
/// | hear of changes | [`subscribe`](Self::subscribe) and its like, [`subscribe_effects`](Self::subscribe_effects) |
///
/// A clone has no subscribers, and equality and serde ignore them. Equal sets have equal bases and equal applications,
/// timers included.
pub struct EffectSet {
    /// The nanoseconds until the next period or expiry. A shorter step changes only this, and so the sets of many
    /// entities advance without reading their other fields, which are boxed to keep them out of the way.
    until_due: u64,
    state: Box<State>,
}

// The speed of a step depends on it.
const _: () = assert!(size_of::<EffectSet>() <= 16);

struct State {
    base: TagCollection,
    current: TagCollection,
    /// By ascending id, which is the order of applying.
    entries: Vec<Entry>,
    next_id: u64,
    /// What `until_due` was when the entries' timers were last brought up to date.
    scheduled: u64,
    /// The generation of the registry that `current` was worked out in.
    generation: u64,
    subscribers: Option<Box<Subscribers>>,
}

impl EffectSet {
    /// A set with these base tags and no effects. Subscribers of the collection are dropped; subscribe to the set.
    pub fn new(base: TagCollection) -> Self {
        let state = State {
            current: base.clone(),
            base: base.clone(),
            entries: Vec::new(),
            next_id: 1,
            scheduled: NEVER,
            generation: registry::generation(),
            subscribers: None,
        };
        Self { until_due: NEVER, state: Box::new(state) }
    }

    /// The current tags: the base, with the grants and modifiers of the effects that are not suspended.
    #[inline]
    pub fn tags(&self) -> &TagCollection {
        &self.state.current
    }

    /// The tags as they would be without effects.
    #[inline]
    pub fn base(&self) -> &TagCollection {
        &self.state.base
    }

    /// The effects that are on it, oldest first.
    pub fn applications(&self) -> impl ExactSizeIterator<Item = Application<'_>> + DoubleEndedIterator + Clone {
        self.state.entries.iter().map(|entry| entry.after(self.elapsed()))
    }

    /// One application, unless it has ended.
    pub fn application(&self, id: EffectId) -> Option<Application<'_>> {
        self.state.position(id).map(|at| self.state.entries[at].after(self.elapsed()))
    }

    /// Lends the base for any change, and then works out the current tags again.
    pub fn edit_base<R>(&mut self, edit: impl FnOnce(&mut TagCollection) -> R) -> R {
        let mut edited = self.state.base.clone();
        let result = edit(&mut edited);
        let touched: SmallVec<[Tag; 8]> = edited.changes_since(&self.state.base).map(|change| change.tag).collect();
        self.change(|state| {
            state.base.extend(touched.iter().map(|&tag| (tag, edited.value(tag))));
            state.update(touched.iter().copied());
        });
        result
    }

    /// Takes the other's base, effects and timers, keeps its own subscribers and tells them the net change of the
    /// current tags: a rollback. No action runs, and no effect is heard to start or end.
    pub fn assign(&mut self, other: &Self) {
        let (state, from) = (&mut *self.state, &*other.state);
        state.base.assign(&from.base);
        state.current.assign(&from.current);
        state.entries.clone_from(&from.entries);
        (state.next_id, state.scheduled, state.generation) = (from.next_id, from.scheduled, from.generation);
        self.until_due = other.until_due;
        state.publish();
    }

    /// Replaces old ids with the tags that redirects lead to, as loading does, and works out the current tags again.
    ///
    /// Call it after the registry has changed, as when a mod has come or gone.
    pub fn follow_redirects(&mut self) {
        self.change(|state| {
            state.base.follow_redirects();
            for entry in &mut state.entries {
                entry.effect.follow_redirects();
                entry.source_tags.iter_mut().for_each(|tags| Arc::make_mut(tags).follow_redirects());
            }
            state.update_all();
        });
        self.state.refresh_subscribers();
    }

    /// The nanoseconds that have passed, but that have not been taken off the entries' timers.
    fn elapsed(&self) -> u64 {
        self.state.scheduled - self.until_due
    }

    /// Makes a change with the timers up to date, and then tells subscribers the net change of the current tags.
    fn change<R>(&mut self, change: impl FnOnce(&mut State) -> R) -> R {
        let elapsed = self.elapsed();
        self.state.run_timers(elapsed);
        // If a subscriber panics, this makes the next step look at every timer.
        (self.until_due, self.state.scheduled) = (0, 0);
        let result = change(&mut self.state);
        self.until_due = self.state.next_due();
        self.state.scheduled = self.until_due;
        self.state.publish();
        result
    }
}

impl State {
    fn position(&self, id: EffectId) -> Option<usize> {
        self.entries.binary_search_by_key(&id, |entry| entry.id).ok()
    }
}

impl Default for EffectSet {
    fn default() -> Self {
        Self::new(TagCollection::new())
    }
}

impl From<TagCollection> for EffectSet {
    fn from(base: TagCollection) -> Self {
        Self::new(base)
    }
}

/// The current tags, so that a query can run over a slice of sets.
impl AsRef<TagCollection> for EffectSet {
    #[inline]
    fn as_ref(&self) -> &TagCollection {
        self.tags()
    }
}

impl Clone for EffectSet {
    fn clone(&self) -> Self {
        let mut clone = Self::default();
        clone.assign(self);
        clone
    }

    /// The same as [`EffectSet::assign`].
    fn clone_from(&mut self, other: &Self) {
        self.assign(other);
    }
}

impl PartialEq for EffectSet {
    fn eq(&self, other: &Self) -> bool {
        let mut entries = self.state.entries.iter().zip(&other.state.entries);
        self.base() == other.base()
            && self.applications().eq(other.applications())
            && entries.all(|(ours, theirs)| ours.source_tags == theirs.source_tags)
    }
}

impl Eq for EffectSet {}

impl fmt::Debug for EffectSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let applications = Vec::from_iter(self.applications());
        let mut fields = f.debug_struct("EffectSet");
        fields.field("base", self.base()).field("tags", self.tags()).field("applications", &applications).finish()
    }
}
