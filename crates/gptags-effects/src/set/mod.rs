//! A base collection and the effects on it.
//!
//! | File | Job |
//! |---|---|
//! | `roster` | keeps the applications and their timers |
//! | `journal` | notes each write, to undo it and to log it |
//! | `values`, `terms` | work out the current tags |
//! | `writes`, `applying`, `statements`, `time` | are the ways to change a set |
//! | `listeners`, `tap` | tell of it |
//! | `reactions`, `ranges` | run what a change sets off |
//! | `reload`, `unplayed`, `parts`, `saves` | put applications back under the present library |

mod applying;
mod journal;
mod listeners;
mod parts;
mod ranges;
mod reactions;
mod reload;
mod roster;
#[cfg(feature = "serde")]
mod saves;
mod statements;
mod tap;
mod terms;
mod time;
mod unplayed;
mod values;
mod why;
mod writes;

use crate::hash::{mix, mix_tags};
use crate::library::{self, Catalog};
use crate::nanos::{self, NEVER};
use crate::{Application, Cause, EffectId, LogEntry, News};
use gptags::{Tag, TagCollection};
use journal::Journal;
use listeners::Listeners;
pub use parts::{Part, Parts};
use reload::Successor;
use roster::{Applied, NOBODY, Roster};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
pub use tap::{StandIn, Tap, Tapped};

/// The base tags of one thing, the effects on it, and the current tags that follow from both.
///
/// | To | Use |
/// |---|---|
/// | read | [`tags`](Self::tags), [`base`](Self::base), [`remaining`](Self::remaining), [`applications`](Self::applications), [`why`](Self::why) |
/// | change values | [`run`](Self::run), [`TagAction::on`](gptags::TagAction::on), [`update`](Self::update) and its like |
/// | put an effect on | an action's `apply`, or [`apply`](Self::apply) |
/// | take it off | [`revoke`](Self::revoke), [`revoke_source`](Self::revoke_source), [`dispel`](Self::dispel), [`advance`](Self::advance) |
/// | hear of changes | [`subscribe`](Self::subscribe) and its like, [`subscribe_effects`](Self::subscribe_effects), [`subscribe_log`](Self::subscribe_log) |
///
/// A clone has no subscribers, and equality and serde ignore them. Equal sets have equal bases, seeds and applications,
/// timers included.
pub struct EffectSet {
    /// The nanoseconds that may pass before anything is due. A shorter step changes only this, and so the sets of many
    /// entities advance without reading their other fields, which are boxed to keep them out of the way.
    slack: u64,
    /// That of the catalog.
    stamp: u64,
    state: Box<State>,
}

// The speed of a step depends on it.
const _: () = assert!(size_of::<EffectSet>() <= 24 && size_of::<State>() <= 640);

/// The fields that every change reads share a cache line.
#[repr(C)]
struct State {
    current: TagCollection,
    revision: u64,
    id: u64,
    listeners: Option<Box<Listeners>>,
    /// `Some` while a change is open.
    journal: Option<Box<Journal>>,
    /// How far the base of a tag without a sign is below 0, since what a modifier lends has been spent.
    debts: Option<Box<TagCollection>>,
    unplayed: Option<Box<unplayed::Unplayed>>,
    catalog: Arc<Catalog>,
    next_id: u64,
    /// What the clock will read when the slack is used up.
    horizon: u64,
    roster: Roster,
    /// The state of `random()`; 0 until it is seeded or drawn from.
    seed: u64,
    successor: Successor,
    base: TagCollection,
}

impl EffectSet {
    /// A set with these base tags, brought into their ranges, and no effects. Subscribers of the collection are dropped.
    pub fn new(base: TagCollection) -> Self {
        let mut set = Self::unsettled(&base, library::catalog());
        if !set.state.catalog.ranges.is_empty() {
            set.install(&[], Cause::Load);
        }
        set
    }

    fn unsettled(base: &TagCollection, catalog: Arc<Catalog>) -> Self {
        let stamp = catalog.stamp;
        let state = State {
            current: base.clone(),
            base: base.clone(),
            debts: None,
            unplayed: None,
            roster: Roster::default(),
            horizon: NEVER,
            next_id: 1,
            seed: 0,
            id: 0,
            revision: 0,
            catalog,
            successor: Successor::default(),
            listeners: None,
            journal: None,
        };
        Self { slack: NEVER, stamp, state: Box::new(state) }
    }

    /// The current tags: the base, with the grants and modifiers of the effects that are not suspended.
    #[inline]
    pub fn tags(&self) -> &TagCollection {
        &self.view().state.current
    }

    /// The tags as they would be without effects.
    #[inline]
    pub fn base(&self) -> &TagCollection {
        &self.view().state.base
    }

