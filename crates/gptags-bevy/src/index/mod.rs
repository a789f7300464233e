//! From tags to the entities that have them.
//!
//! Each entity has a row in a [`CollectionIndex`]. That answers queries, and its copy of the entity's tags shows what a
//! change has altered. Lists beside it answer for one family in the time that it takes to read the answer.

mod families;

use crate::events::{FamilyGained, FamilyLost, News, TagChanged};
use bevy_ecs::entity::{EntityHashMap, EntitySetIterator};
use bevy_ecs::prelude::*;
use families::{Families, Moves};
use gptags::{CollectionIndex, Tag, TagChange, TagCollection, TagQuery};
use std::collections::VecDeque;
use std::fmt;

/// Finds entities by their [`Tags`](crate::Tags) without a scan of the world.
///
/// It answers as of the last [catch-up](crate::sync_tags), and leaves out disabled entities, as a `Query` does.
/// The order of an answer is arbitrary, but the same whenever the same changes were made in the same order.
#[derive(Resource)]
pub struct TagIndex {
    /// What the index and the observers last heard of each entity, disabled or not.
    collections: CollectionIndex,
    rows: EntityHashMap<usize>,
    /// The entity of each row, unless it is disabled or the row is free.
    enabled_entities: Vec<Option<Entity>>,
    free_rows: Vec<usize>,
    enabled: Families,
    /// Disabled entities are in no answer, but their observers still hear of families.
    disabled: Families,
    /// It is empty between updates, and is kept so that they allocate nothing.
    moves: Moves,
}

/// An entity as it is now.
#[derive(Clone, Copy)]
pub(crate) struct Now<'a> {
    pub(crate) entity: Entity,
    pub(crate) tags: &'a TagCollection,
    pub(crate) is_enabled: bool,
}

/// What the observers have heard of an entity that has been taken out of the lists.
struct Heard {
    tags: TagCollection,
    families: Vec<(usize, Tag)>,
    was_enabled: bool,
}

impl TagIndex {
    /// The entities that hold a tag or a descendant of it. It suits `Query::iter_many_unique_mut`.
    pub fn with(&self, family: Tag) -> impl EntitySetIterator<Item = Entity> + ExactSizeIterator + Clone {
        self.enabled.with(family)
    }

    /// The entities that hold the tag itself.
    pub fn with_exact(&self, tag: Tag) -> impl EntitySetIterator<Item = Entity> + ExactSizeIterator + Clone {
        self.enabled.with_exact(tag)
    }

    /// How many entities hold a tag or a descendant of it, in constant time.
    pub fn count(&self, family: Tag) -> usize {
        self.with(family).len()
    }

    /// The entities whose tags match, each once.
    ///
    /// It answers for 64 entities in one step, as [`CollectionIndex`] does. The first query that names a tag is slower,
    /// since it reads every entity.
    pub fn matching<'a>(&'a self, query: &'a TagQuery) -> impl Iterator<Item = Entity> + 'a {
        self.collections.matching(query).filter_map(|row| self.enabled_entities[row])
    }

    pub(crate) fn new() -> Self {
        Self {
            collections: CollectionIndex::new(),
            rows: EntityHashMap::default(),
            enabled_entities: Vec::new(),
            free_rows: Vec::new(),
            enabled: Families::default(),
            disabled: Families::default(),
            moves: Moves::default(),
        }
    }

    /// Every entity that it knows, disabled or not.
    pub(crate) fn known(&self) -> Vec<Entity> {
        self.by_row(self.rows.keys().copied())
    }

    /// The entities, disabled or not, that have one of some tags, or have it as a value.
    pub(crate) fn using(&self, tags: &[Tag]) -> Vec<Entity> {
        self.by_row(tags.iter().flat_map(|&tag| self.enabled.using(tag).chain(self.disabled.using(tag))))
    }

    /// Each of some known entities once, in the order of their rows.
    fn by_row(&self, entities: impl Iterator<Item = Entity>) -> Vec<Entity> {
        let mut entities = Vec::from_iter(entities);
        entities.sort_by_cached_key(|entity| self.rows[entity]);
        entities.dedup();
        entities
    }

