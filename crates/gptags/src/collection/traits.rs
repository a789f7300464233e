//! The standard traits of a collection.

use crate::baked::registry;
use crate::holder::mix;
use crate::{Tag, TagCollection};
use gptags_core::{number, store};
use std::fmt;
use std::hash::{Hash, Hasher};

/// The tags of a collection with the raw bits of their values, by ascending id.
#[derive(Clone)]
pub struct Iter<'a>(pub(super) store::Iter<'a>);

impl Iterator for Iter<'_> {
    type Item = (Tag, u64);

    #[inline]
    fn next(&mut self) -> Option<(Tag, u64)> {
        self.0.next().map(|(id, raw)| (Tag(id), raw))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Iter<'_> {}

impl std::iter::FusedIterator for Iter<'_> {}

impl fmt::Debug for Iter<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

impl<'a> IntoIterator for &'a TagCollection {
    type Item = (Tag, u64);
    type IntoIter = Iter<'a>;

    #[inline]
    fn into_iter(self) -> Iter<'a> {
        self.iter()
    }
}

impl Clone for TagCollection {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    /// The same as [`TagCollection::assign`].
    #[inline]
    fn clone_from(&mut self, other: &Self) {
        self.assign(other);
    }
}

impl PartialEq for TagCollection {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        registry().read_whole(|| self.store() == other.store())
    }
}

impl Eq for TagCollection {}

impl TagCollection {
    /// A hash of its tags and values that is the same on every platform, to find a desync. `Hash` writes it.
    pub fn checksum(&self) -> u64 {
        let pairs = self.iter();
        pairs.clone().fold(mix(0, pairs.len() as u64), |hash, (tag, raw)| mix(mix(hash, tag.id()), raw))
    }
}

impl Hash for TagCollection {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(&self.checksum().to_le_bytes());
    }
}

/// The names, sorted, with each value in its declared type.
impl fmt::Debug for TagCollection {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.clone().0.tags(registry().pin().view()).fmt(f)
    }
}

impl AsRef<Self> for TagCollection {
    #[inline]
    fn as_ref(&self) -> &Self {
        self
    }
}

/// [`add`](TagCollection::add)s each tag.
impl Extend<Tag> for TagCollection {
    fn extend<I: IntoIterator<Item = Tag>>(&mut self, tags: I) {
        self.0.update_all(registry(), &mut tags.into_iter().map(|tag| (tag.0, 0)), &|ty, _, _| number::one(ty));
    }
}

/// Sets raw values. The last pair for a tag wins.
impl Extend<(Tag, u64)> for TagCollection {
    fn extend<I: IntoIterator<Item = (Tag, u64)>>(&mut self, pairs: I) {
        self.0.update_all(registry(), &mut pairs.into_iter().map(|(tag, raw)| (tag.0, raw)), &|_, _, raw| raw);
    }
}

impl FromIterator<Tag> for TagCollection {
    fn from_iter<I: IntoIterator<Item = Tag>>(tags: I) -> Self {
        let mut collection = Self::new();
        collection.extend(tags);
        collection
    }
}

impl FromIterator<(Tag, u64)> for TagCollection {
    fn from_iter<I: IntoIterator<Item = (Tag, u64)>>(pairs: I) -> Self {
        let mut collection = Self::new();
        collection.extend(pairs);
        collection
    }
}

impl<const N: usize> From<[Tag; N]> for TagCollection {
    fn from(tags: [Tag; N]) -> Self {
        Self::from_iter(tags)
    }
}

impl<const N: usize> From<[(Tag, u64); N]> for TagCollection {
    fn from(pairs: [(Tag, u64); N]) -> Self {
        Self::from_iter(pairs)
    }
}
