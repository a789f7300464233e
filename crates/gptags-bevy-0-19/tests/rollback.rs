//! A real bevy_ggrs session, which rolls every frame back and compares the checksums.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ggrs::ggrs::PredictRepeatLast;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LocalInputs, RollbackFrameCount};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use gptags::{Vocabulary, registry};
use gptags_bevy::advance_effects;
use gptags_bevy::effects::{EffectEventKind, library};
use gptags_bevy::prelude::*;
use serde_json::{Value, json};
use std::time::Duration;

const FRAMES: i32 = 10_000;
const MOVES: [&str; 10] = [
    "apply target:Fx.Hit with Data.Damage = 30 * random()",
    "apply target:Fx.Venom",
    "apply target:Fx.Stun if random() < 0.5",
    "apply Fx.Channel",
    "apply Fx.Barrier",
    "require stacks(Fx.Plating) < 3; apply Fx.Plating",
    "require not Cooldown.Dash; apply Fx.DashCooldown; apply Fx.Sprint",
    "require stacks(Fx.Giant) == 0; apply Fx.Giant",
    "extend target:State by random() - 0.5",
    "Stat.Stamina += 20",
];

struct Rules;

impl bevy_ggrs::ggrs::Config for Rules {
    type Input = u16;
    type State = u8;
    type Address = usize;
    type InputPredictor = PredictRepeatLast;
}

#[derive(Resource)]
struct Fight {
    fighters: [Entity; 4],
    moves: [TagAction; 10],
}

#[derive(Resource, Default, Debug, PartialEq)]
struct Heard {
    /// Each effect that starts outside a replay, as a game would play its sound.
    sounds: Vec<(Entity, Tag)>,
    checksums: Vec<u64>,
    deaths: usize,
}

#[derive(Resource, Default)]
struct Replayed(usize);

fn enter_frame(frame: Res<RollbackFrameCount>, mut replay: ResMut<TagReplay>) {
    replay.enter_frame(frame.0);
}

fn fight(mut commands: Commands, inputs: Res<PlayerInputs<Rules>>, fight: Res<Fight>, index: Res<TagIndex>) {
    // The index must be of this frame, and not of the future that was rolled back.
    let input = usize::from(inputs[0].0) + index.count(Tag::from_name("State.Burning"));
    if let Some(action) = fight.moves.get(input / 16) {
        let [caster, target] = [input % 4, input / 4 % 4].map(|nth| fight.fighters[nth]);
        commands.entity(caster).apply_tag_action(action.clone(), [(scope!("target"), target)]);
    }
}

fn hear(on: On<EffectHappened>, mut heard: ResMut<Heard>, mut replayed: ResMut<Replayed>) {
    if on.event.is_replay {
        replayed.0 += 1;
    } else if on.event.kind == EffectEventKind::Started {
        heard.sounds.push((on.entity, on.event.effect));
        heard.deaths += usize::from(on.event.effect == Tag::from_name("Fx.Dead"));
    }
}

fn record(all: Query<&Tags>, replay: Res<TagReplay>, mut heard: ResMut<Heard>) {
    if !replay.is_replay() {
        heard.checksums.push(all.iter().fold(0, |sum, tags| sum ^ tags.effects().checksum()));
    }
}

fn load_combat() {
    let combat: Value =
        serde_json::from_str(include_str!("../../gptags-effects/tests/fixtures/combat.effects.json")).unwrap();
    let floats =
        ["Stat.Armor", "Stat.Shield", "Stat.Stamina", "Stat.Speed", "Stat.Haste", "Stat.BurnChance", "Data.Damage"];
    let mut tags = vec!["Stat.Charges", "State.Dead", "State.Burning", "State.Stunned", "Cooldown.Dash"];
    tags.extend(combat["effects"].as_array().unwrap().iter().filter_map(|it| it["tag"].as_str()).chain(floats));
    let file = json!({ "registered": true, "tags": tags, "types": Value::from_iter(floats.map(|name| (name, "f32"))) });
    registry::set_source("combat", Vocabulary::from_gptags(file.to_string().as_bytes()).unwrap()).unwrap();
    library::set_source("combat", serde_json::from_value(combat).unwrap()).unwrap();
}

/// Plays one fight, and gives what was heard and how many events were replays.
fn play(rollback: usize) -> (Heard, usize) {
    let session = SessionBuilder::<Rules>::new().with_num_players(1).unwrap().with_check_distance(rollback);
    let session = session.add_player(PlayerType::Local, 0).unwrap().start_synctest_session().unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, GgrsPlugin::<Rules>::default(), TagsPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .insert_resource(Session::SyncTest(session))
        .init_resource::<Heard>()
        .init_resource::<Replayed>()
        .rollback_component_with_clone::<Tags>()
        .update_component_with_map_entities::<Tags>()
        .checksum_component_with_hash::<Tags>()
        .add_systems(ReadInputs, move |mut commands: Commands| {
            commands.insert_resource(LocalInputs::<Rules>([(0, random.u16(..400))].into()));
        })
        .add_systems(GgrsSchedule, (enter_frame, sync_tags, fight, advance_effects, sync_tags, record).chain())
        .add_observer(hear)
        .add_observer(|on: On<SyncTestMismatch>| -> () { panic!("{:?}", on.event()) });

    let birth = "Stat.MaxHealth = 100; Stat.Health = 100; Stat.Power = 9; Stat.BurnChance = 0.3; apply Fx.Mortal";
    let fighters = [1, 2, 3, 4].map(|seed| {
        let mut fighter = app.world_mut().spawn((Rollback, Tags::new()));
        fighter.edit_effects(move |set| set.seed(seed)).apply_tag_action(birth.parse().unwrap(), []).id()
    });
    app.insert_resource(Fight { fighters, moves: MOVES.map(|text| text.parse().unwrap()) });
    while app.world().resource::<RollbackFrameCount>().0 < FRAMES {
        app.update();
    }
    (app.world_mut().remove_resource().unwrap(), app.world().resource::<Replayed>().0)
}

#[test]
fn a_fight_with_rollbacks_of_seven_frames_is_the_fight_without() {
    load_combat();
    let ((plain, none), (rolled_back, replayed)) = (play(0), play(7));
    assert!(plain == rolled_back, "the checksums or the sounds differ");
    assert_eq!((plain.checksums.len(), none), (FRAMES as usize, 0));
    assert!(plain.deaths > 10 && replayed > 6 * plain.sounds.len(), "{} deaths, {replayed} replayed", plain.deaths);
}
