//! Effects on entities, on fixed time.

use crate::game::*;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use bevy_world_serialization::DynamicWorldBuilder;
use gptags::collection;
use gptags_bevy::effects::Effect;
use gptags_bevy::prelude::*;
use std::time::Duration;

const STEP: Duration = Duration::from_millis(250);

#[derive(Resource, Default)]
struct Happened(Vec<String>);

/// Each update is one fixed step.
fn game() -> Game {
    let mut game = Game::new();
    game.add_plugins((TimePlugin, TagEffectsPlugin)).init_resource::<Happened>();
    game.insert_resource(Time::<Fixed>::from_duration(STEP)).insert_resource(TimeUpdateStrategy::ManualDuration(STEP));
    game.add_observer(|on: On<EffectHappened>, index: Res<TagIndex>, mut happened: ResMut<Happened>| {
        happened.0.push(format!("{}, {} poisoned", on.event().event, index.with(POISON).count()));
    });
    game.update();
    game
}

fn happened(game: &mut Game) -> Vec<String> {
    std::mem::take(&mut game.world_mut().resource_mut::<Happened>().0)
}

fn effects(game: &mut Game, entity: Entity) -> Mut<'_, Effects> {
    game.world_mut().get_mut(entity).unwrap()
}

fn venom() -> Effect {
    let text = r#"(
        tag: "Spell.Venom", grants: ["Effects.Debuff.Poison"], modifiers: ["Stat.Power *= 0.5"], seconds: 1, period: 0.5,
        each_period: "Stat.Health -= source:Stat.Power", blocked_by: "Immune.Poison",
    )"#;
    ron::from_str(text).unwrap()
}

/// A hero who has just been poisoned, and had only `Tags` before.
fn poisoned(game: &mut Game) -> Entity {
    let witch = game.world_mut().spawn(Tags::from(collection! { "Stat.Power": 3 })).id();
    let hero = game.world_mut().spawn(Tags::from(collection! { "Stat.Health": 20, "Stat.Power": 10 })).id();
    game.world_mut().commands().entity(hero).apply_effect(venom(), witch);
    game.world_mut().flush();
    hero
}

#[test]
fn an_effect_runs_its_course_on_fixed_time() {
    let mut game = game();
    let hero = poisoned(&mut game);
    assert_eq!(**game.tags(hero), collection! { "Stat.Health": 20, "Stat.Power": 5, "Effects.Debuff.Poison" });
    assert_eq!(happened(&mut game), ["Spell.Venom starts, 1 poisoned"]);
    (0..3).for_each(|_| game.update());
    assert_eq!(happened(&mut game), ["Spell.Venom ticks, 1 poisoned"]);
    game.heard();
    game.update();
    assert_eq!(happened(&mut game), ["Spell.Venom ticks, 0 poisoned", "Spell.Venom runs out, 0 poisoned"]);
    assert!(game.heard().contains(&"-Effects.Debuff".to_owned()));
    assert_eq!(**game.tags(hero), collection! { "Stat.Health": 14, "Stat.Power": 10 });
}

#[test]
fn a_step_in_which_nothing_is_due_marks_nothing_as_changed() {
    let mut game = game();
    let hero = poisoned(&mut game);
    let ticks = |game: &mut Game| (effects(game, hero).last_changed(), game.tags(hero).last_changed());
    let before = ticks(&mut game);
    game.update();
    assert_eq!(ticks(&mut game), before);
    game.update();
    let after = ticks(&mut game);
    assert!(after.0 != before.0 && after.1 != before.1);
}

#[test]
fn a_change_through_the_component_shows_at_the_next_sync() {
    let mut game = game();
    let golem = game.world_mut().spawn(Effects::new(collection! { "Immune.Poison" })).id();
    assert_eq!(game.with(tag!("Immune")), [golem]);
    let mut set = effects(&mut game, golem);
    assert!(set.apply(&venom(), 0, &collection! {}).is_err());
    set.edit_base(TagCollection::clear);
    set.apply(&venom(), 0, &collection! {}).unwrap();
    sync_tags(game.world_mut());
    assert_eq!(**game.tags(golem), collection! { "Effects.Debuff.Poison" });
    let expected =
        ["Spell.Venom is refused: it is blocked by `Immune.Poison`, 1 poisoned", "Spell.Venom starts, 1 poisoned"];
    assert_eq!(happened(&mut game), expected);
}

