//! The component, which is all of an entity's state.

use crate::sync;
use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use gptags::holder::Contents;
use gptags::{Holder, Tag, TagCollection};
use gptags_effects::EffectSet;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

/// An entity's tags and the effects on them.
///
/// It reads as the [`TagCollection`] of its current values, and changes through [`TagsMut`] or [`TagCommands`]. It lacks
/// `DerefMut`, since Bevy would count each use of that as a change. Serde and scenes write it [by name](gptags::by_name).
///
/// [`TagsMut`]: crate::TagsMut
/// [`TagCommands`]: crate::TagCommands
#[derive(Component, Reflect)]
#[cfg_attr(not(bevy_0_19), component(summary_tick))]
#[component(map_entities)]
#[component(on_insert = sync::on_insert, on_remove = sync::on_remove)]
#[reflect(opaque, Component, Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize, no_auto_register)]
#[type_path = "gptags_bevy"]
pub struct Tags {
    pub(crate) view: TagsView<[(); 0]>,
    pub(crate) untold: Untold,
    /// Where the index last had the entity, which saves a lookup if it still does.
    pub(crate) row: u32,
}

/// What [`Tags`] dereferences to, and which dereferences to a [`TagCollection`]. Rules see an entity's effects through it.
// Whatever is sized and dereferences to a collection is a `Holder` of that collection alone. The empty tail unsizes this.
pub struct TagsView<Tail: ?Sized = [()]> {
    pub(crate) set: EffectSet,
    _tail: Tail,
}

/// What has happened to the component since observers last heard of it.
pub(crate) enum Untold {
    Nothing,
    Play,
    /// It was made, cloned or loaded.
    Arrival,
    /// It arrived with these tags, and was then lent for this many changes.
    PlayAfter {
        arrived: Box<TagCollection>,
        loans: u32,
    },
}

impl Tags {
    /// No tags.
    pub fn new() -> Self {
        TagCollection::new().into()
    }

    /// Its effects, its base values, and why a value is what it is. [`effects_mut`](crate::TagsMut::effects_mut) changes them.
    #[inline]
    pub fn effects(&self) -> &EffectSet {
        &self.view.set
    }

    /// For an entity that a command is about to give its first tag.
    pub(crate) fn first_of(entity: Entity) -> Self {
        let mut tags = Self::new();
        tags.view.set.set_id(entity.to_bits());
        tags
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.is_empty() && self.view.set.is_plain() && !self.view.set.has_news()
    }
}

impl Deref for Tags {
    type Target = TagsView;

    #[inline]
    fn deref(&self) -> &TagsView {
        &self.view
    }
}

impl Deref for TagsView {
    type Target = TagCollection;

    #[inline]
    fn deref(&self) -> &TagCollection {
        self.set.tags()
    }
}

impl Holder for TagsView {
    #[inline]
    fn contents(&self) -> Contents<'_> {
        self.set.contents()
    }
}

impl PartialEq<TagCollection> for TagsView {
    fn eq(&self, other: &TagCollection) -> bool {
        **self == *other
    }
}

impl fmt::Debug for TagsView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.set.is_plain() { (**self).fmt(f) } else { self.set.fmt(f) }
    }
}

impl fmt::Debug for Tags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tags").field(&&**self).finish()
    }
}

impl AsRef<TagCollection> for Tags {
    #[inline]
    fn as_ref(&self) -> &TagCollection {
        self
    }
}

impl Default for Tags {
    fn default() -> Self {
        Self::new()
    }
}

impl Clone for Tags {
    fn clone(&self) -> Self {
        self.view.set.clone().into()
    }

    /// A rollback: subscribers and the debugger stay with the entity.
    fn clone_from(&mut self, other: &Self) {
        // Observers hear of it as an arrival.
        self.view.set.keep_news(false);
        self.view.set.assign(&other.view.set);
        self.untold = Untold::Arrival;
    }
}

impl PartialEq for Tags {
    fn eq(&self, other: &Self) -> bool {
        self.view.set == other.view.set
    }
}

impl Eq for Tags {}

impl Hash for Tags {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.view.set.hash(hasher);
    }
}

/// Maps the sources of its effects.
impl MapEntities for Tags {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.view.set.map_sources(|source| entity_of(source).map_or(source, |it| mapper.get_mapped(it).to_bits()));
    }
}

/// A game may give sources small numbers of its own. Those would be entities with indices that no world reaches.
pub(crate) fn entity_of(source: u64) -> Option<Entity> {
    Entity::try_from_bits(source).filter(|entity| i32::try_from(entity.index_u32()).is_ok())
}

impl From<EffectSet> for Tags {
    fn from(set: EffectSet) -> Self {
        Self { view: TagsView { set, _tail: [] }, untold: Untold::Arrival, row: 0 }
    }
}

impl From<TagCollection> for Tags {
    fn from(collection: TagCollection) -> Self {
        EffectSet::new(collection).into()
    }
}

/// The current values.
impl From<Tags> for TagCollection {
    fn from(tags: Tags) -> Self {
        tags.effects().tags().clone()
    }
}

/// From tags, or from pairs of a tag and its raw value.
impl<T> FromIterator<T> for Tags
where
    TagCollection: FromIterator<T>,
{
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        TagCollection::from_iter(items).into()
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
        self.iter()
    }
}
