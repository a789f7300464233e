//! Effects on entities, on fixed time.

use crate::game::*;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use bevy_world_serialization::DynamicWorldBuilder;
use gptags::Key;
use gptags_bevy::effects::{Cause, Effect, library};
use gptags_bevy::prelude::*;
use std::time::Duration;

const HEALTH: Key<f32> = key!("Stat.Health");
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

fn effect(text: &str) -> Effect {
    serde_json::from_str(text).unwrap()
}

fn health(game: &mut Game, entity: Entity) -> f32 {
    game.tags(entity).get(HEALTH)
}

fn venom() -> Effect {
    let text = r#"(
        tag: "Spell.Venom", grants: ["Effects.Debuff.Poison"], modifiers: ["Stat.Power *= 0.5"], seconds: 1, period: 0.5,
        each_period: "Stat.Health -= source:Stat.Power", blocked_by: "Immune.Poison",
    )"#;
    ron::from_str(text).unwrap()
}

/// A hero who has just been poisoned.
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
    let ticks = |game: &mut Game| game.tags(hero).last_changed();
    let before = ticks(&mut game);
    game.update();
    assert_eq!(ticks(&mut game), before);
    game.update();
    assert_ne!(ticks(&mut game), before);
}

#[test]
fn a_change_through_the_component_shows_at_the_next_sync() {
    let mut game = game();
    let golem = game.world_mut().spawn(Tags::from([tag!("Immune.Poison")])).id();
    assert_eq!(game.with(tag!("Immune")), [golem]);
    let mut tags = game.tags(golem);
    let mut set = tags.effects_mut();
    assert!(set.apply(&venom(), 0, &collection! {}).is_err());
    set.edit_base(TagCollection::clear);
    set.apply(&venom(), 0, &collection! {}).unwrap();
    drop(set);
    sync_tags(game.world_mut());
    assert_eq!(**game.tags(golem), collection! { "Effects.Debuff.Poison" });
    let expected =
        ["Spell.Venom is refused: it is blocked by `Immune.Poison`, 1 poisoned", "Spell.Venom starts, 1 poisoned"];
    assert_eq!(happened(&mut game), expected);
}