    /// The effects that are on it, oldest first.
    pub fn applications(&self) -> impl ExactSizeIterator<Item = Application<'_>> + DoubleEndedIterator + Clone {
        self.view().listed()
    }

    /// One application, unless it has ended.
    pub fn application(&self, id: EffectId) -> Option<Application<'_>> {
        let set = self.view();
        set.state.roster.get(id).map(|applied| set.describe(&applied))
    }

    /// How many applications of an effect are on, suspended or not.
    pub fn stacks(&self, effect: Tag) -> usize {
        self.view().state.roster.stacks(gptags::holder::compiled(effect))
    }

    fn listed(&self) -> impl ExactSizeIterator<Item = Application<'_>> + DoubleEndedIterator + Clone {
        self.state.roster.applied.iter().map(|applied| self.describe(applied))
    }

    fn describe(&self, applied: &Applied) -> Application<'_> {
        let group = &self.state.roster[applied.group];
        Application {
            id: applied.id,
            effect: &group.effect,
            source: applied.source,
            source_tags: group.source_tags(),
            remaining: nanos::to_duration(applied.remaining(self.now())),
            duration: nanos::to_duration(applied.duration),
            until_period: nanos::to_duration(applied.until_period(self.now())),
            is_suspended: applied.is_suspended,
            follows_library: group.follows_library,
        }
    }

    /// How far each base without a sign is below 0.
    #[doc(hidden)]
    pub fn debts(&self) -> &TagCollection {
        self.state.debts.as_deref().unwrap_or(&NOBODY)
    }

    /// The game's number for this set, which its actions have as their source. It is 0 until it is set.
    #[inline]
    pub fn id(&self) -> u64 {
        self.state.id
    }

    /// Sets its [`id`](Self::id). A clone has the same; equality, hashes, saves and [`assign`](Self::assign) leave it out.
    #[inline]
    pub fn set_id(&mut self, id: u64) {
        if self.state.id != id {
            (self.state.id, self.state.successor) = (id, Successor::default());
        }
    }

    /// Gives each application another source, as after a load in which entities got new numbers.
    pub fn map_sources(&mut self, mut map: impl FnMut(u64) -> u64) {
        self.refresh();
        for applied in &mut self.state.roster.applied {
            let new = map(applied.source);
            self.state.revision += u64::from(std::mem::replace(&mut applied.source, new) != new);
        }
    }

    /// A number that moves with each change, but not when only time passes.
    #[inline]
    pub fn revision(&self) -> u64 {
        self.state.revision
    }

    /// Whether its tags are all there is to it: no effect has been on it, and `random()` has not been used or seeded.
    pub fn is_plain(&self) -> bool {
        self.state.next_id == 1 && self.state.seed == 0
    }

    /// Takes the other's base, effects and timers, keeps its own subscribers and tells them the net change of the
    /// current tags: a rollback. No action runs, and no effect is heard to start or end.
    pub fn assign(&mut self, other: &Self) {
        self.assign_as(other, Cause::Rollback);
    }

    /// As [`assign`](Self::assign), with another cause for the log, such as [`Cause::Load`] or [`Cause::Network`].
    pub fn assign_as(&mut self, other: &Self, cause: Cause) {
        let (other, mut changes) = (other.view(), Vec::new());
        if self.wants_log() {
            changes.extend(other.state.current.changes_since(&self.state.current));
        }
        self.copy_from(other);
        self.state.revision += 1;
        if let Some(listeners) = &mut self.state.listeners {
            changes.into_iter().for_each(|change| listeners.tell(News::Log(LogEntry::new(change, cause.clone()))));
        }
        self.publish();
    }

    fn copy_from(&mut self, other: &Self) {
        let (state, from) = (&mut *self.state, &*other.state);
        state.base.assign(&from.base);
        state.current.assign(&from.current);
        state.debts.clone_from(&from.debts);
        state.unplayed.clone_from(&from.unplayed);
        state.roster.assign(&from.roster);
        (state.horizon, state.next_id, state.seed) = (from.horizon, from.next_id, from.seed);
        (state.catalog, state.successor) = (from.catalog.clone(), Successor::default());
        (self.slack, self.stamp) = (other.slack, other.stamp);
    }

    /// A hash of its values, effects, timers and seed that is the same on every platform, to find a desync.
    ///
    /// It leaves out the numbers of sources, which peers may give out differently.
    pub fn checksum(&self) -> u64 {
        let set = self.view();
        let values = [&set.state.base, &set.state.current, set.debts()].into_iter().fold(set.state.seed, mix_tags);
        set.listed().fold(values, |hash, it| {
            let times = [it.remaining, it.duration, it.until_period].map(nanos::from_duration);
            let names = [it.id.0 >> EffectId::CHECK_BITS, it.effect.0.fingerprint];
            names.into_iter().chain(times).fold(mix_tags(hash, it.source_tags), mix)
        })
    }

    /// Equality without a look at the registry or the library.
    fn is_same(&self, other: &Self) -> bool {
        let (ours, theirs) = (&*self.state, &*other.state);
        (&ours.base, &ours.current, self.debts(), ours.seed)
            == (&theirs.base, &theirs.current, other.debts(), theirs.seed)
            && self.listed().eq(other.listed())
    }
}

impl Default for EffectSet {
    fn default() -> Self {
        Self::unsettled(&NOBODY, library::catalog())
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
        let mut clone = Self::unsettled(&NOBODY, self.state.catalog.clone());
        clone.copy_from(self);
        (clone.state.id, clone.state.revision) = (self.state.id, self.state.revision);
        clone
    }

    /// The same as [`EffectSet::assign`].
    fn clone_from(&mut self, other: &Self) {
        self.assign(other);
    }
}

impl PartialEq for EffectSet {
    fn eq(&self, other: &Self) -> bool {
        self.view().is_same(other.view())
    }
}

impl Eq for EffectSet {}

/// It writes the [`checksum`](EffectSet::checksum).
impl Hash for EffectSet {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(&self.checksum().to_le_bytes());
    }
}

impl fmt::Debug for EffectSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let applications = Vec::from_iter(self.applications());
        let mut fields = f.debug_struct("EffectSet");
        fields.field("base", self.base()).field("tags", self.tags()).field("applications", &applications).finish()
    }
}
