//! The applications on a set, indexed so that a change finds what it concerns without looking at the rest.
//!
//! Applications of one effect that read the same of their sources always come to the same answers, so they form a *group*,
//! which is worked out once and counted many times. A *link* leads from a tag to a group that has to do with it.
//!
//! ```text
//! applied   #1 Ring   #2 Venom   #3 Venom          by id
//! groups    Ring x1   Venom x2
//! links     Target Stat.Power -> Ring, Venom       sorted, for a binary search
//! timers    periods #2 #3, and ends #2 #3          each soonest first
//! ```
//!
//! Times are readings of the set's clock, which wraps round. Only their distance from `now` means anything.

use crate::hash::mix_tags;
use crate::nanos::NEVER;
use crate::{Effect, EffectId};
use gptags::{Tag, TagCollection};
use std::collections::VecDeque;
use std::sync::Arc;

pub(super) static NOBODY: TagCollection = TagCollection::new();

/// An application as its set keeps it.
#[derive(Clone, Copy)]
pub(super) struct Applied {
    pub id: EffectId,
    pub source: u64,
    /// Its whole time, or [`NEVER`].
    pub duration: u64,
    end: u64,
    /// When its next period is; while it is suspended, how long that has to go.
    period: u64,
    pub group: GroupId,
    has_period: bool,
    pub is_suspended: bool,
}

impl Applied {
    /// Without an end or a period.
    pub fn new(id: EffectId, source: u64, group: GroupId, is_suspended: bool) -> Self {
        Self { id, source, duration: NEVER, end: 0, period: 0, group, has_period: false, is_suspended }
    }

    pub fn remaining(&self, now: u64) -> u64 {
        if self.duration == NEVER { NEVER } else { self.end.wrapping_sub(now) }
    }

    pub fn until_period(&self, now: u64) -> u64 {
        if self.has_period { self.period.wrapping_sub(if self.is_suspended { 0 } else { now }) } else { NEVER }
    }

    pub fn with_time(self, now: u64, remaining: u64, duration: u64) -> Self {
        Self { end: now.wrapping_add(remaining), duration, ..self }
    }

    pub fn with_period(self, now: u64, until_period: u64) -> Self {
        let period = until_period.wrapping_add(if self.is_suspended { 0 } else { now });
        Self { period, has_period: until_period != NEVER, ..self }
    }

    pub fn with_suspension(self, now: u64, is_suspended: bool) -> Self {
        Self { is_suspended, ..self }.with_period(now, self.until_period(now))
    }

    #[inline]
    fn period_timer(self) -> Option<Timer> {
        (self.has_period && !self.is_suspended).then_some(Timer { time: self.period, key: self.id.0 })
    }

