//! Works out the current tags from the base and the entries. They never depend on earlier current tags.

use super::arithmetic::Terms;
use super::{State, order};
use crate::EffectEventKind;
use crate::application::Entry;
use crate::effect::{Modifier, covers};
use gptags::{Arithmetic, Operand, Scope, Tag, TagCollection, registry};
use smallvec::SmallVec;

/// How often an effect may be suspended while the queries settle, before it stays so. A chain of twice as many effects,
/// each of which suspends the next, settles without reaching it.
const MOST_SUSPENSIONS: u8 = 16;
/// How many further tags a change is passed on to, one by one, before all are worked out afresh.
const MOST_PASSED_ON: usize = 8;

impl State {
    /// Updates the current tags after the base values, the grants or the modifiers of some tags have changed.
    pub(super) fn update(&mut self, touched: impl Iterator<Item = Tag>) {
        if self.generation != registry::generation() || !self.pass_on(touched) {
            self.update_all();
        }
    }

    /// Works out some tags again, then those whose modifiers read them, and so on. That is all that changes.
    ///
    /// It gives up, and returns false, if an `active_while` reads one of them, or if there are too many, as in a circle.
    fn pass_on(&mut self, touched: impl Iterator<Item = Tag>) -> bool {
        let values = Values { base: &self.base, entries: &self.entries };
        let mut queue = SmallVec::<[Tag; 8]>::from_iter(touched);
        let (mut next, most) = (0, queue.len() + MOST_PASSED_ON);
        while let Some(&tag) = queue.get(next) {
            next += 1;
            for effect in self.entries.iter().map(|entry| &*entry.effect.0).filter(|effect| effect.reads(tag)) {
                if effect.suspension_reads.iter().any(|read| covers(read, tag)) {
                    return false;
                }
                for modifier in effect.modifiers.iter().filter(|modifier| modifier.reads_own(tag)) {
                    if !queue[next..].contains(&modifier.tag) {
                        queue.push(modifier.tag);
                    }
                }
            }
            if queue.len() > most {
                return false;
            }
            let value = values.modified(tag, &self.current);
            values.store(tag, value, &mut self.current);
        }
        true
    }

    /// Updates the current tags if a type or a family may have changed since they were worked out.
    #[inline]
    pub(super) fn catch_up_with_registry(&mut self) {
        if self.generation != registry::generation() {
            self.update_all();
        }
    }

    /// Decides afresh which effects are suspended, and works out every tag.
    ///
    /// All that have an `active_while` start suspended. They are then judged together, round after round, until no
    /// answer changes.
    pub(super) fn update_all(&mut self) {
        self.generation = registry::generation();
        let conditional = (0..self.entries.len()).filter(|&at| self.entries[at].effect.active_while().is_some());
        let mut judged: Vec<_> = conditional.map(|at| Judged { at, was_suspended: false, suspensions: 0 }).collect();
        for it in &mut judged {
            it.was_suspended = std::mem::replace(&mut self.entries[it.at].is_suspended, true);
        }
        loop {
            Values { base: &self.base, entries: &self.entries }.work_out(&mut self.current, None);
            let mut is_settled = true;
            for it in &mut judged {
                is_settled &= !it.judge(&mut self.entries[it.at], &self.current);
            }
            if is_settled {
                break;
            }
        }
        for it in judged {
            match (it.was_suspended, self.entries[it.at].is_suspended) {
                (false, true) => self.tell_at(it.at, EffectEventKind::Suspended),
                (true, false) => self.tell_at(it.at, EffectEventKind::Resumed),
                _ => {}
            }
        }
    }
}

/// An entry that has an `active_while`, while the queries settle.
struct Judged {
    at: usize,
    was_suspended: bool,
    suspensions: u8,
}

impl Judged {
    /// Suspends or resumes the entry, and says whether that is a change.
    fn judge(&mut self, entry: &mut Entry, current: &TagCollection) -> bool {
        let holds = || entry.effect.0.fields.active_while.matches_in(&entry.scopes(current));
        let is_suspended = self.suspensions == MOST_SUSPENSIONS || !holds();
        let is_change = std::mem::replace(&mut entry.is_suspended, is_suspended) != is_suspended;
        self.suspensions += u8::from(is_change && is_suspended);
        is_change
    }
}

