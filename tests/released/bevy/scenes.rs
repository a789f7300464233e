//! The reflected types, and a scene that the release wrote.

use crate::app;
use bevy_app::prelude::*;
use bevy_asset::{AssetPlugin, AssetServer};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_reflect::{GetTypeRegistration, ReflectRemote};
use bevy_world_serialization::{DynamicWorldBuilder, serde::WorldDeserializer};
use gptags::{Comparison, Logic, Operand, TagCondition};
use gptags_bevy::{prelude::*, reflect};
use serde::de::{DeserializeOwned, DeserializeSeed};
use std::fmt::Debug;

#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, no_auto_register)]
#[type_path = "game"]
struct Trap {
    #[reflect(remote = reflect::Tag)]
    kind: Tag,
    #[reflect(remote = reflect::TagList)]
    kinds: Vec<Tag>,
    #[reflect(remote = reflect::TagCollection)]
    grants: TagCollection,
    #[reflect(remote = reflect::TagQuery)]
    victims: TagQuery,
    #[reflect(remote = reflect::TagCondition)]
    armed: TagCondition,
    #[reflect(remote = reflect::TagConditionList)]
    unless: Vec<TagCondition>,
    #[reflect(remote = reflect::TagOperation)]
    effect: TagOperation,
    #[reflect(remote = reflect::TagOperationList)]
    afterwards: Vec<TagOperation>,
    #[reflect(remote = reflect::Operand)]
    strength: Operand,
    #[reflect(remote = reflect::Comparison)]
    comparison: Comparison,
    #[reflect(remote = reflect::Arithmetic)]
    arithmetic: Arithmetic,
    #[reflect(remote = reflect::Logic)]
    logic: Logic,
}

/// What the scene holds.
fn trap() -> (Trap, Tags) {
    let sleep = tag!("Hex.Sleep");
    let mut grants = TagCollection::from([(sleep, u64::MAX), (Tag::from_name("Absent.Pearls"), 3)]);
    grants.set(key!("Hero.Health"), 0.1);
    grants.set(key!("Hero.Mood"), -4);
    grants.set(key!("Hero.Role"), tag!("Role.Mage"));
    let armed = TagCondition::new(sleep).compare_with(Comparison::Less, -1.5).logic(Logic::Xor);
    let effect: TagOperation = "Hex.Sleep += 2 if not Boon".parse().unwrap();
    let trap = Trap {
        kind: sleep,
        kinds: vec![sleep, Tag::NONE],
        grants: grants.clone(),
        victims: query!("Hero.Health > 0 and not Hex"),
        armed: armed.clone(),
        unless: vec![TagCondition::new(tag!("Hero.Role")).is(tag!("Role.Melee"))],
        effect: effect.clone().when([armed]),
        afterwards: vec![effect],
        strength: Operand::ValueOf(sleep),
        comparison: Comparison::IsNot,
        arithmetic: Arithmetic::Max,
        logic: Logic::Or,
    };
    (trap, grants.into())
}

fn load(scene: &str) -> (Trap, Tags) {
    let mut app = app();
    app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default())).register_type::<Trap>();
    let types = app.world().resource::<AppTypeRegistry>().clone();
    let load_from_path = &mut app.world().resource::<AssetServer>().clone();
    let scene = WorldDeserializer { type_registry: &types.read(), load_from_path }
        .deserialize(&mut ron::Deserializer::from_str(scene).unwrap())
        .unwrap();
    let mut spawned = EntityHashMap::default();
    scene.write_to_world(app.world_mut(), &mut spawned).unwrap();
    assert_eq!(app.world().resource::<TagIndex>().count(tag!("Hex")), 1);
    let entity = app.world().entity(*spawned.values().next().unwrap());
    (entity.get::<Trap>().unwrap().clone(), entity.get::<Tags>().unwrap().clone())
}

#[test]
fn a_scene_of_today_loads() {
    let mut app = app();
    let entity = app.register_type::<Trap>().world_mut().spawn(trap()).id();
    let types = app.world().resource::<AppTypeRegistry>().read();
    let scene = DynamicWorldBuilder::from_world(app.world(), &types).extract_entity(entity).build();
    assert_eq!(load(&scene.serialize(&types).unwrap()), trap());
}

#[test]
fn the_released_scene_loads() {
    assert_eq!(load(include_str!("../files/scene.ron")), trap());
}

#[test]
fn rules_reflect_as_structs() {
    let (trap, _) = trap();
    for path in ["armed.tag", "effect.tag"] {
        assert_eq!(trap.reflect_path(path).unwrap().try_downcast_ref(), Some(&tag!("Hex.Sleep")));
    }
    for path in ["armed.comparison", "armed.value", "armed.exact", "armed.logic"] {
        assert!(trap.reflect_path(path).is_ok(), "{path}");
    }
    for path in ["effect.arithmetic", "effect.value", "effect.conditions", "effect.guard"] {
        assert!(trap.reflect_path(path).is_ok(), "{path}");
    }
}

#[test]
fn the_wrappers() {
    fn wrapper<W: ReflectRemote + FromReflect + GetTypeRegistration + Clone + Debug + Default + PartialEq>() {
        assert_eq!(W::into_wrapper(W::default().into_remote()), W::default());
    }
    fn saved<W: serde::Serialize + DeserializeOwned + Debug + Default + PartialEq>() {
        assert_eq!(serde_json::from_value::<W>(serde_json::json!(W::default())).unwrap(), W::default());
    }
    fn plain<W: Copy + Eq>() {}
    macro_rules! each {
        ($check:ident: $($wrapper:ident)*) => { $($check::<reflect::$wrapper>();)* };
    }
    each!(wrapper: Tag TagList TagCollection TagQuery TagCondition TagConditionList TagOperation TagOperationList);
    each!(wrapper: Operand Comparison Arithmetic Logic);
    each!(saved: Tag TagList TagCollection TagQuery TagCondition TagConditionList TagOperation TagOperationList);
    each!(saved: Operand Comparison);
    each!(plain: Tag Arithmetic Logic);
    assert!(
        std::collections::HashSet::from([reflect::Tag(tag!("Hex"))]).iter().all(|wrapper| wrapper.0 == tag!("Hex"))
    );
}
