//! An action among several entities, as one command.

use crate::events::{self, News};
use crate::{TagCommands, Tags};
use bevy_ecs::prelude::*;
use gptags::{ActionPlan, Refusal, Scope, Scopes, TagAction, TagCollection};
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

    let outcome = plan(world, &action, &entities);
    events::tell_afterwards(world, |world| {
        if let Ok(plan) = &outcome {
            // Inserting a component runs the game's own observers, so it comes after the other changes.
            entities.sort_by_key(|(_, entity)| world.get::<Tags>(*entity).is_none());
            for (scope, entity) in entities {
                let changes = Vec::from_iter(plan.changes_in(scope).map(|change| (change.tag, change.new)));
                if let (false, Ok(mut entity)) = (changes.is_empty(), world.get_entity_mut(entity)) {
                    entity.edit_tags(|tags| tags.extend(changes));
                }
            }
        }
        News::Action(Box::new(TagActionDone { entity, action, scopes, outcome }))
    });
}

fn plan(world: &World, action: &TagAction, entities: &[(Scope, Entity)]) -> Result<ActionPlan, Refusal> {
    // Each entity without `Tags` needs an empty collection of its own, or the plan would take two of them for one.
    let lacking = entities.iter().filter(|(_, entity)| world.get::<Tags>(*entity).is_none());
    let empty: HashMap<Entity, TagCollection> = lacking.map(|(_, entity)| (*entity, TagCollection::new())).collect();
    let nobody = TagCollection::new();
    let scopes = entities.iter().fold(Scopes::new(&nobody), |scopes, (scope, entity)| {
        scopes.with(*scope, world.get::<Tags>(*entity).map_or_else(|| &empty[entity], |tags| &tags.0))
    });
    action.plan(&scopes)
}
