//! Changing the component through a query.

use crate::Tags;
use crate::component::Untold;
use bevy_ecs::prelude::*;
use gptags::holder::Target;
use gptags::{Arithmetic, HolderMut, Key, Operand, Refusal, Tag, TagAction, TagCollection, TagOperation, TagValue};
use gptags_effects::EffectSet;
use std::ops::{Deref, DerefMut};

/// After this many changes without a catch-up, a new component is taken to be outside any world, and drops its log.
const MOST_UNWATCHED_LOANS: u32 = 10_000;

/// The set, on loan for a change. When that ends, the component is marked as changed if it is.
pub struct Loan<'a> {
    tags: Lender<'a>,
    revision: u64,
}

enum Lender<'a> {
    Tracked(Mut<'a, Tags>),
    Plain(&'a mut Tags),
}

impl<'a> Lender<'a> {
    #[inline]
    fn lend(mut self) -> Loan<'a> {
        self.get_mut().note_arrival();
        Loan { revision: self.get_mut().effects().revision(), tags: self }
    }

    #[inline]
    fn get_mut(&mut self) -> &mut Tags {
        match self {
            Self::Tracked(tags) => tags.bypass_change_detection(),
            Self::Plain(tags) => tags,
        }
    }
}

impl Tags {
    /// A component that was overwritten may be changed before the next catch-up, which must tell the two apart.
    #[inline]
    fn note_arrival(&mut self) {
        if !matches!(self.untold, Untold::Nothing | Untold::Play) {
            self.note_loan_after_arrival();
        }
    }

    #[cold]
    fn note_loan_after_arrival(&mut self) {
        if matches!(self.untold, Untold::Arrival) {
            self.untold = Untold::PlayAfter { arrived: Box::new(self.effects().tags().clone()), loans: 0 };
        }
        if let Untold::PlayAfter { loans, .. } = &mut self.untold {
            *loans = loans.saturating_add(1);
            self.view.set.keep_news(*loans <= MOST_UNWATCHED_LOANS);
        }
    }

    #[inline]
    fn note_play(&mut self) {
        if matches!(self.untold, Untold::Nothing) {
            self.untold = Untold::Play;
        }
    }
}

impl Deref for Loan<'_> {
    type Target = EffectSet;

    #[inline]
    fn deref(&self) -> &EffectSet {
        match &self.tags {
            Lender::Tracked(tags) => tags.effects(),
            Lender::Plain(tags) => tags.effects(),
        }
    }
}

impl DerefMut for Loan<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut EffectSet {
        &mut self.tags.get_mut().view.set
    }
}

impl Drop for Loan<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.revision() != self.revision || self.has_news() {
            self.tags.get_mut().note_play();
            if let Lender::Tracked(tags) = &mut self.tags {
                tags.set_changed();
            }
        }
    }
}

impl TagsMut for Mut<'_, Tags> {
    #[inline]
    fn effects_mut(&mut self) -> Loan<'_> {
        Lender::Tracked(self.reborrow()).lend()
    }
}

impl TagsMut for Tags {
    #[inline]
    fn effects_mut(&mut self) -> Loan<'_> {
        Lender::Plain(self).lend()
    }
}

/// For an action between the entities of a query: `BOLT.on(&mut witch).with(scope!("target"), &mut knight).run()`.
impl HolderMut for Tags {
    fn target(&mut self) -> Target<'_> {
        self.note_arrival();
        self.note_play();
        self.view.set.target()
    }
}

/// The changes of a [`TagCollection`], for [`Tags`] and for what a `Query<&mut Tags>` yields.
///
/// Each marks the component as changed only if it differs afterwards. The index and the events follow at the next
/// [`sync_tags`](crate::sync_tags).
///
/// Under effects, each means what the same statement of an action does: taking 10 off a value takes 10 off its base,
/// setting it sets the base, and reactions and ranges follow.
pub trait TagsMut {
    /// Lends the whole [`EffectSet`], to apply, revoke or dispel an effect, or to edit the base.
    fn effects_mut(&mut self) -> Loan<'_>;

