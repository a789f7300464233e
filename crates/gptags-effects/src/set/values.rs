//! Works out the current tags. They follow from the base and the applications alone, and never from earlier current tags.
//!
//! What depends on what is a graph: a tag feeds the targets of the modifiers that read it and the groups whose `active_while`
//! reads it, and such a group feeds its own targets. After a write, all that it feeds is worked out again, in order.

use super::EffectSet;
use super::journal::{Mode, Step, open_journal};
use super::roster::{Applied, Group, GroupId, Role};
use super::terms::Terms;
use crate::EffectEventKind;
use crate::effect::{Modifier, Reads, unregistered};
use gptags::holder::TagUse;
use gptags::{Arithmetic, Scope, Scopes, Tag, TagCollection, Value};
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};

/// A write that feeds more than this has its order found by [`Order`](crate::order::Order).
const FEW_FED: usize = 16;
/// How often an effect in a circle may be suspended while the queries settle, before it stays so.
const MOST_SUSPENSIONS: u8 = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Node {
    /// A tag's current value.
    Value(Tag),
    /// What `base` and `stacks` say of a tag.
    Input(Tag),
    /// Whether a group is suspended.
    Group(GroupId),
}

impl Hash for Node {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(match *self {
            Self::Value(tag) => tag.id(),
            Self::Input(tag) => !tag.id(),
            Self::Group(group) => group.into(),
        });
    }
}

impl Node {
    fn tag(&self) -> Option<Tag> {
        if let Self::Value(tag) = self { Some(*tag) } else { None }
    }
}

impl EffectSet {
    /// The scopes that an effect's rules read.
    #[inline]
    pub(super) fn scopes<'a>(&'a self, source_tags: &'a TagCollection) -> Scopes<'a> {
        Scopes::new(self).with(Scope::SOURCE, source_tags)
    }

    /// The first tag of one of an effect's rules that is not registered.
    #[inline]
    pub(super) fn missing<I: IntoIterator<Item = TagUse>>(
        &self,
        effect: &crate::Effect,
        uses: impl FnOnce() -> I,
    ) -> Option<Tag> {
        if effect.0.is_registered(self.stamp) { None } else { unregistered(uses()) }
    }

    /// `None` if the modifier does not count now.
    #[inline]
    pub(super) fn amount(&self, group: &Group, modifier: &Modifier) -> Option<Value> {
        if self.missing(&group.effect, || modifier.rule.uses()).is_some() {
            return None;
        }
        modifier.constant.or_else(|| modifier.evaluate(&self.scopes(group.source_tags())))
    }

    /// What the effects that are not suspended do to a tag.
    pub(super) fn terms(&self, tag: Tag) -> Terms {
        let mut terms = Terms::new(tag.value_type());
        self.gather_terms(tag, true, &mut terms);
        terms
    }

    #[inline]
    fn gather_terms(&self, tag: Tag, with_modifiers: bool, terms: &mut Terms) {
        let roster = &self.state.roster;
        for group in roster.linked(Role::Target, tag.id()).map(|id| &roster[id]).filter(|group| !group.is_suspended) {
            for _ in group.effect.grants().iter().filter(|granted| **granted == tag) {
                terms.push(Arithmetic::Add, Value::whole(1), group.count);
            }
            for modifier in group.effect.0.modifiers_of(tag).iter().filter(|_| with_modifiers) {
                if let Some(amount) = self.amount(group, modifier) {
                    terms.push(modifier.arithmetic, amount, group.count);
                }
            }
        }
        terms.sort();
    }

    fn value(&self, tag: Tag, with_modifiers: bool) -> u64 {
        if self.state.roster.linked(Role::Target, tag.id()).next().is_none() {
            return self.state.base.value(tag);
        }
        let mut terms = Terms::new(tag.value_type());
        self.gather_terms(tag, with_modifiers, &mut terms);
        let (raw, mut base) = (self.state.base.value(tag), self.base_value(tag));
        // A float cannot hold a third, and a shield of a third that is drained must come to 0.
        if base < Value::ZERO && (-terms.lent()).to_raw(terms.value_type) == Some(raw) && terms.is_of_floats() {
            base = -terms.lent();
        }
        (!terms.is_empty()).then(|| terms.total(base).to_raw(terms.value_type)).flatten().unwrap_or(raw)
    }