#[test]
fn no_write_is_lost_under_a_modifier_or_beside_another() {
    let mut game = game();
    let [buffed, plain] = [(); 2].map(|()| game.world_mut().spawn(Tags::from(collection! { "Stat.Health": 100 })).id());
    game.entity(buffed).apply_effect(effect(r#"{ "tag": "Spell.Ward", "modifiers": ["Stat.Health += 20"] }"#), buffed);
    game.tags(buffed).update(HEALTH, Arithmetic::Sub, 10.0);
    game.tags(buffed).edit(|tags| tags.update(HEALTH, Arithmetic::Sub, 10.0));
    game.update();
    game.entity(buffed).apply_tag(HEALTH.tag(), Arithmetic::Sub, 10);
    assert!(game.tags(buffed).apply_operation(&"Stat.Health -= 10".parse().unwrap()));

    game.tags(plain).update(HEALTH, Arithmetic::Sub, 10.0);
    game.tags(plain).effects_mut().run(&action!("Stat.Health -= 30")).unwrap();
    game.update();
    assert_eq!([buffed, plain].map(|entity| health(&mut game, entity)), [80.0, 60.0]);
}

#[test]
fn a_tag_is_kept_beside_effects_and_a_grant_goes_with_them() {
    let mut game = game();
    let hero = poisoned(&mut game);
    game.tags(hero).add(SPEED);
    let saved = game.tags(hero).clone();
    let from_text: Tags = ron::from_str(&ron::to_string(&saved).unwrap()).unwrap();
    let from_bytes: Tags = postcard::from_bytes(&postcard::to_allocvec(&saved).unwrap()).unwrap();
    assert!(from_text == saved && from_bytes == saved && saved.contains(SPEED));

    let twin = game.world_mut().spawn(saved).add_tag(SLOW).id();
    let base = game.tags(hero).effects().base().clone();
    game.entity(hero).insert(Tags::from(base));
    game.update();
    assert_eq!((game.with(SLOW), game.with(POISON), game.index().count(SPEED)), (vec![twin], vec![twin], 2));
}

#[test]
fn a_scene_maps_the_sources_of_effects() {
    let mut game = game();
    let [ring, mail, lost, hero] = [(); 4].map(|()| game.spawn([]));
    for (source, bonus) in [(ring, 1), (mail, 10), (lost, 100)] {
        let text = format!(r#"{{ "tag": "Spell.Ward", "modifiers": ["Stat.Health += {bonus}"] }}"#);
        game.entity(hero).apply_effect(effect(&text), source);
    }
    let types = game.world().resource::<AppTypeRegistry>().clone();
    let types = types.read();
    let saved = DynamicWorldBuilder::from_world(game.world(), &types);
    let scene = saved.extract_entities([ring, mail, hero].into_iter()).build();
    drop(types);
    // The two have swapped their numbers.
    let mut loaded = EntityHashMap::from([(ring, mail), (mail, ring)]);
    scene.write_to_world(game.world_mut(), &mut loaded).unwrap();

    let (ring, hero) = (loaded[&ring], loaded[&hero]);
    game.entity(hero).edit_effects(move |effects| {
        assert_eq!([ring, lost].map(|source| effects.revoke_source(source.to_bits())), [1, 0]);
    });
    assert_eq!(health(&mut game, hero), 110.0);
}

/// Who has killed whom.
#[derive(Resource, Default)]
struct Kills(Vec<(Option<Entity>, Entity)>);

fn credit_kills(hit: On<ChangeLogged>, mut kills: ResMut<Kills>) {
    if hit.cause.is_play() && hit.values(HEALTH).is_some_and(|(old, new)| old > 0.0 && new <= 0.0) {
        kills.0.push((hit.source(), hit.entity));
    }
}

#[test]
fn one_observer_credits_a_kill_by_an_action_or_an_effect_but_not_a_load() {
    let mut game = game();
    let combat = r#"{
        "ranges": { "Stat.Health": [0, null] },
        "effects": [{ "tag": "Spell.Venom", "seconds": 1, "period": 0.25, "each_period": "Stat.Health -= source:Stat.Power" }]
    }"#;
    library::set_source("combat", serde_json::from_str(combat).unwrap()).unwrap();
    let fighter = Tags::from(collection! { "Stat.Health": 20, "Stat.Power": 15 });
    let [witch, knight, rat, bat] = [(); 4].map(|()| game.world_mut().spawn(fighter.clone()).id());
    game.init_resource::<Kills>().add_observer(credit_kills);

    game.entity(witch).apply_tag_action(action!("apply target:Spell.Venom"), [(scope!("target"), rat)]);
    game.entity(knight).apply_tag_action(action!("target:Stat.Health -= 50"), [(scope!("target"), bat)]);
    (0..4).for_each(|_| game.update());
    assert_eq!(game.world().resource::<Kills>().0, [(Some(knight), bat), (Some(witch), rat)]);

    let dead = game.tags(rat).clone();
    game.entity(knight).insert(dead.clone());
    *game.tags(witch) = dead;
    game.update();
    assert_eq!(game.world().resource::<Kills>().0.len(), 2);
}

#[test]
fn events_tell_a_load_from_the_play_that_follows_it_in_one_frame() {
    let mut game = game();
    let hero = game.spawn([]);
    game.add_observer(|on: On<FamilyGained>, mut happened: ResMut<Happened>| {
        happened.0.push(format!("{} {}", on.family, on.is_play));
    });
    *game.tags(hero) = Tags::from([tag!("Quest")]);
    game.tags(hero).add(tag!("Status"));
    game.update();
    game.world_mut().spawn(Tags::from([tag!("Stat")]));
    game.world_mut().spawn_empty().add_tag(tag!("Stat"));
    assert_eq!(happened(&mut game), ["Quest false", "Status true", "Stat false", "Stat true"]);
}

#[test]
fn the_log_has_each_step_and_the_line_that_made_it() {
    let mut game = Game::new();
    let hero = game.spawn([]);
    game.init_resource::<Happened>().add_observer(|on: On<ChangeLogged>, mut happened: ResMut<Happened>| {
        let (Cause::Write(place) | Cause::Action { place, .. }) = on.cause else { panic!("{}", on.cause) };
        assert_eq!(place.file(), file!());
        happened.0.push(format!("{} at {}", on.change.new, place.line()));
    });
    let line = line!();
    game.tags(hero).add(SLOW);
    game.tags(hero).apply_action(&action!("remove Effects")).unwrap();
    game.entity(hero).apply_tag(SLOW, Arithmetic::Add, 2);
    game.entity(hero).apply_tag_action(action!("Effects.Debuff.Slow = 3"), []);
    assert_eq!(
        happened(&mut game),
        [(1, 1), (0, 2), (2, 3), (3, 4)].map(|(new, at)| format!("{new} at {}", line + at))
    );
}

#[test]
fn rules_see_the_effects_of_the_components_of_a_query() {
    let mut game = game();
    let (hero, witch) = (poisoned(&mut game), game.spawn([]));
    assert_eq!(formula!("remaining(Spell) + base(Stat.Power)").eval(&game.tags(hero)), 11.0);
    let mut all = game.world_mut().query::<&mut Tags>();
    let [mut own, mut target] = all.get_many_mut(game.world_mut(), [witch, hero]).unwrap();
    action!("add Quest; remove target:Effects.Debuff").on(&mut own).with(scope!("target"), &mut target).run().unwrap();
    game.update();
    assert_eq!((game.with(DEBUFF), game.with(tag!("Quest"))), (vec![], vec![witch]));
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
    let saved = ron::to_string(&*game.tags(hero)).unwrap();
    let loaded = game.world_mut().spawn(ron::from_str::<Tags>(&saved).unwrap()).id();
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
    assert_eq!(**game.tags(hero), TagCollection::from([Tag::from_name("Charm.Slumber")]));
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
    assert_eq!(game.tags(hero).effects().base().get(key!("Stat.Power")), 8.0);
    assert_eq!(game.tags(hero).get(key!("Stat.Power")), 4.0);
}

#[test]
fn a_blow_is_logged_although_its_victim_is_despawned_in_the_same_frame() {
    let mut game = game();
    game.add_observer(|on: On<ChangeLogged>, mut happened: ResMut<Happened>| happened.0.push(on.change.to_string()));
    let rat = game.world_mut().spawn(Tags::from(collection! { "Stat.Health": 10 })).id();
    happened(&mut game);
    game.world_mut().get_mut::<Tags>(rat).unwrap().set(HEALTH, 0.0);
    game.world_mut().despawn(rat);
    game.update();
    assert_eq!(happened(&mut game), ["Stat.Health: 10.0 -> 0.0"]);
}

#[test]
fn a_rollback_keeps_the_subscribers_and_is_logged_once() {
    let mut game = game();
    game.add_observer(|on: On<ChangeLogged>, mut happened: ResMut<Happened>| happened.0.push(on.change.to_string()));
    let rat = game.world_mut().spawn(Tags::from(collection! { "Stat.Health": 10 })).id();
    happened(&mut game);
    let (sender, heard) = std::sync::mpsc::channel();
    let mut tags = game.world_mut().get_mut::<Tags>(rat).unwrap();
    tags.effects_mut().subscribe_all(move |change| sender.send(change.to_string()).unwrap());
    Tags::clone_from(&mut tags, &collection! { "Stat.Health": 30 }.into());
    game.update();
    assert_eq!([happened(&mut game), heard.try_iter().collect()], [["Stat.Health: 10.0 -> 30.0"]; 2]);
}

#[test]
fn going_back_to_a_snapshot_of_the_values_does_not_add_the_modifiers_again() {
    let mut tags = Tags::from(collection! { "Stat.Health": 10 });
    let ring = effect(
        r#"{ "tag": "Spell.Ward", "modifiers": ["Stat.Health += 30", "Stat.Health *= 2", "World.Reputation += 20"] }"#,
    );
    tags.effects_mut().apply(&ring, 0, &TagCollection::new()).unwrap();
    tags.apply(tag!("World.Reputation"), Arithmetic::Sub, 15);
    let snapshot = tags.effects().tags().clone();
    tags.clear();
    assert_eq!(tags.effects().tags(), &collection! { "Stat.Health": 60, "World.Reputation": 5 });
    tags.assign(&snapshot);
    assert_eq!((tags.effects().tags(), tags.effects().base().get(HEALTH)), (&snapshot, 10.0));
}
