//! What can be asked of a collection.

use crate::baked::{lookup, registry};
use crate::{Tag, TagCollection, TagValue};
use gptags_core::collection::Tags;

/// Questions that follow the hierarchy, where a held tag also answers for its ancestors, and their exact twins.
impl TagCollection {
    /// Whether it holds the tag or a descendant of it.
    #[doc(alias = "Contains")]
    #[inline]
    pub fn contains(&self, tag: Tag) -> bool {
        self.0.contains(registry(), tag.0, lookup().slot(tag.0))
    }

    /// Whether it holds the tag itself.
    #[inline]
    pub fn contains_exact(&self, tag: Tag) -> bool {
        self.value(tag) != 0
    }

    /// Whether it [`contains`](Self::contains) every tag of `other`; true if there is none.
    #[doc(alias = "ContainsAll")]
    #[inline]
    pub fn contains_all(&self, other: &Self) -> bool {
        matches!(self.count_contained(other), (found, all) if found == all)
    }

    /// Whether it holds every tag of `other` itself.
    #[inline]
    pub fn contains_all_exact(&self, other: &Self) -> bool {
        registry().read_whole(|| other.tags().all(|tag| self.contains_exact(tag)))
    }

    /// Whether it [`contains`](Self::contains) some tag of `other`.
    #[doc(alias = "ContainsAny")]
    #[inline]
    pub fn contains_any(&self, other: &Self) -> bool {
        self.count_contained(other).0 > 0
    }

    /// Whether it holds some tag of `other` itself.
    #[inline]
    pub fn contains_any_exact(&self, other: &Self) -> bool {
        registry().read_whole(|| other.tags().any(|tag| self.contains_exact(tag)))
    }

    /// Whether it [`contains`](Self::contains) no tag of `other`.
    #[doc(alias = "ContainsNone")]
    #[inline]
    pub fn contains_none(&self, other: &Self) -> bool {
        !self.contains_any(other)
    }

    /// Whether it holds no tag of `other` itself.
    #[inline]
    pub fn contains_none_exact(&self, other: &Self) -> bool {
        !self.contains_any_exact(other)
    }

    /// The entries of a tag and its descendants.
    #[doc(alias = "GetMatchingTags")]
    #[must_use]
    #[inline]
    pub fn matching(&self, family: Tag) -> Self {
        Self(self.ask(|tags| tags.collect(tags.members(family.0))))
    }

    /// The entry of the tag itself, if it is held.
    #[must_use]
    #[inline]
    pub fn matching_exact(&self, tag: Tag) -> Self {
        Self::from_iter([(tag, self.value(tag))])
    }

    /// All entries but those of a tag and its descendants.
    #[doc(alias = "GetExcludingTags")]
    #[must_use]
    #[inline]
    pub fn excluding(&self, family: Tag) -> Self {
        Self(self.ask(|tags| tags.filter(&|id| !Tag(id).matches(family))))
    }

    /// All entries but that of the tag itself.
    #[must_use]
    #[inline]
    pub fn excluding_exact(&self, tag: Tag) -> Self {
        let mut rest = self.clone();
        rest.remove(tag);
        rest
    }

    /// Its entries whose tag `other` [`contains`](Self::contains), with its own values.
    #[doc(alias = "GetShared")]
    #[must_use]
    #[inline]
    pub fn shared(&self, other: &Self) -> Self {
        Self(self.ask_both(other, |ours, theirs| ours.filter(&|id| theirs.has_member(id))))
    }

    /// Its entries whose tag `other` holds too, with its own values.
    #[must_use]
    #[inline]
    pub fn shared_exact(&self, other: &Self) -> Self {
        Self(self.ask_both(other, |ours, theirs| ours.filter(&|id| theirs.store.holds(id))))
    }

    /// The entries of each side whose tag the other side does not [`contain`](Self::contains).
    #[doc(alias = "GetExclusive")]
    #[must_use]
    #[inline]
    pub fn exclusive(&self, other: &Self) -> Self {
        Self(self.ask_both(other, |ours, theirs| ours.exclusive(theirs, Tags::has_member)))
    }

    /// The entries whose tag only one side holds.
    #[must_use]
    #[inline]
    pub fn exclusive_exact(&self, other: &Self) -> Self {
        Self(self.ask_both(other, |ours, theirs| ours.exclusive(theirs, |tags, id| tags.store.holds(id))))
    }
}

impl TagCollection {
    #[inline]
    fn ask_both<R>(&self, other: &Self, question: impl for<'a, 'v> Fn(Tags<'a, 'v>, Tags<'a, 'v>) -> R) -> R {
        registry().read(|view| question(self.0.tags(view), other.0.tags(view)))
    }

    /// How many tags of `other` it contains. For a few, stopping early would cost more in mispredicted branches.
    #[inline]
    fn count_contained(&self, other: &Self) -> (usize, usize) {
        registry().read_whole(|| {
            other.tags().fold((0, 0), |(found, all), tag| (found + usize::from(self.contains(tag)), all + 1))
        })
    }
}

/// Questions about a family.
impl TagCollection {
    /// Whether it holds a descendant of `ancestor`, which itself does not count.
    #[doc(alias = "ContainsAnyDescendantOf")]
    #[inline]
    pub fn contains_any_descendant_of(&self, ancestor: Tag) -> bool {
        self.ask(|tags| tags.has_descendant(ancestor.0))
    }

    /// Whether it holds nothing but descendants of `ancestor`; true when empty, false if that is not registered.
    #[doc(alias = "ContainsOnlyDescendantOf")]
    #[inline]
    pub fn contains_only_descendants_of(&self, ancestor: Tag) -> bool {
        self.ask(|tags| tags.has_only_descendants(ancestor.0))
    }

    /// Whether it holds every descendant of `ancestor`; true for a leaf, false if that is not registered.
    #[doc(alias = "ContainsAllDescendantOf")]
    #[inline]
    pub fn contains_all_descendants_of(&self, ancestor: Tag) -> bool {
        self.ask(|tags| tags.has_all_descendants(ancestor.0))
    }

    /// How many of a tag and its descendants are held.
    #[inline]
    pub fn count_matching(&self, family: Tag) -> usize {
        self.ask(|tags| tags.count(family.0))
    }

    /// The sum of the values of a tag and its descendants, as the nearest `T`.
    ///
    /// Each is read in its own declared type, and tag-valued ones are left out.
    ///
    /// ```
    /// # use gptags::{collection, tag};
    /// let hero = collection! { "Effects.Debuff.Poison": 3, "Effects.Debuff.Slow": 2 };
    /// assert_eq!(hero.sum_matching::<u64>(tag!("Effects.Debuff")), 5);
    /// ```
    #[inline]
    pub fn sum_matching<T: TagValue>(&self, family: Tag) -> T {
        T::from_raw(self.ask(|tags| tags.sum(family.0)).to_raw(T::TYPE).unwrap_or(0))
    }

    /// The held tag of a family whose value is the largest number, with its raw bits. Of equals, the lowest id.
    #[inline]
    pub fn max_matching(&self, family: Tag) -> Option<(Tag, u64)> {
        self.ask(|tags| tags.highest(family.0)).map(|(id, raw, _)| (Tag(id), raw))
    }
}