    /// Pushes what a node feeds. With `is_decided`, suspensions are taken as they are.
    #[inline]
    fn feeds(&self, node: Node, is_decided: bool, fed: &mut Vec<Node>) {
        let roster = &self.state.roster;
        let (tag, is_input) = match node {
            Node::Value(tag) => (tag, false),
            Node::Input(tag) => (tag, true),
            Node::Group(id) => return fed.extend(roster[id].effect.0.targets.iter().map(|&tag| Node::Value(tag))),
        };
        let is_read = |reads: &Reads| if is_input { reads.inputs.contains(&tag) } else { reads.has_value(tag) };
        let mut feed = |id: GroupId| {
            let effect = &*roster[id].effect.0;
            if !is_decided && is_read(&effect.suspension_reads) {
                fed.push(Node::Group(id));
            }
            let modifiers = effect.modifiers.iter().filter(|_| !(is_decided && roster[id].is_suspended));
            modifiers.filter(|it| is_read(&it.reads)).for_each(|it| fed.push(Node::Value(it.tag)));
        };
        roster.linked(Role::Reader, if is_input { !tag.id() } else { tag.id() }).for_each(&mut feed);
        roster.linked(Role::Reader, 0).take_while(|_| !is_input).for_each(&mut feed);
    }

    /// Brings the current tags up to date with the writes since the last call, and logs what that changes.
    pub(super) fn work_out(&mut self) {
        let first_step = self.journal().steps.len();
        self.work_out_with_suspensions_from(first_step);
    }

    pub(super) fn work_out_with_suspensions_from(&mut self, mut from: usize) {
        let first_step = self.journal().steps.len();
        // A suspension may write to the base.
        while !self.journal().outdated.is_empty() {
            self.work_out_outdated();
            let to = self.journal().steps.len();
            self.follow_suspensions(std::mem::replace(&mut from, to));
        }
        self.log_from(first_step);
    }

    /// Logs a state that a change only passes through. No application is suspended or resumed for that.
    pub(super) fn work_out_for_the_log(&mut self) {
        let first_step = self.journal().steps.len();
        self.work_out_outdated();
        self.log_from(first_step);
    }

    #[inline]
    fn work_out_outdated(&mut self) {
        let mut outdated = std::mem::take(&mut self.journal().outdated);
        // If listing what each node feeds comes to an end, there is no circle, and each is in order where it is listed last.
        let (roots, mut listed) = (outdated.len(), 0);
        while listed < outdated.len() && outdated.len() <= FEW_FED {
            self.feeds(outdated[listed], false, &mut outdated);
            listed += 1;
        }
        if listed == outdated.len() {
            let last = outdated.iter().enumerate().filter(|(at, node)| !outdated[at + 1..].contains(node));
            last.for_each(|(_, &node)| self.work_out_one(node));
        } else {
            let mut order = self.journal().orders.pop().unwrap_or_default();
            let sorted = order.sort(outdated[..roots].iter().copied(), |node, fed| self.feeds(node, false, fed));
            for (nodes, is_circle) in sorted.components() {
                if is_circle { self.solve(nodes) } else { self.work_out_one(nodes[0]) }
            }
            self.journal().orders.push(order);
        }
        outdated.clear();
        self.journal().outdated = outdated;
    }

    #[inline]
    fn work_out_one(&mut self, node: Node) {
        match node {
            Node::Value(tag) => self.write_current(tag, self.value(tag, true)),
            Node::Group(id) if self.state.roster[id].count > 0 => {
                self.suspend(id, !self.is_active(&self.state.roster[id]))
            }
            _ => {}
        }
    }

    pub(super) fn is_active(&self, group: &Group) -> bool {
        group.effect.0.fields.active_while.matches_in(&self.scopes(group.source_tags()))
    }

    fn suspend(&mut self, id: GroupId, is_suspended: bool) {
        if std::mem::replace(&mut self.state.roster[id].is_suspended, is_suspended) != is_suspended {
            self.journal().steps.push(Step::Suspension(id, !is_suspended));
        }
    }

