//! A replicon server and its clients, as apps that hand each other their messages.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::shared::backend::channels::ServerChannel;
use bevy_replicon::shared::server_entity_map::ServerEntityMap;
use bevy_replicon::test_app::{ServerTestAppExt, TestClientEntity};
use bevy_time::TimeUpdateStrategy;
use gptags::Vocabulary;
use gptags::registry::{self, Isolated, IsolatedHandle};
use gptags_bevy::prelude::*;
use serde::{Deserialize, Serialize};
use std::time::Duration;

const POISON: Tag = tag!("Effects.Debuff.Poison");
const SPEED: Tag = tag!("Effects.Buff.Speed");
const FIRE: Tag = tag!("Status.OnFire");
const MORALE: Tag = tag!("Stat.Morale");
const FROST: Tag = Tag::from_name("Effects.Debuff.Frost");

/// What a client's observers heard.
#[derive(Resource, Default)]
struct Heard {
    changes: Vec<(Tag, u64, u64)>,
    gained: Vec<Tag>,
    refusals: Vec<String>,
    /// The tags that were there when a [`Hero`] or a [`Fanfare`] came.
    found: Vec<Tags>,
}

#[derive(Component, Serialize, Deserialize)]
struct Hero;

#[cfg(bevy_0_19)]
type OnHero<'w, 't> = On<'w, 't, Add, Hero>;
#[cfg(not(bevy_0_19))]
type OnHero<'w, 't> = On<'w, 't, Add<Hero>>;

#[derive(Event, Serialize, Deserialize)]
struct Fanfare;

/// A game's own disabling component.
#[derive(Component)]
struct Asleep;

/// The server has a registry of its own, which is the test's, and the clients have another.
struct Game {
    server: App,
    clients: Vec<App>,
    /// All the bytes that the server has sent in steps.
    sent: Vec<u8>,
    client_registry: IsolatedHandle,
    _server_registry: Isolated,
}

fn app(plugin: &TagReplicationPlugin) -> App {
    let mut app = App::new();
    app.add_plugins((bevy_time::TimePlugin, bevy_state::app::StatesPlugin))
        .add_plugins((RepliconPlugins.set(ServerPlugin::new(PostUpdate)), plugin.clone()))
        .init_resource::<Heard>()
        .add_observer(|on: On<TagChanged>, mut heard: ResMut<Heard>| heard.changes.push((on.tag, on.old, on.new)))
        .add_observer(|on: On<FamilyGained>, mut heard: ResMut<Heard>| heard.gained.push(on.family))
        .add_observer(|on: On<TagTableRefused>, mut heard: ResMut<Heard>| heard.refusals.push(on.error.to_string()))
        .add_observer(|_: OnHero, all: Query<&Tags>, mut heard: ResMut<Heard>| heard.found.extend(all.iter().cloned()))
        .add_observer(|_: On<Fanfare>, all: Query<&Tags>, mut heard: ResMut<Heard>| {
            heard.found.extend(all.iter().cloned())
        })
        .add_server_event::<Fanfare>(Channel::Ordered)
        .replicate::<Hero>()
        .register_disabling_component::<Asleep>();
    app.finish();
    app
}

