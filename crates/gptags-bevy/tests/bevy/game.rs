//! An app for one test.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use gptags::{Vocabulary, registry};
use gptags_bevy::prelude::*;
use std::ops::{Deref, DerefMut};

pub const BUFF: Tag = tag!("Effects.Buff");
pub const SPEED: Tag = tag!("Effects.Buff.Speed");
pub const DEBUFF: Tag = tag!("Effects.Debuff");
pub const POISON: Tag = tag!("Effects.Debuff.Poison");
pub const SLOW: Tag = tag!("Effects.Debuff.Slow");

/// It has the registry to itself: another test's change would make its index start afresh, and so hide a fault.
pub struct Game {
    app: App,
    _registry: registry::Isolated,
}

#[derive(Resource, Default)]
struct Heard(Vec<String>);

impl Game {
    pub fn without_plugins() -> Self {
        Self { app: App::new(), _registry: registry::isolated() }
    }

    pub fn new() -> Self {
        let mut game = Self::without_plugins();
        game.add_plugins(TagsPlugin).init_resource::<Heard>();
        game.add_observer(|on: On<TagChanged>, mut heard: ResMut<Heard>| {
            heard.0.push(format!("{} {}>{}", on.tag, on.old, on.new));
        });
        game.add_observer(|on: On<FamilyGained>, mut heard: ResMut<Heard>| heard.0.push(format!("+{}", on.family)));
        game.add_observer(|on: On<FamilyLost>, mut heard: ResMut<Heard>| heard.0.push(format!("-{}", on.family)));
        game.update();
        game
    }

    pub fn spawn<const N: usize>(&mut self, tags: [Tag; N]) -> Entity {
        self.world_mut().spawn(Tags::from(tags)).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn tags(&mut self, entity: Entity) -> Mut<'_, Tags> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn index(&self) -> &TagIndex {
        self.world().resource()
    }

    pub fn with(&self, family: Tag) -> Vec<Entity> {
        self.index().with(family).collect()
    }

    /// The events since the last call.
    pub fn heard(&mut self) -> Vec<String> {
        std::mem::take(&mut self.world_mut().resource_mut::<Heard>().0)
    }
}

/// A registered `.gptags` file with these other fields.
pub fn file(fields: &str) -> String {
    format!(r#"{{ "registered": true, {fields} }}"#)
}

pub fn set_source(name: &str, fields: &str) {
    registry::set_source(name, Vocabulary::from_gptags(file(fields).as_bytes()).unwrap()).unwrap();
}

impl Deref for Game {
    type Target = App;

    fn deref(&self) -> &App {
        &self.app
    }
}

impl DerefMut for Game {
    fn deref_mut(&mut self) -> &mut App {
        &mut self.app
    }
}
