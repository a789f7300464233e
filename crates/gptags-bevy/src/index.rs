//! From tags to the entities that have them.

use crate::events::{FamilyGained, FamilyLost, News, TagChanged};
use bevy_ecs::entity::{EntityIndexMap, EntityIndexSet, EntitySetIterator};
use bevy_ecs::prelude::*;
use bevy_platform::collections::HashMap;
use gptags::{Tag, TagChange, TagCollection, TagQuery};
use std::fmt;

/// Finds entities by their [`Tags`](crate::Tags) without a scan of the world.
///
/// It answers as of the last [catch-up](crate::sync_tags), and leaves out disabled entities, as a `Query` does.
/// The order of an answer is arbitrary, but the same whenever the same changes were made in the same order.
#[derive(Resource)]
pub struct TagIndex {
    records: EntityIndexMap<Record>,
    exact: Lists,
    families: Lists,
}

/// What the index and the observers last heard of an entity.
#[derive(Default)]
struct Record {
    tags: TagCollection,
    /// The tags and their ancestors, sorted. They are kept since the registry forgets the parents of a tag that goes.
    families: Vec<Tag>,
    /// It is in the lists: it is not disabled.
    listed: bool,
}

/// Whether the registry may have changed since an entity's families were worked out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Hierarchy {
    Same,
    Changed,
}

#[derive(Default)]
struct Lists {
    by_tag: HashMap<Tag, EntityIndexSet>,
    nobody: EntityIndexSet,
}

impl Lists {
    fn get(&self, tag: Tag) -> &EntityIndexSet {
        self.by_tag.get(&tag).unwrap_or(&self.nobody)
    }

    fn set(&mut self, tag: Tag, entity: Entity, present: bool) {
        if present {
            self.by_tag.entry(tag).or_default().insert(entity);
        } else if let Some(list) = self.by_tag.get_mut(&tag) {
            list.swap_remove(&entity);
            if list.is_empty() {
                self.by_tag.remove(&tag);
            }
        }
    }
}

impl TagIndex {
    /// The entities that hold a tag or a descendant of it. It suits `Query::iter_many_unique_mut`.
    pub fn with(&self, family: Tag) -> impl EntitySetIterator<Item = Entity> + ExactSizeIterator + Clone {
        self.families.get(family).iter().copied()
    }

    /// The entities that hold the tag itself.
    pub fn with_exact(&self, tag: Tag) -> impl EntitySetIterator<Item = Entity> + ExactSizeIterator + Clone {
        self.exact.get(tag).iter().copied()
    }

    /// How many entities hold a tag or a descendant of it, in constant time.
    pub fn count(&self, family: Tag) -> usize {
        self.families.get(family).len()
    }

    /// The entities whose tags match, each once.
    ///
    /// It tests only the holders of the rarest families that the query needs. A query that an empty collection
    /// matches, such as `not Effects.Debuff`, needs none, so it tests every entity that has the component.
    pub fn matching(&self, query: &TagQuery) -> impl Iterator<Item = Entity> {
        let families = query.candidate_families(|family| self.count(family));
        let everyone = families.is_none().then(|| self.records.iter().filter(|(_, record)| record.listed));
        let families = families.unwrap_or_default();
        let holders = families.clone().into_iter().enumerate();
        let holders = holders.flat_map(|(nth, family)| self.with(family).map(move |entity| (nth, entity)));
        let holders = holders.filter_map(move |(nth, entity)| {
            let (entity, record) = self.records.get_key_value(&entity)?;
            let met_before = families[..nth].iter().any(|&earlier| record.has(earlier));
            (!met_before).then_some((entity, record))
        });
        let candidates = everyone.into_iter().flatten().chain(holders);
        candidates.filter(|(_, record)| query.matches(&record.tags)).map(|(&entity, _)| entity)
    }

    pub(crate) fn new() -> Self {
        Self { records: EntityIndexMap::default(), exact: Lists::default(), families: Lists::default() }
    }

    /// Every entity that it knows, disabled or not.
    pub(crate) fn known(&self) -> Vec<Entity> {
        self.records.keys().copied().collect()
    }