fn load_frost_mod(value_type: &str) {
    let name = "Effects.Debuff.Frost";
    let text = format!(r#"{{ "registered": true, "tags": ["{name}"], "types": {{ "{name}": "{value_type}" }} }}"#);
    registry::set_source("mod", Vocabulary::from_gptags(text.as_bytes()).unwrap()).unwrap();
}

impl Game {
    fn new(plugin: TagReplicationPlugin, clients: usize) -> Self {
        let client_registry = registry::isolated().handle();
        let _server_registry = registry::isolated();
        let mut game =
            Self { server: app(&plugin), clients: Vec::new(), sent: Vec::new(), client_registry, _server_registry };
        (0..clients).for_each(|_| game.join(&plugin));
        game
    }

    /// Connecting runs both apps in one call, so it is done while the two registries are still equal.
    fn join(&mut self, plugin: &TagReplicationPlugin) {
        let mut client = app(plugin);
        self.server.connect_client(&mut client);
        self.clients.push(client);
    }

    /// Runs the server, then the clients. Returns the bytes that each client was sent, of which it gets those on the
    /// channels that `arrives` accepts.
    fn step_with(&mut self, arrives: impl Fn(usize) -> bool) -> Vec<usize> {
        self.server.update();
        let mut sizes = vec![0; self.clients.len()];
        let sent: Vec<_> = self.server.world_mut().resource_mut::<ServerMessages>().drain_sent().collect();
        self.sent.extend(sent.iter().flat_map(|(.., message)| message.iter()));
        let _registry = self.client_registry.enter();
        for (client, size) in self.clients.iter_mut().zip(&mut sizes) {
            let id = **client.world().resource::<TestClientEntity>();
            for (_, channel, message) in sent.iter().filter(|(to, ..)| *to == id) {
                *size += message.len();
                if arrives(*channel) {
                    client.world_mut().resource_mut::<ClientMessages>().insert_received(*channel, message.clone());
                }
            }
            client.update();
            self.server.exchange_with_client(client);
        }
        sizes
    }

    fn step(&mut self) -> Vec<usize> {
        self.step_with(|_| true)
    }

    fn spawn(&mut self, tags: impl Into<Tags>) -> Entity {
        self.server.world_mut().spawn((Replicated, tags.into())).id()
    }

    fn on_server(&mut self, entity: Entity) -> Mut<'_, Tags> {
        self.server.world_mut().get_mut(entity).unwrap()
    }

    fn give_to(&mut self, entity: Entity, client: usize) {
        let owner = TagOwner(**self.clients[client].world().resource::<TestClientEntity>());
        self.server.world_mut().entity_mut(entity).insert(owner);
    }

    fn twin(&self, client: usize, entity: Entity) -> Entity {
        self.clients[client].world().resource::<ServerEntityMap>().to_client()[&entity]
    }

    fn on_client(&self, client: usize, entity: Entity) -> Option<Tags> {
        self.clients[client].world().get::<Tags>(self.twin(client, entity)).cloned()
    }

    fn heard(&mut self, client: usize) -> Heard {
        std::mem::take(&mut self.clients[client].world_mut().resource_mut::<Heard>())
    }

    fn client_has(&self, tag: Tag) -> bool {
        let _registry = self.client_registry.enter();
        tag.is_registered()
    }

    fn indexed(&self, client: usize, family: Tag) -> Vec<Entity> {
        self.clients[client].world().resource::<TagIndex>().with(family).collect()
    }
}

#[test]
fn changes_reach_the_clients_tags_events_and_index() {
    let mut game = Game::new(TagReplicationPlugin::new(), 1);
    let rat = game.spawn([SPEED]);
    game.step();
    assert_eq!(game.on_client(0, rat), Some([SPEED].into()));
    assert_eq!(game.heard(0).changes, [(SPEED, 0, 1)]);

    game.on_server(rat).set_raw(POISON, 3);
    game.step();
    let heard = game.heard(0);
    assert_eq!(heard.changes, [(POISON, 0, 3)]);
    assert_eq!(heard.gained, [tag!("Effects.Debuff"), POISON]);
    assert_eq!(game.indexed(0, tag!("Effects.Debuff")), [game.twin(0, rat)]);

    game.server.world_mut().entity_mut(rat).remove::<Tags>();
    game.step();
    assert_eq!(game.on_client(0, rat), None);
    assert_eq!(game.indexed(0, tag!("Effects")), []);

    game.server.world_mut().entity_mut(rat).insert(Tags::from([FIRE]));
    game.step();
    assert_eq!(game.on_client(0, rat), Some([FIRE].into()));
}

#[test]
fn a_change_costs_the_same_however_many_tags_are_held() {
    let mut game = Game::new(TagReplicationPlugin::new(), 1);
    let rat = game.spawn(Tags::from_iter((1..=200).map(|id| (Tag::from_id(id), id))));
    assert!(game.step()[0] > 1600);
    assert_eq!(game.step(), [0]);
    for round in 0..3 {
        game.on_server(rat).set_raw(FIRE, 1 - round % 2);
        let [size] = game.step()[..] else { unreachable!() };
        assert!(size <= 17, "the whole message, with replicon's header, took {size} bytes");
        assert_eq!(game.on_client(0, rat).as_ref(), Some(&*game.on_server(rat)));
    }
}

