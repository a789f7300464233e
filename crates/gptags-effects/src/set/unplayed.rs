//! What a load or a reload leaves open until the set is next played, since a mod or a file of effects may be yet to come.

use super::EffectSet;
use super::reactions::{Trigger, UNTIL};
use super::roster::Group;
use crate::{Application, Cause, EffectId};
use gptags::TagCollection;

#[derive(Clone)]
pub(super) struct Unplayed {
    /// As they were before any range cut them.
    pub base: TagCollection,
    pub debts: Option<Box<TagCollection>>,
    /// Each `until` that is true, and each `when` that a patch has made so. Left at that, a hero whom a patch takes to 0
    /// health would never die.
    pub due: Vec<(EffectId, usize)>,
}

fn is_true(group: &Group, reaction: usize) -> bool {
    group.answers >> reaction & 1 != 0
}

impl EffectSet {
    /// Gives the set the bases that an [`install`](Self::install) is to start from.
    pub(super) fn reopen(&mut self) -> Unplayed {
        let state = &mut *self.state;
        let Some(mut open) = state.unplayed.take() else {
            return Unplayed { base: state.base.clone(), debts: state.debts.clone(), due: Vec::new() };
        };
        open.debts.iter_mut().map(Box::as_mut).chain([&mut open.base]).for_each(TagCollection::refresh);
        state.base.assign(&open.base);
        state.debts.clone_from(&open.debts);
        *open
    }

    /// Keeps what is open after some applications have been installed, if anything is.
    pub(super) fn leave_open(&mut self, mut open: Unplayed, applications: &[Application<'_>]) {
        let roster = &self.state.roster;
        let is_cut = open.base != self.state.base || open.debts != self.state.debts;
        let is_patched = self.listed().map(|it| it.effect).ne(applications.iter().map(|it| it.effect));
        open.due.retain(|&(id, nth)| nth != UNTIL && roster.get(id).is_some_and(|it| is_true(&roster[it.group], nth)));
        if (is_cut || is_patched) && roster.groups.iter().any(|group| group.answers != 0) {
            let mut unpatched = Self::unsettled(&open.base, self.state.catalog.clone());
            unpatched.state.debts.clone_from(&open.debts);
            let kept = applications.iter().map(|it| Application { follows_library: false, ..*it });
            unpatched.install(&Vec::from_iter(kept), Cause::Network);
            for before in &unpatched.state.roster.applied {
                let Some(now) = roster.get(before.id) else { continue };
                let turned = turned_true(&unpatched.state.roster[before.group], &roster[now.group]);
                open.due.extend(turned.map(|nth| (now.id, nth)));
            }
        }
        let over =
            roster.applied.iter().filter(|it| self.holds(&roster[it.group], &roster[it.group].effect.0.fields.until));
        open.due.extend(over.map(|applied| (applied.id, UNTIL)));
        open.due.sort_unstable();
        open.due.dedup();
        if is_cut || !open.due.is_empty() {
            self.state.unplayed = Some(Box::new(open));
            self.set_clock(self.now());
        }
    }

    /// Whether its next step, however short, runs an action.
    pub(super) fn is_overdue(&self) -> bool {
        self.state.unplayed.as_ref().is_some_and(|open| !open.due.is_empty())
    }

    /// Comes before each change that the game makes, and each step.
    #[inline]
    pub(super) fn resume(&mut self) {
        self.refresh();
        if let Some(open) = self.state.unplayed.take() {
            self.run_due(&open.due);
        }
    }

    #[cold]
    fn run_due(&mut self, due: &[(EffectId, usize)]) {
        self.force(Cause::Range, |set| {
            set.journal().triggers.extend(due.iter().map(|&(id, nth)| Trigger::new(id, nth)))
        });
        self.publish();
    }
}

/// The reactions that are true now, and were false. One that a patch has edited is known by its position.
fn turned_true<'a>(before: &'a Group, now: &'a Group) -> impl Iterator<Item = usize> {
    let [old, new] = [before, now].map(|group| &group.effect.0.fields.reactions);
    (0..new.len()).filter(|&nth| is_true(now, nth)).filter(move |&nth| {
        let same = old.iter().position(|reaction| reaction.when == new[nth].when);
        same.or((old.len() == new.len()).then_some(nth)).is_some_and(|earlier| !is_true(before, earlier))
    })
}