    /// Records an entity as it is now, and adds the difference to `news`. Says whether there was any.
    pub(crate) fn update(
        &mut self,
        entity: Entity,
        tags: TagCollection,
        enabled: bool,
        hierarchy: Hierarchy,
        news: &mut Vec<News>,
    ) -> bool {
        let Self { records, exact, families } = self;
        let record = records.entry(entity).or_default();
        let (news_before, was_listed) = (news.len(), record.listed);
        if was_listed && !enabled {
            record.list(entity, false, exact, families);
        }

        let (mut came, mut left) = (Vec::new(), Vec::new());
        for TagChange { tag, old, new } in tags.changes_since(&record.tags) {
            news.push(News::Changed(TagChanged { entity, tag, old, new }));
            came.extend((old == 0).then_some(tag));
            left.extend((new == 0).then_some(tag));
        }
        record.tags = tags;
        let (lost, gained) = match hierarchy {
            Hierarchy::Same => record.families_after(&came, &left),
            Hierarchy::Changed => record.families_afresh(),
        };
        record.families.retain(|family| lost.binary_search(family).is_err());
        record.families.extend(&gained);
        record.families.sort_unstable();

        if record.listed {
            left.iter().for_each(|&tag| exact.set(tag, entity, false));
            came.iter().for_each(|&tag| exact.set(tag, entity, true));
            lost.iter().for_each(|&family| families.set(family, entity, false));
            gained.iter().for_each(|&family| families.set(family, entity, true));
        }
        news.extend(parents_first(lost).rev().map(|family| News::Lost(FamilyLost { entity, family })));
        news.extend(parents_first(gained).map(|family| News::Gained(FamilyGained { entity, family })));

        if enabled && !was_listed {
            record.list(entity, true, exact, families);
        }
        news.len() > news_before || enabled != was_listed
    }

    /// Drops an entity, and says whether it was known.
    pub(crate) fn forget(&mut self, entity: Entity) -> bool {
        let Some(mut record) = self.records.swap_remove(&entity) else { return false };
        if record.listed {
            record.list(entity, false, &mut self.exact, &mut self.families);
        }
        true
    }
}

impl Record {
    fn has(&self, family: Tag) -> bool {
        self.families.binary_search(&family).is_ok()
    }

    /// The families lost and gained, each sorted. It looks only above the tags that came and left.
    fn families_after(&self, came: &[Tag], left: &[Tag]) -> (Vec<Tag>, Vec<Tag>) {
        let (mut lost, mut gained) = (families_of(left.iter().copied()), families_of(came.iter().copied()));
        lost.retain(|&family| self.has(family) && !self.tags.contains(family));
        gained.retain(|&family| !self.has(family));
        (lost, gained)
    }

    /// The families lost and gained, each sorted, going by every tag held.
    fn families_afresh(&self) -> (Vec<Tag>, Vec<Tag>) {
        let now = families_of(self.tags.tags());
        let lost = self.families.iter().copied().filter(|family| now.binary_search(family).is_err()).collect();
        (lost, now.into_iter().filter(|&family| !self.has(family)).collect())
    }

    fn list(&mut self, entity: Entity, listed: bool, exact: &mut Lists, families: &mut Lists) {
        self.tags.tags().for_each(|tag| exact.set(tag, entity, listed));
        self.families.iter().for_each(|&family| families.set(family, entity, listed));
        self.listed = listed;
    }
}

/// The tags and their ancestors, sorted.
fn families_of(tags: impl Iterator<Item = Tag>) -> Vec<Tag> {
    let mut families: Vec<Tag> = tags.flat_map(|tag| tag.ancestors().chain([tag])).collect();
    families.sort_unstable();
    families.dedup();
    families
}

fn parents_first(mut families: Vec<Tag>) -> impl DoubleEndedIterator<Item = Tag> {
    families.sort_by_cached_key(|family| family.ancestors().count());
    families.into_iter()
}

impl fmt::Debug for TagIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TagIndex({} entities, {} families)", self.records.len(), self.families.by_tag.len())
    }
}
