//! Previews an action by running it on copies of its holders, so a preview and a run cannot disagree.
//!
//! A plan keeps those copies as they were. To apply it to one holder is to run the action again, on that holder as it is
//! now and on the copies of the others, so whatever has happened to the holder since is not lost.

use super::refusal::{Reason, Refusal};
use super::run::{Access, Party, Run};
use super::{Contents, Effects, Reader, Rule, Target};
use crate::collection::Collection;
use crate::registry::Registry;
use gptags_format::rule::Node;
use smallvec::SmallVec;
use std::panic::Location;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The net change of one tag in one holder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlannedChange {
    /// The first scope that has the holder.
    pub scope: u64,
    /// The tag.
    pub id: u64,
    /// Its bits before.
    pub old: u64,
    /// Its bits after.
    pub new: u64,
}

/// Sorted by scope and id.
type Changes = SmallVec<[PlannedChange; 8]>;

/// Each scope that is supplied, and the first one that has the same holder.
type FirstScopes = SmallVec<[(u64, u64); 9]>;

/// As much of a holder as an action can tell from the real one.
enum Held {
    /// Only the tags that the action names.
    Tags(Collection),
    Set(Box<dyn Effects>),
}

impl Held {
    fn tags(&self) -> &Collection {
        match self {
            Self::Tags(collection) => collection,
            Self::Set(effects) => effects.current(),
        }
    }
}

/// Copies of the holders that an action names, its own first.
pub(super) struct Copies {
    scopes: FirstScopes,
    /// Under the first scope of each.
    holders: SmallVec<[(u64, Held); 3]>,
    read_only: SmallVec<[u64; 2]>,
    source_id: Option<u64>,
}

impl Copies {
    pub(super) fn new(action: &Rule, reader: Reader<'_>) -> Self {
        let store = |scope| reader.holder(scope).map(|holder| std::ptr::from_ref(holder.store));
        let first = |scope| reader.scopes().find(|&other| store(other) == store(scope)).unwrap_or(scope);
        let scopes = reader.scopes().map(|scope| (scope, first(scope))).collect();
        let mut copies = Self { scopes, holders: SmallVec::new(), read_only: SmallVec::new(), source_id: None };
        for (at, scope) in reader.scopes().enumerate() {
            let is_named = action.references().any(|tag| copies.first(tag.scope) == Some(scope));
            if let Some(holder) = reader.holder(scope).filter(|_| at == 0 || is_named) {
                copies.holders.push((scope, copies.copy(reader.registry(), action, scope, holder)));
            }
        }
        copies
    }

    fn first(&self, scope: u64) -> Option<u64> {
        self.scopes.iter().find(|(other, _)| *other == scope).map(|(_, first)| *first)
    }

    fn copy(&self, registry: &Registry, action: &Rule, first: u64, holder: Contents<'_>) -> Held {
        if let Some(effects) = holder.effects {
            return Held::Set(effects.copy());
        }
        // An effect that is applied to another holder may read any tag of its source.
        let is_a_source = action.applies_effects() && first == self.scopes[0].0;
        let mut copy = Collection::new();
        let mut keep = |id, bits| _ = copy.set_silently(registry, id, bits);
        holder.store.store(registry).iter().take_while(|_| is_a_source).for_each(|(id, bits)| keep(id, bits));
        for node in action.nodes() {
            let Node::Tag(read, tag) = node else { continue };
            if self.first(tag.reference.scope) == Some(first) {
                let others = [(tag.reference.scope, holder)];
                Reader::of(registry, holder, &others).each_read(*read, tag, &mut keep);
            }
        }
        Held::Tags(copy)
    }

    fn duplicate(&self) -> Self {
        let duplicate = |(scope, held): &(u64, Held)| match held {
            Held::Tags(collection) => (*scope, Held::Tags(collection.clone())),
            Held::Set(effects) => (*scope, Held::Set(effects.copy())),
        };
        let holders = self.holders.iter().map(duplicate).collect();
        Self { scopes: self.scopes.clone(), holders, read_only: self.read_only.clone(), source_id: self.source_id }
    }

    /// The action on the copies, or with a real holder in place of the copy under one scope.
    pub(super) fn run<'a>(
        &'a mut self,
        registry: &'a Registry,
        action: &'a Rule,
        mut real: Option<(u64, Target<'a>)>,
    ) -> Run<'a> {
        let read_only = &self.read_only;
        let mut parties = self.holders.iter_mut().map(|(scope, held)| {
            let target = match (real.take_if(|(real, _)| real == scope), held) {
                (Some((_, real)), _) => real,
                (None, Held::Tags(collection)) => Target::Collection(collection),
                (None, Held::Set(effects)) => Target::Effects(&mut **effects),
            };
            let access = match target {
                _ if !read_only.contains(scope) => Access::Write(target),
                Target::Collection(collection) => Access::Read(Contents::of(collection)),
                Target::Effects(set) => Access::Read(Contents { store: set.current(), effects: Some(set) }),
            };
            (*scope, access)
        });
        let (_, own) = parties.next().expect("the action's own holder is always copied");
        let mut run = Run::new(registry, action, own);
        parties.for_each(|(scope, access)| run.add(scope, access));
        self.scopes.iter().filter(|(scope, first)| scope != first).for_each(|&(scope, first)| run.alias(scope, first));
        run.source_id = self.source_id;
        run
    }

    fn preview(&self, registry: &Registry, action: &Rule) -> Result<Changes, Refusal> {
        let mut after = self.duplicate();
        after.run(registry, action, None).finish(Location::caller())?;
        let mut changes = Changes::new();
        for ((scope, before), (_, after)) in self.holders.iter().zip(&after.holders) {
            let differences = after.tags().store(registry).changes_since(before.tags().store(registry));
            changes.extend(differences.map(|(id, old, new)| PlannedChange { scope: *scope, id, old, new }));
        }
        changes.sort_unstable_by_key(|change| (change.scope, change.id));
        Ok(changes)
    }
}

