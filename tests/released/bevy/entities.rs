//! The component, the ways to change it, the index, run conditions and events.

use crate::app;
use bevy_app::prelude::*;
use bevy_ecs::entity::EntitySetIterator;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bevy_reflect::prelude::*;
use gptags_bevy::prelude::*;
use std::fmt::Debug;
use std::hash::Hash;

const HEX: Tag = tag!("Hex");
const SLEEP: Tag = tag!("Hex.Sleep");
const HASTE: Tag = tag!("Boon.Haste");
const LEVEL: Tag = tag!("Hero.Level");

#[test]
fn traits_and_the_names_at_the_root() {
    fn component<T: Component + Reflect + FromReflect + Clone + Debug + Default + Eq + Hash>() {}
    fn event<T: EntityEvent + Reflect + FromReflect + Copy + Debug + Eq>() {}
    fn resource<T: Resource + Debug>() {}
    fn plugin<T: Plugin + Clone + Debug + Default>() {}
    fn copy<T: Copy>(_: T) {}
    fn set<T: SystemSet + Copy + Debug + Eq + Hash>() {}
    fn changes<M: gptags_bevy::TagsMut, C: gptags_bevy::TagCommands>() {}
    component::<gptags_bevy::Tags>();
    event::<gptags_bevy::TagChanged>();
    event::<gptags_bevy::FamilyGained>();
    event::<gptags_bevy::FamilyLost>();
    resource::<gptags_bevy::TagIndex>();
    resource::<gptags_bevy::TagAssets>();
    plugin::<gptags_bevy::TagsPlugin>();
    plugin::<gptags_bevy::TagAssetsPlugin>();
    set::<gptags_bevy::TagSystems>();
    changes::<Mut<'static, Tags>, EntityCommands<'static>>();
    changes::<Mut<'static, Tags>, EntityWorldMut<'static>>();
    copy((TagsPlugin, gptags_bevy::sync_tags, gptags_bevy::any_matching, gptags_bevy::any_matching_among::<()>));
    copy((gptags_bevy::any_with_tag, gptags_bevy::any_with_exact_tag));
}