    /// Works out nodes that feed each other. The groups among them start suspended. They are then judged together, round
    /// after round, until no answer changes.
    fn solve(&mut self, circle: &[Node]) {
        let mut members = SmallVec::<[Node; 8]>::from_slice(circle);
        members.sort_unstable();
        let group = |node: &Node| if let Node::Group(id) = *node { Some((id, 0u8, true)) } else { None };
        let mut judged: SmallVec<[_; 8]> = circle.iter().filter_map(group).collect();
        let mut order = self.journal().orders.pop().unwrap_or_default();
        loop {
            judged.iter().for_each(|&(id, _, is_suspended)| self.suspend(id, is_suspended));
            let feeds = |node, fed: &mut Vec<Node>| {
                if members.binary_search(&node).is_ok() {
                    self.feeds(node, true, fed);
                }
            };
            for (nodes, _) in order.sort(circle.iter().copied().filter(|node| node.tag().is_some()), feeds).components()
            {
                self.take_off_modifiers(nodes);
                let tags = nodes.iter().filter_map(Node::tag);
                let values: SmallVec<[_; 8]> = tags.map(|tag| (tag, self.value(tag, true))).collect();
                values.into_iter().for_each(|(tag, raw)| self.write_current(tag, raw));
            }
            let mut is_settled = true;
            for (id, suspensions, was_suspended) in &mut judged {
                let is_suspended = *suspensions == MOST_SUSPENSIONS || !self.is_active(&self.state.roster[*id]);
                let is_change = std::mem::replace(was_suspended, is_suspended) != is_suspended;
                *suspensions += u8::from(is_change && is_suspended);
                is_settled &= !is_change;
            }
            if is_settled {
                return self.journal().orders.push(order);
            }
        }
    }

    /// Tags whose modifiers read each other see each other so.
    fn take_off_modifiers(&mut self, nodes: &[Node]) {
        nodes.iter().filter_map(Node::tag).for_each(|tag| self.write_current(tag, self.value(tag, false)));
    }

    /// A copy whose current tags are what the modifiers of one tag see.
    pub(super) fn as_seen_by(&self, tag: Tag) -> Self {
        let (mut seen, mut order) = (self.clone(), crate::order::Order::default());
        seen.open(|| crate::Cause::Range);
        let own = order.sort([Node::Value(tag)], |node, fed| self.feeds(node, true, fed)).components().next();
        own.inspect(|(nodes, _)| seen.take_off_modifiers(nodes));
        seen
    }

    /// Stops or starts the periods of the groups that have been suspended or resumed from a step on.
    fn follow_suspensions(&mut self, first_step: usize) {
        let (roster, journal) = (&self.state.roster, open_journal(&mut self.state.journal));
        let mut changed = SmallVec::<[Applied; 8]>::new();
        for at in first_step..journal.steps.len() {
            let Step::Suspension(id, _) = journal.steps[at] else { continue };
            let behind = roster.members(id).take_while(|applied| applied.is_suspended != roster[id].is_suspended);
            behind.for_each(|&applied| changed.push(applied));
            journal.steps.extend(roster[id].effect.0.is_watchful.then_some(Step::Look(id, None)));
        }
        if changed.is_empty() {
            return;
        }
        changed.sort_unstable_by_key(|applied| applied.id);
        changed.dedup_by_key(|applied| applied.id);
        // A load finds out again what was suspended already.
        let is_play = self.journal().mode == Mode::Play;
        let spent = self.spent_of(if is_play { &changed } else { &[] });
        for &applied in &changed {
            self.write_off(&spent, applied.id);
            self.put(applied);
        }
    }

    /// Writes an application, and suspends or resumes it if its group is so.
    pub(super) fn put(&mut self, applied: Applied) {
        let is_suspended = self.state.roster[applied.group].is_suspended;
        if applied.is_suspended != is_suspended {
            self.tell_of(&applied, if is_suspended { EffectEventKind::Suspended } else { EffectEventKind::Resumed });
        }
        self.write_applied(applied.id, Some(applied.with_suspension(self.now(), is_suspended)));
    }
}
