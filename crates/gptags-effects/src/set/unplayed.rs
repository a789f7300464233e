//! What a load or a reload leaves open until the set is next played, since a mod or a file of effects may be yet to come.

use super::EffectSet;
use super::reactions::Trigger;
use crate::{Application, Cause, EffectId};
use gptags::{TagCollection, TagQuery};

#[derive(Clone)]
pub(super) struct Unplayed {
    /// As they were before any range cut them.
    base: TagCollection,
    debts: Option<Box<TagCollection>>,
    /// Each `when` that a patch has made true. Left at that, a hero whom a patch takes to 0 health would never die.
    reactions: Vec<(EffectId, TagQuery)>,
}

impl EffectSet {
    /// Gives the set the bases that an [`install`](Self::install) is to start from.
    pub(super) fn reopen(&mut self) -> Unplayed {
        let state = &mut *self.state;
        let Some(mut open) = state.unplayed.take() else {
            return Unplayed { base: state.base.clone(), debts: state.debts.clone(), reactions: Vec::new() };
        };
        open.debts.iter_mut().map(Box::as_mut).chain([&mut open.base]).for_each(TagCollection::refresh);
        state.base.assign(&open.base);
        state.debts.clone_from(&open.debts);
        *open
    }

    /// Keeps what is open after some applications have been installed, if anything is.
    pub(super) fn leave_open(&mut self, mut open: Unplayed, applications: &[Application<'_>]) {
        let is_patched = self.listed().map(|it| it.effect).ne(applications.iter().map(|it| it.effect));
        if is_patched && self.whens(true).next().is_some() {
            let mut unpatched = Self::unsettled(&open.base, self.state.catalog.clone());
            unpatched.state.debts.clone_from(&open.debts);
            let kept = applications.iter().map(|it| Application { follows_library: false, ..*it });
            unpatched.install(&Vec::from_iter(kept), Cause::Network);
            let turned = unpatched.whens(false).filter(|&(id, when)| self.true_reaction(id, when).is_some());
            open.reactions.extend(turned.map(|(id, when)| (id, when.clone())));
        }
        // An effect that has ended may have run an action, which stands.
        if self.listed().map(|it| it.id).ne(applications.iter().map(|it| it.id)) {
            (open.base, open.debts) = (self.state.base.clone(), self.state.debts.clone());
        }
        if open.base != self.state.base || open.debts != self.state.debts || !open.reactions.is_empty() {
            self.state.unplayed = Some(Box::new(open));
            self.set_clock(self.now());
        }
    }

    /// Each `when` that last gave an answer, with its application.
    fn whens(&self, answer: bool) -> impl Iterator<Item = (EffectId, &TagQuery)> {
        self.state.roster.applied.iter().flat_map(move |applied| {
            let group = &self.state.roster[applied.group];
            let reactions = group.effect.0.fields.reactions.iter().enumerate();
            reactions
                .filter(move |(nth, _)| (group.answers >> nth & 1 != 0) == answer)
                .map(|it| (applied.id, &it.1.when))
        })
    }

    /// The position of an application's reaction that has this `when`, if that is true.
    fn true_reaction(&self, id: EffectId, when: &TagQuery) -> Option<usize> {
        let group = &self.state.roster[self.state.roster.get(id)?.group];
        let nth = group.effect.0.fields.reactions.iter().position(|reaction| reaction.when == *when)?;
        (group.answers >> nth & 1 != 0).then_some(nth)
    }

    /// Comes before each change that the game makes, and each step.
    #[inline]
    pub(super) fn resume(&mut self) {
        self.refresh();
        if let Some(open) = self.state.unplayed.take() {
            self.close_unplayed(&open);
        }
    }

    #[cold]
    fn close_unplayed(&mut self, open: &Unplayed) {
        let mut due =
            Vec::from_iter(open.reactions.iter().filter_map(|(id, when)| Some((*id, self.true_reaction(*id, when)?))));
        due.sort_unstable();
        due.dedup();
        self.force(Cause::Range, |set| {
            set.journal().triggers.extend(due.iter().map(|&(id, nth)| Trigger::new(id, nth)))
        });
        self.publish();
    }
}
