//! Changing an entity's tags by command.

use crate::{Tags, TagsMut, actions, sync};
use bevy_ecs::prelude::*;
use gptags::{Arithmetic, Key, Operand, Scope, Tag, TagAction, TagCollection, TagOperation, TagValue};

mod sealed {
    pub trait Sealed {}
    impl Sealed for bevy_ecs::system::EntityCommands<'_> {}
    impl Sealed for bevy_ecs::world::EntityWorldMut<'_> {}
}

/// Changes for `commands.entity(..)` and `world.entity_mut(..)`. The index and the events follow as each is applied.
///
/// An entity without [`Tags`] gets the component with its first tag. One that has been despawned is left alone.
pub trait TagCommands: sealed::Sealed {
    /// Makes any change. Observers hear of the net result.
    fn edit_tags(&mut self, change: impl FnOnce(&mut TagCollection) + Send + 'static) -> &mut Self;

    /// See [`TagCollection::add`].
    fn add_tag(&mut self, tag: Tag) -> &mut Self {
        self.edit_tags(move |tags| tags.add(tag))
    }

    /// See [`TagCollection::remove`].
    fn remove_tag(&mut self, tag: Tag) -> &mut Self {
        self.edit_tags(move |tags| tags.remove(tag))
    }

    /// See [`TagCollection::remove_matching`].
    fn remove_tags_matching(&mut self, family: Tag) -> &mut Self {
        self.edit_tags(move |tags| tags.remove_matching(family))
    }

    /// See [`TagCollection::set`].
    fn set_tag<T: TagValue + Send + 'static>(&mut self, key: Key<T>, value: T) -> &mut Self {
        self.edit_tags(move |tags| tags.set(key, value))
    }

    /// See [`TagCollection::apply_with`].
    fn apply_tag(&mut self, tag: Tag, arithmetic: Arithmetic, operand: impl Into<Operand>) -> &mut Self {
        let operand = operand.into();
        self.edit_tags(move |tags| tags.apply_with(tag, arithmetic, operand))
    }

    /// See [`TagOperation::apply`]. Its conditions are tested when the command is applied.
    fn apply_tag_operation(&mut self, operation: TagOperation) -> &mut Self {
        self.edit_tags(move |tags| {
            operation.apply(tags);
        })
    }

    /// Applies an action to this entity and to those of its scopes: to all of them or, if it is refused, to none.
    ///
    /// Its requirements are tested when the command is applied. Observers hear of the changes once all are made, and
    /// then of the outcome, as a [`TagActionDone`](crate::TagActionDone). A scope whose entity has been despawned counts
    /// as not supplied.
    fn apply_tag_action(&mut self, action: TagAction, scopes: impl IntoIterator<Item = (Scope, Entity)>) -> &mut Self;
}

impl TagCommands for EntityCommands<'_> {
    fn edit_tags(&mut self, change: impl FnOnce(&mut TagCollection) + Send + 'static) -> &mut Self {
        self.queue_silenced(|mut entity: EntityWorldMut| {
            entity.edit_tags(change);
        })
    }

    fn apply_tag_action(&mut self, action: TagAction, scopes: impl IntoIterator<Item = (Scope, Entity)>) -> &mut Self {
        let scopes = Vec::from_iter(scopes);
        self.queue_silenced(|mut entity: EntityWorldMut| {
            entity.apply_tag_action(action, scopes);
        })
    }
}

impl TagCommands for EntityWorldMut<'_> {
    fn edit_tags(&mut self, change: impl FnOnce(&mut TagCollection) + Send + 'static) -> &mut Self {
        // An observer of the previous call in a chain may have despawned it.
        if self.is_despawned() {
            return self;
        }
        if let Some(mut tags) = self.get_mut::<Tags>() {
            tags.edit(change);
            let entity = self.id();
            self.world_scope(|world| sync::catch_up_and_tell(world, entity));
        } else {
            let mut tags = TagCollection::new();
            change(&mut tags);
            if !tags.is_empty() {
                self.insert(Tags(tags));
            }
        }
        self
    }

    fn apply_tag_action(&mut self, action: TagAction, scopes: impl IntoIterator<Item = (Scope, Entity)>) -> &mut Self {
        if !self.is_despawned() {
            let entity = self.id();
            self.world_scope(|world| actions::apply(world, entity, action, Vec::from_iter(scopes)));
        }
        self
    }
}
