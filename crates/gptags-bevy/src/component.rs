//! The component, and changing it through a query.

use crate::sync;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use gptags::{Arithmetic, Key, Operand, Refusal, Tag, TagAction, TagCollection, TagOperation, TagValue};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::ops::Deref;

/// An entity's tags. It reads as a [`TagCollection`], and changes through [`TagsMut`] or [`TagCommands`].
///
/// It lacks `DerefMut` on purpose, since Bevy would count each use of that as a change.
/// Serde and scenes write it [by name](gptags::by_name).
///
/// [`TagCommands`]: crate::TagCommands
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[component(summary_tick, on_insert = sync::on_insert, on_remove = sync::on_remove, on_despawn = sync::on_despawn)]
#[reflect(opaque, Component, Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize, no_auto_register)]
#[type_path = "gptags_bevy"]
pub struct Tags(pub(crate) TagCollection);

impl Tags {
    /// No tags.
    pub const fn new() -> Self {
        Self(TagCollection::new())
    }
}

impl Deref for Tags {
    type Target = TagCollection;

    #[inline]
    fn deref(&self) -> &TagCollection {
        &self.0
    }
}

impl AsRef<TagCollection> for Tags {
    #[inline]
    fn as_ref(&self) -> &TagCollection {
        &self.0
    }
}

impl From<TagCollection> for Tags {
    fn from(collection: TagCollection) -> Self {
        Self(collection)
    }
}

impl From<Tags> for TagCollection {
    fn from(tags: Tags) -> Self {
        tags.0
    }
}

/// From tags, or from pairs of a tag and its raw value.
impl<T> FromIterator<T> for Tags
where
    TagCollection: FromIterator<T>,
{
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}

/// From tags, or from pairs of a tag and its raw value.
impl<T, const N: usize> From<[T; N]> for Tags
where
    TagCollection: FromIterator<T>,
{
    fn from(items: [T; N]) -> Self {
        Self::from_iter(items)
    }
}

impl<'a> IntoIterator for &'a Tags {
    type Item = (Tag, u64);
    type IntoIter = gptags::Iter<'a>;

    fn into_iter(self) -> gptags::Iter<'a> {
        self.0.iter()
    }
}

impl Serialize for Tags {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        gptags::by_name::serialize(&self.0, serializer)
    }
}

impl<'de> Deserialize<'de> for Tags {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        gptags::by_name::deserialize(deserializer).map(Self)
    }
}

mod sealed {
    pub trait Sealed {
        /// Runs a change that can touch only `tag`, which spares a copy of the collection.
        fn edit_one(&mut self, tag: gptags::Tag, change: impl FnOnce(&mut gptags::TagCollection));
    }
}

/// The changes of a [`TagCollection`], for what a `Query<&mut Tags>` yields.
///
/// Each marks the component as changed only if a value differs afterwards. The index and the events follow at the
/// next [`sync_tags`](crate::sync_tags).
pub trait TagsMut: sealed::Sealed {
    /// Lends the collection for any change. It copies the collection first, to compare.
    fn edit<R>(&mut self, change: impl FnOnce(&mut TagCollection) -> R) -> R;

    /// See [`TagCollection::add`].
    fn add(&mut self, tag: Tag) {
        self.edit_one(tag, |tags| tags.add(tag));
    }

    /// See [`TagCollection::remove`].
    fn remove(&mut self, tag: Tag) {
        self.edit_one(tag, |tags| tags.remove(tag));
    }

    /// See [`TagCollection::set_raw`].
    fn set_raw(&mut self, tag: Tag, raw: u64) {
        self.edit_one(tag, |tags| tags.set_raw(tag, raw));
    }

    /// See [`TagCollection::apply`].
    fn apply(&mut self, tag: Tag, arithmetic: Arithmetic, operand: u64) {
        self.edit_one(tag, |tags| tags.apply(tag, arithmetic, operand));
    }

    /// See [`TagCollection::apply_with`].
    fn apply_with(&mut self, tag: Tag, arithmetic: Arithmetic, operand: impl Into<Operand>) {
        self.edit_one(tag, |tags| tags.apply_with(tag, arithmetic, operand));
    }

    /// See [`TagCollection::set`].
    fn set<T: TagValue>(&mut self, key: Key<T>, value: T) {
        self.edit_one(key.tag(), |tags| tags.set(key, value));
    }

    /// See [`TagCollection::update`].
    fn update<T: TagValue>(&mut self, key: Key<T>, arithmetic: Arithmetic, operand: T) {
        self.edit_one(key.tag(), |tags| tags.update(key, arithmetic, operand));
    }

    /// See [`TagOperation::apply`].
    fn apply_operation(&mut self, operation: &TagOperation) -> bool {
        let mut applied = false;
        self.edit_one(operation.tag, |tags| applied = operation.apply(tags));
        applied
    }

    /// See [`TagAction::apply`]. For an action with scopes, use [`TagCommands`](crate::TagCommands).
    fn apply_action(&mut self, action: &TagAction) -> Result<(), Refusal> {
        self.edit(|tags| action.apply(tags))
    }

    /// See [`TagCollection::remove_matching`].
    fn remove_matching(&mut self, family: Tag) {
        self.edit(|tags| tags.remove_matching(family));
    }

    /// See [`TagCollection::remove_all`].
    fn remove_all(&mut self, other: &TagCollection) {
        self.edit(|tags| tags.remove_all(other));
    }

    /// See [`TagCollection::retain`].
    fn retain(&mut self, keep: impl FnMut(Tag, u64) -> bool) {
        self.edit(|tags| tags.retain(keep));
    }

    /// See [`TagCollection::clear`].
    fn clear(&mut self) {
        self.edit(TagCollection::clear);
    }

    /// See [`TagCollection::merge`].
    fn merge(&mut self, other: &TagCollection, arithmetic: Arithmetic) {
        self.edit(|tags| tags.merge(other, arithmetic));
    }

    /// See [`TagCollection::assign`].
    fn assign(&mut self, other: &TagCollection) {
        self.edit(|tags| tags.assign(other));
    }
}

impl sealed::Sealed for Mut<'_, Tags> {
    #[track_caller]
    fn edit_one(&mut self, tag: Tag, change: impl FnOnce(&mut TagCollection)) {
        let before = self.value(tag);
        change(&mut self.bypass_change_detection().0);
        if self.value(tag) != before {
            self.set_changed();
        }
    }
}

impl TagsMut for Mut<'_, Tags> {
    #[track_caller]
    fn edit<R>(&mut self, change: impl FnOnce(&mut TagCollection) -> R) -> R {
        let before = self.0.clone();
        let result = change(&mut self.bypass_change_detection().0);
        if self.0 != before {
            self.set_changed();
        }
        result
    }
}