    /// Lends the current values for any change. Each base moves by as much as its value did. It copies the collection.
    #[track_caller]
    fn edit<R>(&mut self, change: impl FnOnce(&mut TagCollection) -> R) -> R {
        self.effects_mut().edit(change)
    }

    /// See [`TagCollection::add`].
    #[track_caller]
    fn add(&mut self, tag: Tag) {
        self.effects_mut().add(tag);
    }

    /// See [`TagCollection::remove`]. What an effect grants stays; [`remove_matching`](Self::remove_matching) takes that too.
    #[track_caller]
    fn remove(&mut self, tag: Tag) {
        self.effects_mut().remove(tag);
    }

    /// See [`TagCollection::set_raw`].
    #[track_caller]
    fn set_raw(&mut self, tag: Tag, raw: u64) {
        self.effects_mut().edit_base(|tags| tags.set_raw(tag, raw));
    }

    /// See [`TagCollection::apply`].
    #[track_caller]
    fn apply(&mut self, tag: Tag, arithmetic: Arithmetic, operand: u64) {
        self.apply_with(tag, arithmetic, operand);
    }

    /// See [`TagCollection::apply_with`].
    #[track_caller]
    fn apply_with(&mut self, tag: Tag, arithmetic: Arithmetic, operand: impl Into<Operand>) {
        self.effects_mut().apply_with(tag, arithmetic, operand);
    }

    /// See [`TagCollection::set`].
    #[track_caller]
    fn set<T: TagValue>(&mut self, key: Key<T>, value: T) {
        self.effects_mut().set(key, value);
    }

    /// See [`TagCollection::update`].
    #[track_caller]
    fn update<T: TagValue>(&mut self, key: Key<T>, arithmetic: Arithmetic, operand: T) {
        self.effects_mut().update(key, arithmetic, operand);
    }

    /// See [`TagOperation::apply`].
    #[track_caller]
    fn apply_operation(&mut self, operation: &TagOperation) -> bool {
        operation.apply(&mut *self.effects_mut())
    }

    /// See [`TagAction::apply`].
    #[track_caller]
    fn apply_action(&mut self, action: &TagAction) -> Result<(), Refusal> {
        self.effects_mut().run(action)
    }

    /// See [`TagCollection::remove_matching`]. It also takes off the effects that grant a tag of the family.
    #[track_caller]
    fn remove_matching(&mut self, family: Tag) {
        self.effects_mut().remove_matching(family);
    }

    /// See [`TagCollection::remove_all`].
    #[track_caller]
    fn remove_all(&mut self, other: &TagCollection) {
        self.effects_mut().remove_all(other);
    }

    /// See [`TagCollection::retain`].
    #[track_caller]
    fn retain(&mut self, mut keep: impl FnMut(Tag, u64) -> bool) {
        let dropped = self.effects_mut().tags().iter().filter(|&(tag, raw)| !keep(tag, raw)).collect();
        self.remove_all(&dropped);
    }

    /// See [`TagCollection::clear`].
    #[track_caller]
    fn clear(&mut self) {
        let base = self.effects_mut().base().clone();
        self.remove_all(&base);
    }

    /// See [`TagCollection::merge`].
    #[track_caller]
    fn merge(&mut self, other: &TagCollection, arithmetic: Arithmetic) {
        match arithmetic {
            Arithmetic::Set | Arithmetic::Mul | Arithmetic::Div => {
                self.effects_mut().edit_base(|tags| tags.merge(other, arithmetic));
            }
            _ => self.edit(|tags| tags.merge(other, arithmetic)),
        }
    }

    /// See [`TagCollection::assign`]. Effects stay on, and the bases become those that give these current values.
    #[track_caller]
    fn assign(&mut self, other: &TagCollection) {
        self.effects_mut().make_up_for(|tags| tags.assign(other));
    }
}