#[test]
fn a_client_catches_up_after_lost_messages_and_when_it_joins_late() {
    let plugin = TagReplicationPlugin::new();
    let mut game = Game::new(plugin.clone(), 1);
    let rat = game.spawn([SPEED]);
    game.step();
    // More losses than replicon keeps deltas for, and fewer.
    for losses in [100, 3] {
        for stacks in 1..=losses {
            game.on_server(rat).set_raw(POISON, stacks);
            game.on_server(rat).set_raw(FIRE, stacks % 2);
            game.step_with(|channel| channel != usize::from(ServerChannel::Mutations));
        }
        assert_ne!(game.on_client(0, rat).as_ref(), Some(&*game.on_server(rat)));
        game.step();
        assert_eq!(game.on_client(0, rat).as_ref(), Some(&*game.on_server(rat)));
    }

    game.join(&plugin);
    game.step();
    assert_eq!(game.on_client(1, rat).as_ref(), Some(&*game.on_server(rat)));
}

#[test]
fn only_the_owner_hears_of_its_families_and_nobody_of_hidden_ones() {
    let plugin = TagReplicationPlugin::new().hidden([tag!("Quest")]).owner_only([MORALE]);
    let mut game = Game::new(plugin, 2);
    let hero = game.spawn([SPEED, MORALE, tag!("Quest.Started")]);
    let public = Some(Tags::from([SPEED]));
    game.give_to(hero, 0);
    game.step();
    assert_eq!([game.on_client(0, hero), game.on_client(1, hero)], [Some([SPEED, MORALE].into()), public.clone()]);

    game.on_server(hero).add(tag!("Quest.Done"));
    assert_eq!(game.step(), [0, 0]);

    for (owner, morale) in [(0, 5), (1, 6), (0, 7)] {
        game.give_to(hero, owner);
        game.on_server(hero).set_raw(MORALE, morale + 10);
        game.step();
        game.on_server(hero).set_raw(MORALE, morale);
        assert_eq!(game.step()[1 - owner], 0);
        assert_eq!(game.on_client(owner, hero), Some([(SPEED, 1), (MORALE, morale)].into()));
        assert_eq!(game.on_client(1 - owner, hero), public);
    }

    game.server.world_mut().entity_mut(hero).remove::<TagOwner>();
    game.step();
    assert_eq!([game.on_client(0, hero), game.on_client(1, hero)], [public.clone(), public]);
}

#[test]
fn the_server_corrects_a_prediction_and_leaves_local_families_alone() {
    let mut game = Game::new(TagReplicationPlugin::new().only([tag!("Effects")]).local([tag!("Status")]), 1);
    let hero = game.spawn([SPEED, MORALE]);
    game.step();
    let twin = game.twin(0, hero);
    game.clients[0].world_mut().get_mut::<Tags>(twin).unwrap().edit(|tags| tags.extend([FIRE, POISON]));
    game.step();
    game.heard(0);

    game.on_server(hero).set_raw(SPEED, 2);
    game.step();
    assert_eq!(game.on_client(0, hero), Some([(SPEED, 2), (FIRE, 1)].into()));
    assert_eq!(game.heard(0).changes.len(), 2);
}

#[test]
fn a_client_learns_the_servers_mod_and_forgets_it_on_leaving() {
    let mut game = Game::new(TagReplicationPlugin::new(), 1);
    let rat = game.spawn([SPEED]);
    game.step();

    load_frost_mod("f32");
    game.on_server(rat).set(FROST.typed::<f32>(), 2.5);
    game.step();
    let _registry = game.client_registry.enter();
    assert_eq!(FROST.name(), Some("Effects.Debuff.Frost"));
    assert_eq!(game.on_client(0, rat).unwrap().sum_matching::<f32>(tag!("Effects.Debuff")), 2.5);
    assert_eq!(game.indexed(0, tag!("Effects.Debuff")), [game.twin(0, rat)]);

    game.server.disconnect_client(&mut game.clients[0]);
    assert!(!FROST.is_registered());
}