/// What the current tags follow from, once it is decided which entries are suspended.
pub(super) struct Values<'a> {
    pub base: &'a TagCollection,
    pub entries: &'a [Entry],
}

impl Values<'_> {
    fn active(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.is_suspended)
    }

    fn targeting(&self, tag: Tag) -> impl Iterator<Item = &Entry> {
        self.active().filter(move |entry| entry.effect.0.may_target(tag))
    }

    fn modifiers(entry: &Entry, tag: Tag) -> impl Iterator<Item = &Modifier> {
        entry.effect.0.modifiers.iter().filter(move |modifier| modifier.tag == tag)
    }

    fn grants(entry: &Entry, tag: Tag) -> usize {
        entry.effect.grants().iter().filter(|granted| **granted == tag).count()
    }

    /// A tag's value with its grants but without its modifiers; `None` if that is its base value.
    fn granted(&self, tag: Tag) -> Option<Operand> {
        let mut terms = Terms::new(tag);
        self.targeting(tag).for_each(|entry| terms.grant(Self::grants(entry, tag)));
        terms.total(self.base)
    }

    /// A tag's value with its grants and its modifiers, which read `seen`; `None` if that is its base value.
    fn modified(&self, tag: Tag, seen: &TagCollection) -> Option<Operand> {
        let mut terms = Terms::new(tag);
        for entry in self.targeting(tag) {
            terms.grant(Self::grants(entry, tag));
            for modifier in Self::modifiers(entry, tag) {
                if let Ok(amount) = modifier.amount(entry, seen) {
                    terms.push(modifier.arithmetic, amount);
                }
            }
        }
        terms.total(self.base)
    }

    fn store(&self, tag: Tag, value: Option<Operand>, current: &mut TagCollection) {
        match value {
            Some(value) => current.apply_with(tag, Arithmetic::Set, value),
            None => current.set_raw(tag, self.base.value(tag)),
        }
    }

    /// Works out every tag, each after those that its modifiers read. Tags that read each other are worked out together,
    /// and see each other without modifiers.
    ///
    /// With `stop_at`, it stops where that tag would be next, so that `current` is what its modifiers see.
    pub fn work_out(&self, current: &mut TagCollection, stop_at: Option<Tag>) {
        current.assign(self.base);
        current.refresh();
        let mut targets: Vec<Tag> = self.active().flat_map(|entry| &entry.effect.0.targets).copied().collect();
        targets.sort_unstable();
        targets.dedup();
        targets.iter().for_each(|&tag| self.store(tag, self.granted(tag), current));

        let reads: Vec<Vec<usize>> = targets.iter().map(|&tag| self.read_by(tag, &targets)).collect();
        let mut values = Vec::new();
        let mut has_stopped = false;
        order::for_each_group(&reads, |group| {
            let tags = group.iter().map(|&at| targets[at]);
            has_stopped |= tags.clone().any(|tag| Some(tag) == stop_at);
            if !has_stopped {
                values.extend(tags.map(|tag| (tag, self.modified(tag, current))));
                values.drain(..).for_each(|(tag, value)| self.store(tag, value, current));
            }
        });
    }

    /// The positions in `targets`, which is sorted, of the tags that a tag's modifiers read.
    fn read_by(&self, tag: Tag, targets: &[Tag]) -> Vec<usize> {
        let modifiers = self.targeting(tag).flat_map(|entry| Self::modifiers(entry, tag));
        let mut positions = Vec::new();
        for read in modifiers.flat_map(|modifier| &modifier.reads).filter(|read| read.scope == Scope::OWN) {
            if read.is_family {
                positions.extend((0..targets.len()).filter(|&at| covers(read, targets[at])));
            } else {
                positions.extend(targets.binary_search(&read.tag));
            }
        }
        positions
    }
}