#[test]
fn the_component_reads_as_a_collection() {
    const EMPTY: Tags = Tags::new();
    let collection = TagCollection::from([SLEEP]);
    let tags = Tags::from(collection.clone());
    for same in [[SLEEP].into(), [(SLEEP, 1_u64)].into(), Tags::from_iter([SLEEP]), Tags::from_iter([(SLEEP, 1_u64)])] {
        assert_eq!(tags, same);
    }
    assert!(EMPTY.is_empty() && tags.contains(HEX) && *tags == collection);
    let iter: gptags::Iter<'_> = (&tags).into_iter();
    assert_eq!(Vec::from_iter(iter), [(SLEEP, 1)]);
    assert_eq!(query!("Hex").count(&[tags.clone(), EMPTY]), 1);
    assert_eq!(serde_json::to_string(&tags).unwrap(), r#"{"Hex.Sleep":1}"#);
    assert_eq!(serde_json::from_str::<Tags>(r#"["Hex.Doze"]"#).unwrap(), tags);
    assert_eq!(TagCollection::from(tags), collection);
}

#[test]
fn changing_the_component() {
    let mut app = app();
    let hero = app.world_mut().spawn(Tags::from([SLEEP])).id();
    app.update();
    app.world_mut().clear_trackers();
    let mut tags = app.world_mut().get_mut::<Tags>(hero).unwrap();
    tags.add(SLEEP);
    assert!(!tags.is_changed());
    tags.set_raw(LEVEL, 2);
    tags.apply(LEVEL, Arithmetic::Add, 3);
    tags.apply_with(LEVEL, Arithmetic::Mul, 2.0);
    tags.merge(&[(LEVEL, 5), (HASTE, 1)].into(), Arithmetic::Add);
    assert!(tags.apply_operation(&"Hero.Level += 1 if Hex".parse::<TagOperation>().unwrap()));
    tags.set(key!("Hero.Health"), 5.0);
    tags.update(key!("Hero.Health"), Arithmetic::Sub, 1.5);
    assert_eq!((tags.value(LEVEL), tags.get(key!("Hero.Health")), tags.is_changed()), (16, 3.5, true));
    tags.remove(HASTE);
    tags.remove_matching(HEX);
    tags.remove_all(&[LEVEL].into());
    assert_eq!(tags.edit(|tags: &mut TagCollection| tags.len()), 1);
    tags.assign(&[SLEEP, HASTE].into());
    tags.retain(|tag, raw| tag == HASTE && raw == 1);
    assert_eq!(*tags, [HASTE].into());
    tags.clear();
    assert!(tags.is_empty());
}

#[test]
fn commands() {
    fn change(entity: &mut impl TagCommands) {
        entity
            .edit_tags(|tags| tags.extend([SLEEP, tag!("Role.Mage")]))
            .add_tag(HASTE)
            .remove_tag(tag!("Role.Mage"))
            .remove_tags_matching(HEX)
            .set_tag(key!("Hero.Level"), 2)
            .apply_tag(LEVEL, Arithmetic::Add, 3)
            .apply_tag_operation("Hero.Level *= 2".parse().unwrap());
    }
    let mut app = app();
    let world = app.world_mut();
    change(&mut world.spawn_empty());
    change(&mut world.commands().spawn_empty());
    world.flush();
    let expected = Tags::from([(HASTE, 1_u64), (LEVEL, 10)]);
    assert_eq!(Vec::from_iter(world.query::<&Tags>().iter(world)), [&expected; 2]);
    assert_eq!(world.resource::<TagIndex>().count(HASTE), 2_usize);
}

#[test]
fn the_index_and_run_conditions() {
    fn listed(entities: impl EntitySetIterator<Item = Entity> + ExactSizeIterator + Clone) -> Vec<Entity> {
        entities.collect()
    }
    #[derive(Component)]
    struct Player;

    let mut app = app();
    let sleeper = app.world_mut().spawn(Tags::from([SLEEP])).id();
    let player = app.world_mut().spawn((Player, Tags::new())).id();
    let world = app.world_mut();
    world.get_mut::<Tags>(player).unwrap().add(HASTE);
    sync_tags(world);
    let index = world.resource::<TagIndex>();
    assert_eq!([listed(index.with(HEX)), listed(index.with_exact(HASTE))], [[sleeper], [player]]);
    assert_eq!((index.with_exact(HEX).len(), index.count(tag!("Boon"))), (0, 1));
    let awake: TagQuery = query!("not Hex");
    assert_eq!(Vec::from_iter(index.matching(&awake)), [player]);

    let answers: [bool; 4] = [
        world.run_system_once(any_with_tag(HEX).clone()).unwrap(),
        world.run_system_once(any_with_exact_tag(HEX).clone()).unwrap(),
        world.run_system_once(any_matching(query!("Hex")).clone()).unwrap(),
        world.run_system_once(any_matching_among::<With<Player>>(query!("Hex")).clone()).unwrap(),
    ];
    assert_eq!(answers, [true, false, true, false]);

    let wake = |index: Res<TagIndex>, mut all: Query<&mut Tags>| {
        for mut tags in all.iter_many_unique_mut(index.with(HEX)).matched() {
            tags.remove(SLEEP);
        }
    };
    app.add_systems(PreUpdate, wake.after(TagSystems::Sync).run_if(any_with_tag(HEX))).add_systems(Update, sync_tags);
    app.update();
    assert_eq!(app.world().resource::<TagIndex>().count(HEX), 0);
}

#[test]
fn events() {
    #[derive(Resource, Default)]
    struct Heard(Vec<(Entity, String)>);

    let mut app = app();
    app.init_resource::<Heard>();
    app.add_observer(|on: On<TagChanged>, mut heard: ResMut<Heard>| {
        let TagChanged { entity, tag, old, new, .. } = *on.event();
        assert_eq!((on.values(key!("Hex.Sleep")), on.values(key!("Hero.Health"))), (Some((old, new)), None));
        heard.0.push((entity, format!("{tag} {old}>{new}")));
    });
    app.add_observer(|on: On<FamilyGained>, mut heard: ResMut<Heard>| {
        heard.0.push((on.entity, format!("+{}", on.family)))
    });
    app.add_observer(|on: On<FamilyLost>, mut heard: ResMut<Heard>| {
        heard.0.push((on.entity, format!("-{}", on.family)))
    });
    let hero = app.world_mut().spawn_empty().add_tag(SLEEP).id();
    app.world_mut().get_mut::<Tags>(hero).unwrap().clear();
    app.update();
    let expected = ["Hex.Sleep 0>1", "+Hex", "+Hex.Sleep", "Hex.Sleep 1>0", "-Hex.Sleep", "-Hex"];
    assert_eq!(app.world().resource::<Heard>().0, expected.map(|event| (hero, event.to_owned())));
}