#[test]
fn tags_that_overtake_their_table_wait_for_it() {
    let mut game = Game::new(TagReplicationPlugin::new(), 1);
    let rat = game.spawn([SPEED]);
    game.step();

    load_frost_mod("u64");
    game.on_server(rat).add(FROST);
    game.server.update();
    let _registry = game.client_registry.enter();
    let mut sent: Vec<_> = game.server.world_mut().resource_mut::<ServerMessages>().drain_sent().collect();
    sent.sort_by_key(|(_, channel, _)| *channel);
    assert_eq!(sent.len(), 2, "the new state, then the table");
    for ((_, channel, message), expected) in sent.into_iter().zip([Tags::from([SPEED]), Tags::from([SPEED, FROST])]) {
        game.clients[0].world_mut().resource_mut::<ClientMessages>().insert_received(channel, message);
        game.clients[0].update();
        assert_eq!(game.on_client(0, rat), Some(expected));
    }
}

#[test]
fn a_client_whose_mod_contradicts_the_servers_is_told_why() {
    let mut game = Game::new(TagReplicationPlugin::new(), 1);
    load_frost_mod("f32");
    let on_the_client = game.client_registry.enter();
    load_frost_mod("i32");
    drop(on_the_client);
    let rat = game.spawn([SPEED]);
    game.step();
    let refusals = game.heard(0).refusals;
    assert!(
        refusals[0].contains("`Effects.Debuff.Frost` has the type f32 on the server, but i32 here"),
        "{refusals:?}"
    );
    assert_eq!(game.on_client(0, rat), Some(Tags::new()));
}

#[test]
fn a_saved_world_has_all_the_tags() {
    let mut game = Game::new(TagReplicationPlugin::new().hidden([MORALE]), 1);
    game.spawn([SPEED, MORALE]);
    game.step();
    let mut saved = bevy_world_serialization::DynamicWorld::default();
    bevy_replicon::world_serialization::replicate_into(&mut saved, game.server.world());
    let components = Vec::from_iter(saved.entities.iter().flat_map(|entity| &entity.components));
    let [tags] = components[..] else { panic!("not one component: {components:?}") };
    assert_eq!(tags.try_downcast_ref(), Some(&Tags::from([SPEED, MORALE])));
}

#[test]
fn a_client_that_becomes_the_server_sends_its_tags() {
    let plugin = TagReplicationPlugin::new().owner_only([MORALE]);
    let mut game = Game::new(plugin.clone(), 1);
    let hero = game.spawn([SPEED, MORALE]);
    game.give_to(hero, 0);
    game.step();
    let (hero, mut host) = (game.twin(0, hero), game.clients.remove(0));
    game.server.disconnect_client(&mut host);
    host.world_mut().entity_mut(hero).insert(Replicated);
    game.server = host;
    game.join(&plugin);
    (0..3).for_each(|_| _ = game.step());
    assert_eq!(game.on_client(0, hero), Some([SPEED].into()));
}

#[test]
fn a_disabled_entity_is_replicated() {
    let mut game = Game::new(TagReplicationPlugin::new(), 1);
    let rat = game.spawn([SPEED]);
    game.server.world_mut().entity_mut(rat).insert(Asleep);
    game.step();
    let twin = game.twin(0, rat);
    game.clients[0].world_mut().entity_mut(twin).insert(Asleep);
    game.on_server(rat).add(FIRE);
    game.step();
    assert_eq!(game.on_client(0, rat), Some([SPEED, FIRE].into()));
}

#[test]
fn what_arrives_with_a_spawn_finds_its_tags() {
    let plugin = TagReplicationPlugin::new().owner_only([MORALE]);
    let mut game = Game::new(plugin.clone(), 1);
    let hero = game.server.world_mut().spawn((Replicated, Hero, Tags::from([SPEED, MORALE]))).id();
    game.give_to(hero, 0);
    game.server.world_mut().server_trigger(ToClients { targets: SendTargets::All, message: Fanfare });
    game.step();
    assert_eq!(game.heard(0).found, [Tags::from([SPEED, MORALE]), Tags::from([SPEED, MORALE])]);

    game.join(&plugin);
    game.step();
    assert_eq!(game.heard(1).found, [Tags::from([SPEED])]);
}