#[test]
fn a_change_to_the_tags_goes_into_the_base_unless_an_effect_changes_that_tag() {
    let mut game = game();
    let hero = poisoned(&mut game);
    game.update();
    game.tags(hero).update(key!("Stat.Health"), Arithmetic::Sub, 1.0);
    game.entity(hero).add_tag(SPEED).remove_tag(POISON).set_tag(key!("Stat.Power"), 6.0);
    game.update();
    assert_eq!(
        effects(&mut game, hero).base(),
        &collection! { "Stat.Health": 16, "Stat.Power": 10, "Effects.Buff.Speed" }
    );
    assert_eq!((game.with(POISON), game.tags(hero).get(key!("Stat.Power"))), (vec![hero], 5.0));

    let fresh = game.world_mut().spawn(Effects::new(collection! { "Stat.Level" })).add_tag(SLOW).id();
    game.update();
    assert_eq!(effects(&mut game, fresh).base(), &collection! { "Stat.Level", "Effects.Debuff.Slow" });
}

#[test]
fn tags_that_are_restored_with_a_set_never_enter_its_base() {
    let mut game = game();
    let hero = poisoned(&mut game);
    // The `Tags` are saved before they have caught up with the cure.
    effects(&mut game, hero).dispel(POISON);
    let (saved, stale) = (effects(&mut game, hero).clone(), game.tags(hero).clone());
    let base = saved.base().clone();
    let restored = game.world_mut().spawn(saved).insert(stale).id();
    *effects(&mut game, hero) = Effects::new(base.clone());
    game.update();
    assert_eq!([game.tags(restored).clone(), game.tags(hero).clone()], [base.clone().into(), base.into()]);
}

#[test]
fn a_scene_keeps_effects_and_their_timers() {
    let mut game = game();
    let hero = poisoned(&mut game);
    game.update();
    let types = game.world().resource::<AppTypeRegistry>().clone();
    let scene = DynamicWorldBuilder::from_world(game.world(), &types.read()).extract_entity(hero).build();
    assert!(scene.serialize(&types.read()).unwrap().contains(r#"tag: "Spell.Venom""#));
    let mut spawned = EntityHashMap::default();
    scene.write_to_world(game.world_mut(), &mut spawned).unwrap();
    let saved = ron::to_string(&*effects(&mut game, hero)).unwrap();
    let loaded = game.world_mut().spawn(ron::from_str::<Effects>(&saved).unwrap()).id();
    (0..2).for_each(|_| game.update());
    assert_eq!(game.with(POISON).len(), 3);
    game.update();
    for entity in [hero, spawned[&hero], loaded] {
        assert_eq!(**game.tags(entity), collection! { "Stat.Health": 14, "Stat.Power": 10 });
    }
}

#[test]
fn a_granted_tag_that_is_renamed_stays_out_of_the_base() {
    let mut game = game();
    set_source("mod", r#""tags": ["Hex.Sleep"]"#);
    let hex = Effect::builder(tag!("Spell.Ward")).grant(Tag::from_name("Hex.Sleep")).seconds(0.5).build().unwrap();
    let hero = game.spawn([]);
    game.entity(hero).apply_effect(hex, hero);
    set_source("mod", r#""tags": ["Charm.Slumber"], "redirects": { "Hex.Sleep": "Charm.Slumber" }"#);
    game.update();
    assert_eq!(*game.tags(hero), Tags::from([Tag::from_name("Charm.Slumber")]));
    game.update();
    assert!(game.tags(hero).is_empty());
}

#[test]
fn an_observer_may_despawn_the_entity_or_apply_another_effect() {
    let mut game = game();
    game.add_observer(|on: On<EffectHappened>, mut commands: Commands| {
        let ward = Effect::builder(tag!("Spell.Ward")).build().unwrap();
        match on.event().event.effect == ward.tag() {
            true => commands.entity(on.entity).despawn(),
            false => _ = commands.entity(on.entity).apply_effect(ward, on.entity),
        }
    });
    let hero = game.spawn([]);
    game.entity(hero).apply_effect(venom(), hero).apply_effect(venom(), hero);
    assert_eq!(happened(&mut game), ["Spell.Venom starts, 1 poisoned", "Spell.Ward starts, 1 poisoned"]);
    assert!(game.world().get_entity(hero).is_err());
}

#[test]
fn an_action_changes_the_base_of_a_tag_that_an_effect_modifies() {
    let mut game = game();
    let hero = poisoned(&mut game);
    let witch = game.world_mut().spawn(Tags::from(collection! { "Stat.Mana": 5 })).id();
    game.entity(hero).add_tag(SPEED);
    let drain =
        action!("require target:Effects.Buff and target:Effects.Debuff; Stat.Mana -= 1; target:Stat.Power -= 2");
    game.entity(witch).apply_tag_action(drain, [(scope!("target"), hero)]);
    assert_eq!(**game.tags(witch), collection! { "Stat.Mana": 4 });
    assert_eq!(effects(&mut game, hero).base().get(key!("Stat.Power")), 8.0);
    assert_eq!(game.tags(hero).get(key!("Stat.Power")), 4.0);
}