    #[inline]
    fn end_timer(self) -> Option<Timer> {
        (self.duration != NEVER).then_some(Timer { time: self.end, key: self.id.0 | Timer::END })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Timer {
    pub time: u64,
    /// Of what is due at one time, this puts periods before ends, and then the oldest first.
    key: u64,
}

impl Timer {
    const END: u64 = 1 << 63;

    pub fn id(self) -> EffectId {
        EffectId(self.key & !Self::END)
    }

    pub fn is_end(self) -> bool {
        self.key & Self::END != 0
    }
}

/// A position in `groups`. It depends on the set's past, so nothing that a game can see may depend on it.
pub(super) type GroupId = u32;

#[derive(Clone)]
pub(super) struct Group {
    pub effect: Effect,
    source_tags: Option<Arc<TagCollection>>,
    /// No member has a lower id.
    first: EffectId,
    pub count: u32,
    /// A bit for each reaction whose `when` was true at the last look. A vacant group has the next vacant one here.
    pub answers: u32,
    pub is_suspended: bool,
    pub follows_library: bool,
    is_vacant: bool,
}

impl Group {
    pub fn source_tags(&self) -> &TagCollection {
        self.source_tags.as_deref().unwrap_or(&NOBODY)
    }

    fn for_each_link(&self, id: GroupId, mut visit: impl FnMut(u64)) {
        let definition = &*self.effect.0;
        let mut link_to = |role, key| visit(link(role, key, id));
        link_to(Role::Name, identity(&self.effect, self.source_tags()));
        definition.targets.iter().for_each(|tag| link_to(Role::Target, tag.id()));
        for (role, reads) in [(Role::Reader, &definition.reads), (Role::Watcher, &definition.watches)] {
            reads.exact.iter().for_each(|tag| link_to(role, tag.id()));
            reads.families.iter().take(1).for_each(|_| link_to(role, 0));
        }
        definition.reads.inputs.iter().for_each(|tag| link_to(Role::Reader, !tag.id()));
        definition.watches.inputs.iter().for_each(|tag| link_to(Role::Watcher, tag.id()));
    }
}

/// The top of the effect's tag, and then a hash of the effect and its source.
fn identity(effect: &Effect, source_tags: &TagCollection) -> u64 {
    let hash = if source_tags.is_empty() { effect.0.fingerprint } else { mix_tags(effect.0.fingerprint, source_tags) };
    effect.tag().id() & !(u64::MAX >> NAME_BITS) | hash >> NAME_BITS
}

/// What a group has to do with a tag. One that reads or watches a family is linked under the id 0, and one that reads
/// `base` or `stacks` under the inverted id.
#[derive(Clone, Copy)]
pub(super) enum Role {
    /// Under its [`identity`].
    Name,
    Target,
    Reader,
    Watcher,
}

const NAME_BITS: u32 = 24;
const GROUP_BITS: u32 = 24;

/// The role, the top of the id, and the group. Two tags may share a top, so whoever follows a link looks at the effect too.
#[inline]
fn link(role: Role, id: u64, group: GroupId) -> u64 {
    (role as u64) << 62 | id >> (2 + GROUP_BITS) << GROUP_BITS | u64::from(group)
}

#[inline]
fn filter_bit(link: u64) -> u32 {
    u32::from(link >> 62 != Role::Name as u64) << ((link >> GROUP_BITS ^ link >> 59) % 32)
}

/// How many of some sorted items come before a place. Few are sooner counted than halved.
#[inline(always)]
fn count_before<T>((front, back): (&[T], &[T]), is_before: impl Fn(&T) -> bool + Copy) -> usize {
    let count = |items: &[T]| items.iter().filter(|item| is_before(item)).count();
    match front.len() + back.len() {
        ..=16 => count(front) + count(back),
        _ => front.partition_point(is_before) + back.partition_point(is_before),
    }
}

/// The groups of the leading links that differ from `first` only in their lowest bits.
#[inline(always)]
fn groups_of(links: &[u64], first: u64, bits: u32) -> impl Iterator<Item = GroupId> {
    links.iter().take_while(move |&link| (link - first) >> bits == 0).map(|&link| link as GroupId % (1 << GROUP_BITS))
}

#[derive(Default)]
pub(super) struct Roster {
    pub applied: VecDeque<Applied>,
    /// Periods and ends are apart, since a period that starts again then usually goes last.
    pub timers: [VecDeque<Timer>; 2],
    pub groups: Vec<Group>,
    links: Vec<u64>,
    /// It has the [`filter_bit`] of each link but the names, so most searches that would fail are not made.
    filter: u32,
    /// One more than the first vacant group, or 0.
    vacant: u32,
}

impl std::ops::Index<GroupId> for Roster {
    type Output = Group;

    #[inline]
    fn index(&self, id: GroupId) -> &Group {
        &self.groups[id as usize]
    }
}

impl std::ops::IndexMut<GroupId> for Roster {
    #[inline]
    fn index_mut(&mut self, id: GroupId) -> &mut Group {
        &mut self.groups[id as usize]
    }
}

/// How much more room a full list should get. A game has many small sets, so it grows by a quarter and does not double.
fn growth(len: usize, capacity: usize) -> usize {
    if len == capacity { 1 + len / 4 } else { 0 }
}

#[inline]
fn move_timer(timers: &mut VecDeque<Timer>, now: u64, before: Option<Timer>, after: Option<Timer>) {
    let order = |timer: &Timer| u128::from(timer.time.wrapping_sub(now)) << 64 | u128::from(timer.key);
    if let Some(timer) = before.filter(|_| before != after) {
        remove(timers, count_before(timers.as_slices(), |other| order(other) < order(&timer)));
    }
    if let Some(timer) = after.filter(|_| before != after) {
        insert(timers, count_before(timers.as_slices(), |other| order(other) < order(&timer)), timer);
    }
}

/// The newest usually goes last, which `VecDeque::insert` is slow to see.
#[inline]
fn insert<T>(list: &mut VecDeque<T>, at: usize, item: T) {
    list.reserve_exact(growth(list.len(), list.capacity()));
    if at == list.len() { list.push_back(item) } else { list.insert(at, item) }
}

#[inline]
fn remove<T>(list: &mut VecDeque<T>, at: usize) {
    match at {
        0 => list.pop_front(),
        _ if at + 1 == list.len() => list.pop_back(),
        _ => list.remove(at),
    };
}

impl Roster {
    pub fn assign(&mut self, other: &Self) {
        self.applied.clone_from(&other.applied);
        self.timers.clone_from(&other.timers);
        self.groups.clone_from(&other.groups);
        self.links.clone_from(&other.links);
        (self.filter, self.vacant) = (other.filter, other.vacant);
    }

    /// What is due next.
    #[inline]
    pub fn next_timer(&self, now: u64) -> Option<Timer> {
        match (self.timers[0].front(), self.timers[1].front()) {
            (Some(period), Some(end)) if end.time.wrapping_sub(now) < period.time.wrapping_sub(now) => Some(*end),
            (period, end) => period.or(end).copied(),
        }
    }

    /// Reads a little of each list. A set that is due has seldom been in the cache, and so the waits for memory overlap.
    #[inline]
    pub fn warm(&self) {
        let applied = self.applied.iter().take(8).fold(0, |sum, applied| sum ^ applied.source);
        let groups = self.groups.iter().take(8).fold(0, |sum, group| sum ^ group.count);
        std::hint::black_box((applied, groups, self.links.first().copied(), self.links.last().copied()));
    }

    /// Whether no effect changes, reads or watches a tag.
    #[inline]
    pub fn ignores(&self, tag: Tag) -> bool {
        let roles = [Role::Target, Role::Reader, Role::Watcher];
        let is_linked = |role, id| self.linked(role, id).next().is_some();
        !(roles.iter().any(|&role| is_linked(role, tag.id()) || is_linked(role, 0))
            || is_linked(Role::Reader, !tag.id()))
    }

    #[inline]
    fn position(&self, id: EffectId) -> usize {
        count_before(self.applied.as_slices(), |applied| applied.id < id)
    }

    #[inline]
    pub fn get(&self, id: EffectId) -> Option<Applied> {
        self.applied.get(self.position(id)).filter(|applied| applied.id == id).copied()
    }

    /// The applications of a group, oldest first.
    pub fn members(&self, id: GroupId) -> impl Iterator<Item = &Applied> {
        let later = self.applied.range(self.position(self[id].first)..);
        later.filter(move |applied| applied.group == id).take(self[id].count as usize)
    }

    #[inline(always)]
    pub fn linked(&self, role: Role, id: u64) -> impl Iterator<Item = GroupId> {
        let first = link(role, id, 0);
        groups_of(if self.filter & filter_bit(first) == 0 { &[] } else { self.links_from(first) }, first, GROUP_BITS)
    }

    fn links_from(&self, first: u64) -> &[u64] {
        &self.links[count_before((&self.links, &[]), |&link| link < first)..]
    }

    /// Whether any group has an `until`, a reaction or a period that reads a tag.
    #[inline]
    pub fn has_watcher(&self) -> bool {
        self.links.last().is_some_and(|&last| last >= link(Role::Watcher, 0, 0))
    }

    /// The groups that may read or watch a tag, by itself or in a family.
    #[inline]
    pub fn concerned(&self, role: Role, tag: Tag) -> impl Iterator<Item = GroupId> {
        self.linked(role, tag.id()).chain(self.linked(role, 0))
    }

    /// The groups of the effects that have this tag.
    pub fn named(&self, tag: Tag) -> impl Iterator<Item = GroupId> {
        let first = link(Role::Name, tag.id() & !(u64::MAX >> NAME_BITS), 0);
        groups_of(self.links_from(first), first, 62 - NAME_BITS).filter(move |&group| self[group].effect.tag() == tag)
    }

    pub fn stacks(&self, tag: Tag) -> usize {
        self.named(tag).map(|group| self[group].count as usize).sum()
    }

    /// The group for an application. If there is none yet, it gives an empty one.
    pub fn group_for(&mut self, effect: &Effect, source_tags: &TagCollection, follows_library: bool) -> GroupId {
        let fits =
            |it: &Group| (&it.effect, it.source_tags(), it.follows_library) == (effect, source_tags, follows_library);
        let first = link(Role::Name, identity(effect, source_tags), 0);
        if let Some(found) = groups_of(self.links_from(first), first, GROUP_BITS).find(|&it| fits(&self[it])) {
            return found;
        }
        let vacant = self.vacant.checked_sub(1);
        let mut kept = vacant.and_then(|id| self[id].source_tags.take());
        match kept.as_mut().and_then(Arc::get_mut) {
            Some(tags) => tags.assign(source_tags),
            None => kept = (!source_tags.is_empty()).then(|| Arc::new(source_tags.clone())),
        }
        let group = Group {
            effect: effect.clone(),
            source_tags: kept,
            first: EffectId(u64::MAX),
            count: 0,
            answers: 0,
            is_suspended: false,
            follows_library,
            is_vacant: false,
        };
        let Some(id) = vacant else {
            self.groups.reserve_exact(growth(self.groups.len(), self.groups.capacity()));
            self.groups.push(group);
            return self.groups.len() as GroupId - 1;
        };
        self.vacant = std::mem::replace(&mut self[id], group).answers;
        id
    }

    /// Lets a group's place be used again if it is empty. It keeps its memory for that.
    pub fn vacate(&mut self, id: GroupId) {
        if self[id].count == 0 && !std::mem::replace(&mut self[id].is_vacant, true) {
            self[id].answers = std::mem::replace(&mut self.vacant, id + 1);
        }
    }

    /// Puts an application on, changes it or takes it off, and returns what was under its id.
    #[inline]
    pub fn set(&mut self, now: u64, id: EffectId, new: Option<Applied>) -> Option<Applied> {
        let at = self.position(id);
        let old = self.applied.get(at).filter(|applied| applied.id == id).copied();
        match (old, new) {
            (Some(_), Some(new)) => self.applied[at] = new,
            (Some(_), None) => remove(&mut self.applied, at),
            (None, Some(new)) => insert(&mut self.applied, at, new),
            (None, None) => {}
        }
        let [periods, ends] = &mut self.timers;
        move_timer(periods, now, old.and_then(Applied::period_timer), new.and_then(Applied::period_timer));
        move_timer(ends, now, old.and_then(Applied::end_timer), new.and_then(Applied::end_timer));
        if old.map(|old| old.group) != new.map(|new| new.group) {
            old.inspect(|old| self.leave(old.group));
            new.inspect(|new| self.join(new.group, id));
        }
        old
    }

    fn join(&mut self, id: GroupId, member: EffectId) {
        let (group, links) = (&mut self.groups[id as usize], &mut self.links);
        (group.count, group.first) = (group.count + 1, group.first.min(member));
        if group.count == 1 {
            group.for_each_link(id, |link| {
                self.filter |= filter_bit(link);
                links.reserve_exact(growth(links.len(), links.capacity()));
                let at = count_before((links, &[]), |&other| other < link);
                if links.get(at) != Some(&link) {
                    links.insert(at, link);
                }
            });
        }
    }

    fn leave(&mut self, id: GroupId) {
        let (group, links) = (&mut self.groups[id as usize], &mut self.links);
        group.count -= 1;
        if group.count == 0 {
            if links.len() > 64 {
                return group.for_each_link(id, |link| _ = links.binary_search(&link).map(|at| links.remove(at)));
            }
            links.retain(|&link| link as GroupId % (1 << GROUP_BITS) != id);
            self.filter = links.iter().fold(0, |filter, &link| filter | filter_bit(link));
        }
    }
}