#[test]
fn no_byte_names_a_hidden_family_and_a_mod_that_the_server_drops_leaves() {
    let mut game = Game::new(TagReplicationPlugin::new().hidden([tag!("Quest")]), 1);
    game.spawn([SPEED, tag!("Quest.Done")]);
    load_frost_mod("u64");
    game.step();
    assert!(game.client_has(FROST));
    registry::remove_source("mod");
    game.step();
    assert!(!game.client_has(FROST));

    let has = |trace: &[u8]| game.sent.windows(trace.len()).any(|bytes| bytes == trace);
    assert!(has(b"Frost") && !has(b"Quest") && !has(&tag!("Quest.Done").id().to_le_bytes()));
}

fn load_library(seconds: u32) {
    let venom = serde_json::json!({
        "tag": "Spell.Venom", "grants": ["Effects.Debuff.Poison"], "seconds": seconds,
        "period": 1, "each_period": "Stat.Morale -= 1",
    });
    let library = serde_json::json!({ "effects": [venom, { "tag": "Quest.Started", "seconds": 9 }] });
    gptags_bevy::effects::library::set_source("combat", serde_json::from_value(library).unwrap()).unwrap();
}

impl Game {
    fn effects(&self, client: usize, entity: Entity) -> &RemoteEffects {
        self.clients[client].world().get(self.twin(client, entity)).unwrap()
    }

    /// A step in which this much time passes everywhere.
    fn wait(&mut self, entity: Entity, time: Duration) -> Vec<usize> {
        self.on_server(entity).effects_mut().advance(time).unwrap();
        self.clients.iter_mut().for_each(|it| _ = it.insert_resource(TimeUpdateStrategy::ManualDuration(time)));
        self.step()
    }
}

#[test]
fn effects_arrive_with_their_times_and_this_clients_sources() {
    let plugin = TagReplicationPlugin::new().hidden([tag!("Quest")]);
    let mut game = Game::new(plugin.clone(), 1);
    load_library(5);
    (0..9).for_each(|_| _ = game.clients[0].world_mut().spawn_empty());
    let (rat, witch, unseen) = (game.spawn([SPEED]), game.spawn([SPEED]), game.server.world_mut().spawn_empty().id());
    for caster in [witch, unseen] {
        let curse = action!("apply target:Spell.Venom; apply target:Quest.Started");
        game.server.world_mut().entity_mut(caster).apply_tag_action(curse, [(scope!("target"), rat)]);
    }
    game.wait(rat, Duration::ZERO);
    let sources = Vec::from_iter(game.effects(0, rat).applications().map(|shown| shown.source));
    assert_eq!(sources, [game.twin(0, witch).to_bits(), 0]);
    assert_eq!(game.on_client(0, rat).unwrap().value(POISON), 2);

    let tenth = Duration::from_millis(100);
    assert_eq!([(); 5].map(|()| game.wait(rat, tenth)[0]), [0; 5]);
    assert_eq!(game.effects(0, rat).remaining(tag!("Effects.Debuff")), Some(45 * tenth));
    game.join(&plugin);
    game.wait(rat, Duration::ZERO);
    assert_eq!(game.effects(1, rat).remaining(POISON), Some(45 * tenth));

    (0..45).for_each(|_| _ = game.wait(rat, tenth));
    assert_eq!([0, 1].map(|client| game.effects(client, rat).applications().len()), [0, 0]);
}