/// How far a plan has been applied.
struct Progress {
    before: Copies,
    /// The scopes that it has been applied to.
    applied: SmallVec<[u64; 3]>,
    /// Once one holder has refused, so do the rest.
    refusal: Option<Refusal>,
}

/// What an action would change.
pub struct Plan {
    action: Rule,
    changes: Changes,
    scopes: FirstScopes,
    progress: Mutex<Progress>,
}

impl Run<'_> {
    /// Previews it.
    pub fn plan(&self) -> Result<Plan, Refusal> {
        self.check_scopes()?;
        let is_read_only = |party: &&Party<'_>| matches!(party.access, Access::Read(_));
        let read_only = self.parties.iter().filter(is_read_only).map(|party| party.scope).collect();
        let before = Copies { read_only, source_id: self.source_id, ..Copies::new(self.action, self.reader()) };
        Plan::of(self.registry, self.action, before)
    }
}

impl Plan {
    /// Previews an action.
    pub fn new(action: &Rule, reader: Reader<'_>) -> Result<Self, Refusal> {
        Self::of(reader.registry(), action, Copies::new(action, reader))
    }

    fn of(registry: &Registry, action: &Rule, before: Copies) -> Result<Self, Refusal> {
        let (changes, scopes) = (before.preview(registry, action)?, before.scopes.clone());
        let progress = Mutex::new(Progress { before, applied: SmallVec::new(), refusal: None });
        Ok(Self { action: action.clone(), changes, scopes, progress })
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A clone, which has been applied as far as this one.
    pub fn duplicate(&self) -> Self {
        let Progress { before, applied, refusal } = &*self.progress();
        let progress = Progress { before: before.duplicate(), applied: applied.clone(), refusal: refusal.clone() };
        let (action, changes, scopes) = (self.action.clone(), self.changes.clone(), self.scopes.clone());
        Self { action, changes, scopes, progress: progress.into() }
    }

    /// Every change.
    pub fn changes(&self) -> &[PlannedChange] {
        &self.changes
    }

    /// The changes to the holder of one scope, by ascending id.
    pub fn changes_in(&self, scope: u64) -> impl Iterator<Item = &PlannedChange> + Clone {
        let first = self.scopes.iter().find(|(other, _)| *other == scope).map(|(_, first)| *first);
        self.changes.iter().filter(move |change| Some(change.scope) == first)
    }

    /// Gives the holder of one scope its part of the action.
    pub fn apply(
        &self,
        registry: &Registry,
        scope: u64,
        target: Target<'_>,
        place: &'static Location<'static>,
    ) -> Result<(), Refusal> {
        let refused = |why| Refusal::new(&self.action, 0, Reason::OfThePlan(why));
        let mut progress = self.progress();
        let Progress { before, applied, refusal } = &mut *progress;
        if let Some(refusal) = refusal {
            return Err(refusal.clone());
        }
        let first = before.first(scope);
        let is_done_as_another = applied.iter().any(|&other| other != scope && before.first(other) == first);
        let at = before.holders.iter().position(|(other, _)| Some(*other) == first);
        let (Some(first), Some(at), false) = (first, at, is_done_as_another) else { return Ok(()) };

        let mut now = before.duplicate();
        now.holders[at].1 = before.copy(registry, &self.action, first, target.contents());
        let [planned_on, held] = [&*before, &now].map(|copies| copies.holders[at].1.tags().store(registry));
        if applied.contains(&scope) && (planned_on != held || target.contents().effects.is_some()) {
            return Err(refused("this plan has been applied already; run the action again instead"));
        }
        // A holder that has had its part must have had what it would get now, or the two parts do not add up.
        let is_applied =
            |it: &PlannedChange| it.scope != first && applied.iter().any(|&to| before.first(to) == Some(it.scope));
        let parts_so_far = |copies: &Copies| {
            copies
                .preview(registry, &self.action)
                .map(|changes| Changes::from_iter(changes.into_iter().filter(is_applied)))
        };
        let outcome = match parts_so_far(&now) {
            Ok(needed) if Ok(&needed) == parts_so_far(before).as_ref() => {
                let real = Some((first, target));
                now.duplicate().run(registry, &self.action, real).finish(place)
            }
            Ok(_) => Err(refused(
                "this holder has changed, and no longer fits the part of the plan that was applied; use `run`",
            )),
            Err(refusal) => Err(refusal),
        };
        (*before, *refusal) = (now, outcome.clone().err());
        applied.push(scope);
        outcome
    }
}