    /// Records an entity as it is now, and adds the difference to `news`. Says whether there was any.
    pub(crate) fn update(&mut self, now: Now<'_>, news: &mut VecDeque<News>) -> bool {
        let (row, is_new) = self.row_of(now);
        if self.enabled_entities[row].is_some() != now.is_enabled {
            return self.update_afresh(&[now], news);
        }
        let news_before = news.len();
        let families = if now.is_enabled { &mut self.enabled } else { &mut self.disabled };
        for change in self.collections.set_and_diff(row, now.tags) {
            news.push_back(changed(now.entity, change));
            families.apply(now.entity, change, &mut self.moves);
        }
        self.tell_moves(now.entity, news);
        news.len() > news_before || is_new && now.is_enabled
    }

    /// As [`Self::update`], but also puts the entities in the families that the registry gives their tags now.
    pub(crate) fn update_afresh(&mut self, entities: &[Now<'_>], news: &mut VecDeque<News>) -> bool {
        let (news_before, mut differs) = (news.len(), false);
        let heard = Vec::from_iter(entities.iter().map(|now| self.take_out(now.entity)));
        for (&now, heard) in entities.iter().zip(heard) {
            let (row, _) = self.row_of(now);
            self.enabled_entities[row] = now.is_enabled.then_some(now.entity);
            let families = if now.is_enabled { &mut self.enabled } else { &mut self.disabled };
            for change in self.collections.set_and_diff(row, now.tags) {
                families.apply(now.entity, change, &mut self.moves);
            }
            news.extend(now.tags.changes_since(&heard.tags).map(|change| changed(now.entity, change)));
            self.moves.lost = heard.families;
            self.tell_moves(now.entity, news);
            differs |= heard.was_enabled != now.is_enabled;
        }
        differs || news.len() > news_before
    }

    /// Drops an entity, and adds to `news` that it has lost all its tags. Says whether it was known.
    pub(crate) fn remove(&mut self, entity: Entity, news: &mut VecDeque<News>) -> bool {
        let Some(&row) = self.rows.get(&entity) else { return false };
        let is_enabled = self.enabled_entities[row].is_some();
        self.update(Now { entity, tags: &TagCollection::new(), is_enabled }, news);
        self.rows.remove(&entity);
        self.collections.remove(row);
        self.enabled_entities[row] = None;
        self.free_rows.push(row);
        true
    }

    /// An entity's row, and whether it has only now been given one.
    fn row_of(&mut self, now: Now<'_>) -> (usize, bool) {
        if let Some(&row) = self.rows.get(&now.entity) {
            return (row, false);
        }
        let row = self.free_rows.pop().unwrap_or_else(|| {
            self.enabled_entities.push(None);
            self.enabled_entities.len() - 1
        });
        self.enabled_entities[row] = now.is_enabled.then_some(now.entity);
        self.rows.insert(now.entity, row);
        (row, true)
    }

    /// Empties an entity's row, and takes it out of the lists.
    fn take_out(&mut self, entity: Entity) -> Heard {
        let mut heard = Heard { tags: TagCollection::new(), families: Vec::new(), was_enabled: false };
        let Some(&row) = self.rows.get(&entity) else { return heard };
        heard.was_enabled = self.enabled_entities[row].is_some();
        let families = if heard.was_enabled { &mut self.enabled } else { &mut self.disabled };
        let changes = self.collections.set_and_diff(row, &TagCollection::new());
        let applied = changes.inspect(|&change| families.apply(entity, change, &mut self.moves));
        heard.tags = applied.map(|change| (change.tag, change.old)).collect();
        heard.families = std::mem::take(&mut self.moves.lost);
        heard
    }

    /// A family is lost after its children, and gained before them.
    fn tell_moves(&mut self, entity: Entity, news: &mut VecDeque<News>) {
        self.moves.settle();
        let Moves { lost, gained } = &mut self.moves;
        news.extend(lost.drain(..).rev().map(|(_, family)| News::Lost(FamilyLost { entity, family })));
        news.extend(gained.drain(..).map(|(_, family)| News::Gained(FamilyGained { entity, family })));
    }
}

fn changed(entity: Entity, TagChange { tag, old, new }: TagChange) -> News {
    News::Changed(TagChanged { entity, tag, old, new })
}

impl fmt::Debug for TagIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TagIndex({} entities, {} families)", self.rows.len(), self.enabled.len())
    }
}