#[test]
fn an_owner_predicts_if_it_has_the_servers_library() {
    let mut game = Game::new(TagReplicationPlugin::new().local([tag!("Status")]), 2);
    load_library(5);
    let hero = game.spawn([SPEED]);
    game.give_to(hero, 0);
    game.server.world_mut().entity_mut(hero).insert(Predicted::default());
    game.step();
    let (twin, clients) = (game.twin(0, hero), game.client_registry);
    assert!(game.clients[0].world().get::<ServerSet>(twin).is_none());
    assert_eq!(game.on_client(0, hero), Some([SPEED].into()));

    let (mut prediction, cast) = (gptags_bevy::net::Prediction::new(), action!("apply Spell.Venom"));
    let guard = clients.enter();
    load_library(5);
    drop(guard);
    game.step();
    let guard = clients.enter();
    let mut own = game.clients[0].world_mut().get_mut::<Tags>(twin).unwrap();
    own.add(FIRE);
    for _ in 0..2 {
        own.apply_action(&cast).unwrap();
        prediction.push(cast.clone());
    }
    drop(guard);

    // The server has played one of the two casts, and something that the client could not foresee.
    game.on_server(hero).apply_action(&action!("apply Spell.Venom; Stat.Morale = 7")).unwrap();
    game.server.world_mut().entity_mut(hero).insert(Predicted { played: 1 });
    game.step();
    let _guard = clients.enter();
    let ServerSet { set, played, .. } = game.clients[0].world().get::<ServerSet>(twin).unwrap().clone();
    let mut own = game.clients[0].world_mut().get_mut::<Tags>(twin).unwrap();
    prediction.correct(&mut own.effects_mut(), &set, played, |set, cast| set.run(cast).unwrap());
    assert!(own.effects().applications().map(|it| it.source).eq([twin.to_bits(); 2]));
    assert_eq!(own.effects().tags(), &[(SPEED, 1), (FIRE, 1), (POISON, 2), (MORALE, 7)].into());
    assert!(game.clients[1].world().get::<ServerSet>(game.twin(1, hero)).is_none());
}

impl Game {
    /// Gives the server and the clients one library.
    fn define(&self, library: serde_json::Value) {
        let define =
            || gptags_bevy::effects::library::set_source("all", serde_json::from_value(library.clone()).unwrap());
        define().unwrap();
        let _clients = self.client_registry.enter();
        define().unwrap();
    }
}

#[test]
fn neither_a_range_nor_a_multiplier_on_the_client_bends_the_servers_values() {
    let mut game = Game::new(TagReplicationPlugin::new().hidden([tag!("Quest")]).local([tag!("Status")]), 2);
    game.define(serde_json::json!({
        "ranges": { "Stat.Health": [0, 100] },
        "effects": [
            { "tag": "Quest.Started", "modifiers": ["Stat.Health += 20", "Stat.Power += 10"] },
            { "tag": "Spell.Venom", "modifiers": ["Stat.Power *= 0.5"] },
            { "tag": "Status.OnFire", "grants": ["Status.OnFire"], "modifiers": ["Stat.Power *= 0.5"] },
        ],
    }));
    let hero = game.spawn(collection! { "Stat.Health": 100, "Stat.Power": 10 });
    game.give_to(hero, 0);
    game.server.world_mut().entity_mut(hero).insert(Predicted::default());
    game.step();
    for client in 0..2 {
        let (twin, _clients) = (game.twin(client, hero), game.client_registry.enter());
        game.clients[client].world_mut().entity_mut(twin).apply_tag_action(action!("apply Status.OnFire"), []);
    }
    game.on_server(hero).apply_action(&action!("apply Quest.Started; apply Spell.Venom")).unwrap();
    game.step();
    let _clients = game.client_registry.enter();
    let predicted = &game.clients[0].world().get::<ServerSet>(game.twin(0, hero)).unwrap().set;
    assert_eq!(predicted.tags(), &collection! { "Stat.Health": 120, "Stat.Power": 10 });
    let shown = collection! { "Stat.Health": 120, "Stat.Power": 10, "Status.OnFire": 1 };
    assert_eq!(game.on_client(1, hero).unwrap().effects().tags(), &shown);
}

#[test]
fn times_are_put_right_when_the_servers_effects_have_stood_still() {
    let mut game = Game::new(TagReplicationPlugin::new(), 1);
    load_library(5);
    let rat = game.spawn([SPEED]);
    game.on_server(rat).apply_action(&action!("apply Spell.Venom")).unwrap();
    for app in game.clients.iter_mut().chain([&mut game.server]) {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)));
    }
    (0..60).for_each(|_| _ = game.step());
    assert!(game.effects(0, rat).remaining(POISON) >= Some(Duration::from_millis(4_500)));
}
