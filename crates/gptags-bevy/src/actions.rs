//! An action among several entities, as one command.

use crate::events::{self, News};
use crate::{TagCommands, Tags};
use bevy_ecs::prelude::*;
use gptags::{ActionPlan, Refusal, Scope, Scopes, TagAction, TagCollection};
use std::borrow::Cow;
use std::collections::HashMap;

/// The action of an [`apply_tag_action`](TagCommands::apply_tag_action) has happened, or was refused.
///
/// It comes after the events of the action's changes, and its target is the entity that the command was for.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct TagActionDone {
    /// The entity whose tags are the action's own.
    pub entity: Entity,
    /// The action.
    pub action: TagAction,
    /// The entity of each scope, as the command was given them.
    pub scopes: Vec<(Scope, Entity)>,
    /// What changed, or why nothing did.
    pub outcome: Result<ActionPlan, Refusal>,
}

pub(crate) fn apply(world: &mut World, entity: Entity, action: TagAction, scopes: Vec<(Scope, Entity)>) {
    // If a scope is given twice the last counts, and an entity that is gone leaves its scope unsupplied.
    let mut entities = Vec::from_iter(scopes.iter().copied().chain([(Scope::OWN, entity)]).rev());
    entities.sort_by_key(|(scope, _)| *scope);
    entities.dedup_by_key(|(scope, _)| *scope);
    entities.retain(|(_, entity)| world.get_entity(*entity).is_ok());

    events::tell_afterwards(world, |world| {
        #[cfg(feature = "effects")]
        for (_, entity) in &entities {
            crate::entity_effects::edit_base(world, *entity, &[]);
        }
        let outcome = plan(world, &action, &entities);
        if let Ok(plan) = &outcome {
            // Inserting a component runs the game's own observers, so it comes after the other changes.
            entities.sort_by_key(|(_, entity)| world.get::<Tags>(*entity).is_none());
            for (scope, entity) in entities {
                let changes = Vec::from_iter(plan.changes_in(scope).map(|change| (change.tag, change.new)));
                #[cfg(feature = "effects")]
                if crate::entity_effects::edit_base(world, entity, &changes) {
                    continue;
                }
                if let (false, Ok(mut entity)) = (changes.is_empty(), world.get_entity_mut(entity)) {
                    entity.edit_tags(|tags| tags.extend(changes));
                }
            }
        }
        News::Action(Box::new(TagActionDone { entity, action, scopes, outcome }))
    });
}

fn plan(world: &World, action: &TagAction, entities: &[(Scope, Entity)]) -> Result<ActionPlan, Refusal> {
    // One collection for each entity, since a plan tells by their addresses which scopes are the same.
    let mut read = HashMap::new();
    for &(_, entity) in entities {
        let scopes = Vec::from_iter(entities.iter().filter(|(_, other)| *other == entity).map(|(scope, _)| *scope));
        read.entry(entity).or_insert_with(|| tags_for(world, entity, action, &scopes));
    }
    let nobody = TagCollection::new();
    action.plan(&entities.iter().fold(Scopes::new(&nobody), |all, (scope, entity)| all.with(*scope, &read[entity])))
}

/// What the action reads of an entity that stands for these scopes.
#[cfg_attr(not(feature = "effects"), expect(unused_variables))]
fn tags_for<'a>(world: &'a World, entity: Entity, action: &TagAction, scopes: &[Scope]) -> Cow<'a, TagCollection> {
    #[cfg(feature = "effects")]
    if let Some(effects) = world.get::<crate::Effects>(entity) {
        return effects.tags_for(action, scopes);
    }
    world.get::<Tags>(entity).map(|tags| Cow::Borrowed(&tags.0)).unwrap_or_default()
}
