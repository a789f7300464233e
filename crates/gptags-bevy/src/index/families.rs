//! Lists of entities by the tags and the families that they hold.
//!
//! An entity is in a family's list while it has a *reason* to be: it holds the tag at the top, or is in the list of a
//! child. So a change goes up the hierarchy only until it meets a family that the entity has another reason for.
//!
//! ```text
//! a hero who holds Effects.Debuff.Poison and Effects.Debuff.Slow      Slow leaves
//! Effects                  1 reason                                   1            not looked at
//! Effects.Debuff           2                                          1
//! Effects.Debuff.Poison    1                                          1            not looked at
//! Effects.Debuff.Slow      1                                          0            lost
//! ```
//!
//! A family remembers what the registry said of it when it got its first holder, so an entity leaves the same lists that
//! it entered. After a change of the registry, all holders of a changed tag must leave before any of them enters again.

use bevy_ecs::entity::{EntityIndexMap, EntityIndexSet, EntitySetIterator};
use bevy_ecs::prelude::*;
use bevy_platform::collections::HashMap;
use gptags::{Tag, TagChange, ValueType};

/// The lists. It keeps none that is empty.
#[derive(Default)]
pub(super) struct Families {
    by_tag: HashMap<Tag, Family>,
    /// For each tag, who has it as the value of a tag-valued tag. A rename must find them too.
    by_value: HashMap<Tag, Holders>,
    nobody: Family,
}

#[derive(Default)]
struct Family {
    parent: Option<Tag>,
    depth: usize,
    holders: Holders,
    /// Those that hold the tag itself.
    exact: EntityIndexSet,
    /// The tag's values were tags when `exact` got its first entity.
    is_tag_valued: bool,
}

/// Entities, each with its count of reasons.
#[derive(Default)]
struct Holders(EntityIndexMap<u32>);

/// The families that one entity has gained and lost, each after its depth.
#[derive(Default)]
pub(super) struct Moves {
    pub(super) gained: Vec<(usize, Tag)>,
    pub(super) lost: Vec<(usize, Tag)>,
}

impl Holders {
    /// Says whether it is the entity's first.
    fn add_reason(&mut self, entity: Entity) -> bool {
        let reasons = self.0.entry(entity).or_default();
        *reasons += 1;
        *reasons == 1
    }

    /// Says whether it was the entity's last.
    fn remove_reason(&mut self, entity: Entity) -> bool {
        let (at, _, reasons) = self.0.get_full_mut(&entity).expect("an entity leaves only lists that it entered");
        *reasons -= 1;
        *reasons == 0 && self.0.swap_remove_index(at).is_some()
    }
}

impl Family {
    fn new(top: Tag) -> Self {
        Self { parent: top.parent(), depth: top.ancestors().count(), ..Self::default() }
    }
}

impl Families {
    fn get(&self, tag: Tag) -> &Family {
        self.by_tag.get(&tag).unwrap_or(&self.nobody)
    }

    pub(super) fn len(&self) -> usize {
        self.by_tag.len()
    }

    pub(super) fn with(&self, family: Tag) -> impl EntitySetIterator<Item = Entity> + ExactSizeIterator + Clone {
        self.get(family).holders.0.keys().copied()
    }

    pub(super) fn with_exact(&self, tag: Tag) -> impl EntitySetIterator<Item = Entity> + ExactSizeIterator + Clone {
        self.get(tag).exact.iter().copied()
    }

    /// The entities that have a tag itself, or have it as a value.
    pub(super) fn using(&self, tag: Tag) -> impl Iterator<Item = Entity> {
        let as_value = self.by_value.get(&tag).into_iter().flat_map(|holders| holders.0.keys());
        self.with_exact(tag).chain(as_value.copied())
    }

    /// Follows a change of one of an entity's tags.
    pub(super) fn apply(&mut self, entity: Entity, TagChange { tag, old, new }: TagChange, moves: &mut Moves) {
        let family = self.by_tag.entry(tag).or_insert_with(|| Family::new(tag));
        if family.exact.is_empty() {
            family.is_tag_valued = tag.value_type() == ValueType::Tag;
        }
        let is_tag_valued = family.is_tag_valued;
        if old == 0 {
            family.exact.insert(entity);
            self.enter(entity, tag, &mut moves.gained);
        } else if new == 0 {
            family.exact.swap_remove(&entity);
            self.leave(entity, tag, &mut moves.lost);
        }
        if is_tag_valued {
            self.change_value(entity, Tag::from_id(old), Tag::from_id(new));
        }
    }

    fn enter(&mut self, entity: Entity, tag: Tag, gained: &mut Vec<(usize, Tag)>) {
        let mut next = Some(tag);
        while let Some(top) = next.take() {
            let family = self.by_tag.entry(top).or_insert_with(|| Family::new(top));
            if family.holders.add_reason(entity) {
                gained.push((family.depth, top));
                next = family.parent;
            }
        }
    }

    fn leave(&mut self, entity: Entity, tag: Tag, lost: &mut Vec<(usize, Tag)>) {
        let mut next = Some(tag);
        while let Some(top) = next.take() {
            let family = self.by_tag.get_mut(&top).expect("a family is kept while it has holders");
            if family.holders.remove_reason(entity) {
                lost.push((family.depth, top));
                next = family.parent;
                if family.holders.0.is_empty() {
                    self.by_tag.remove(&top);
                }
            }
        }
    }

    fn change_value(&mut self, entity: Entity, old: Tag, new: Tag) {
        if let Some(holders) = self.by_value.get_mut(&old)
            && holders.remove_reason(entity)
            && holders.0.is_empty()
        {
            self.by_value.remove(&old);
        }
        if new != Tag::NONE {
            self.by_value.entry(new).or_default().add_reason(entity);
        }
    }
}

impl Moves {
    /// Drops each family that was lost and then gained again, and sorts the others with parents first.
    pub(super) fn settle(&mut self) {
        if !self.lost.is_empty() && !self.gained.is_empty() {
            let mut all = Vec::from_iter(self.lost.iter().chain(&self.gained).map(|&(_, family)| family));
            all.sort_unstable();
            let is_there_once = |&(_, family): &(usize, Tag)| {
                all.get(all.partition_point(|&other| other < family) + 1) != Some(&family)
            };
            self.lost.retain(is_there_once);
            self.gained.retain(is_there_once);
        }
        self.lost.sort_unstable();
        self.gained.sort_unstable();
    }
}
