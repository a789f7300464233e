//! A value keeps its meaning, in whatever order a game loads, adds mods, reloads and saves.

use crate::{fresh, seeded, t, vocabulary};
use gptags::{
    Arithmetic, CollectionIndex, Tag, TagAction, TagCollection, TagQuery, ValueType, Vocabulary, action, collection,
    formula, key, query, registry, tag,
};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::json;
use std::collections::BTreeMap;

const BEFORE: &str = r#""tags": ["Might", "Hex.Venom"], "types": {"Might": "i32"}"#;
const AFTER: &str = r#""tags": ["Might", "Hex.Venom.Weak"], "types": {"Might": "f32"},
    "history": {"Might": [{"type": "i32"}], "Hex.Venom": [{"became": "Hex.Venom.Weak"}]}"#;

fn set(fields: &str) {
    registry::set_source("mod", vocabulary(fields)).unwrap();
}

fn old_hero() -> TagCollection {
    [(t("Might"), 5), (t("Hex.Venom"), 2)].into()
}

fn assert_converted(hero: &TagCollection) {
    assert_eq!(format!("{hero:?}"), "{Hex.Venom.Weak: 2, Might: 5.0}");
    assert_eq!(hero.get(t("Might").typed::<f32>()), 5.0);
    assert!(hero.contains(t("Hex.Venom")) && !hero.contains_exact(t("Hex.Venom")));
    assert_eq!(&TagCollection::from_saved(hero.to_saved()), hero);
}

#[test]
fn a_reload_converts_collections_indexes_and_rules_without_a_call() {
    let _registry = fresh();
    set(BEFORE);
    let (mut hero, index) = (old_hero(), CollectionIndex::from_iter([old_hero()]));
    let asked: TagQuery = "Might == 5 and exact(Hex.Venom) and Hex.Venom".parse().unwrap();
    let dose: TagAction = "Hex.Venom += 1; Might /= 2".parse().unwrap();
    assert_eq!(index.count(&asked), 1);
    set(AFTER);
    assert_converted(&hero);
    assert_eq!(asked.to_string(), "Might == 5 and exact(Hex.Venom.Weak) and Hex.Venom");
    assert!(asked.matches(&hero) && index.count(&asked) == 1);
    dose.apply(&mut hero).unwrap();
    assert_eq!(format!("{hero:?}"), "{Hex.Venom.Weak: 3, Might: 2.5}");
}

#[test]
fn a_save_may_come_before_its_mod_with_any_calls_after_it() {
    let calls: [fn(&mut TagCollection); 3] = [TagCollection::refresh, TagCollection::follow_redirects, |_| {}];
    for (first, second) in calls.into_iter().flat_map(|first| calls.map(|second| (first, second))) {
        let _registry = fresh();
        let mut hero = TagCollection::from_saved(old_hero().iter().map(|(tag, raw)| (tag.id(), raw)));
        set(AFTER);
        first(&mut hero);
        second(&mut hero);
        assert_converted(&hero);
    }
}

#[test]
fn a_type_that_a_designer_edits_and_takes_back_needs_no_history() {
    let _registry = fresh();
    set(BEFORE);
    let hero = old_hero();
    for fields in [&BEFORE.replace("i32", "f64"), BEFORE, &AFTER.replace("Weak", "Mild"), BEFORE] {
        set(fields);
        assert_eq!(hero.number(t("Might")), 5.0, "{fields}");
    }
    assert_eq!(hero, old_hero());
}

/// Reloads the demo's files with some words replaced, and with more fields in the file that lists `Stat.Level`.
fn reload_game(edit: impl Fn(String) -> String, more: serde_json::Value) {
    let read = |path: &String| {
        let text = std::fs::read_to_string(format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let mut file: serde_json::Value = serde_json::from_str(&edit(text.clone())).unwrap();
        for (field, items) in more.as_object().unwrap().iter().filter(|_| text.contains("\"Stat.Level\"")) {
            items.as_object().unwrap().iter().for_each(|(key, item)| file[field][key] = item.clone());
        }
        Vocabulary::from_gptags(file.to_string().as_bytes()).unwrap()
    };
    let files = Vec::from_iter(registry::sources().map(|path| (read(&path), path)));
    registry::update_sources(files.iter().map(|(file, path)| (path.as_str(), Some(file)))).unwrap();
}

#[test]
fn compiled_names_and_keys_go_on_working_after_a_reload() {
    let _registry = fresh();
    let mut hero = collection! { "Stat.Level": 5, "Effects.Debuff.Slow": 2, "Player.Class": "Classes.Melee.Knight" };
    let (sender, heard) = std::sync::mpsc::channel();
    hero.subscribe_exact(tag!("Stat.Level"), move |change| sender.send(change.to_string()).unwrap());
    reload_game(
        |text| text.replace("Debuff.Slow", "Debuff.Mired").replace("Melee.Knight", "Melee.Rider"),
        json!({
            "types": { "Stat.Level": "f64" },
            "history": { "Stat.Level": [{ "type": tag!("Stat.Level").value_type().name() }] },
            "redirects": { "Effects.Debuff.Slow": "Effects.Debuff.Mired", "Classes.Melee.Knight": "Classes.Melee.Rider" },
        }),
    );
    assert_eq!((hero.get(key!("Stat.Level")), hero.value(tag!("Effects.Debuff.Slow"))), (5, 2));
    assert!(query!("Effects.Debuff.Slow and Stat.Level == 5 and Player.Class is Classes.Melee.Knight").matches(&hero));
    assert!(hero.get(key!("Player.Class")).matches(tag!("Classes.Melee.Knight")));
    assert_eq!(formula!("Stat.Level * Effects.Debuff.Slow").eval(&hero), 10.0);

    hero.update(key!("Stat.Level"), Arithmetic::Add, 1);
    hero.set(key!("Player.Class"), tag!("Classes.Melee.Knight"));
    action!("Effects.Debuff.Slow += 1").apply(&mut hero).unwrap();
    assert_eq!(format!("{hero:?}"), "{Effects.Debuff.Mired: 3, Player.Class: Classes.Melee.Rider, Stat.Level: 6.0}");
    assert_eq!(Vec::from_iter(heard.try_iter()), ["Stat.Level: 5.0 -> 6.0"]);

    reload_game(|text| text, json!({}));
    assert_eq!(hero, collection! { "Stat.Level": 6, "Effects.Debuff.Slow": 3, "Player.Class": "Classes.Melee.Knight" });
}

#[test]
fn a_subscriber_follows_its_tag_through_a_rename() {
    let _registry = fresh();
    set(BEFORE);
    let (mut hero, (sender, heard)) = (old_hero(), std::sync::mpsc::channel());
    hero.subscribe_presence(t("Hex.Venom"), move |present| sender.send(present).unwrap());
    set(r#""tags": ["Toxin"], "redirects": {"Hex.Venom": "Toxin"}"#);
    hero.refresh();
    hero.remove(t("Toxin"));
    assert_eq!(Vec::from_iter(heard.try_iter()), [false]);
}

#[test]
fn a_collection_that_is_only_read_does_not_grow_while_a_mod_comes_and_goes() {
    let _registry = fresh();
    let hero = old_hero();
    let cycle = || {
        set(AFTER);
        assert!(hero.contains(t("Hex")));
        registry::remove_source("mod");
        assert!(!hero.contains(t("Hex")));
    };
    (0..3).for_each(|_| cycle());
    assert_eq!(allocation_counter::measure(|| (0..100).for_each(|_| cycle())).bytes_current, 0);
}

/// What a value means.
#[derive(Clone, Debug, PartialEq)]
enum Meant {
    Number(f64),
    Tag(String),
}

/// One release of a mod, and what has become in it of the values of each save so far.
#[derive(Clone, Default)]
struct Release {
    /// Its leaves, with their types.
    leaves: BTreeMap<String, &'static str>,
    parents: BTreeMap<String, &'static str>,
    redirects: BTreeMap<String, String>,
    history: BTreeMap<String, Vec<serde_json::Value>>,
    saves: Vec<BTreeMap<String, Meant>>,
}

impl Release {
    fn first() -> Self {
        let leaves = [("A", "i32"), ("B", "f32"), ("C", "u64"), ("D", "tag"), ("E", "tag")];
        Self { leaves: leaves.map(|(name, ty)| (name.to_owned(), ty)).into(), ..Self::default() }.with_a_save()
    }

    /// Adds a save that has every leaf.
    fn with_a_save(mut self) -> Self {
        let names = Vec::from_iter(self.leaves.keys());
        let value = |nth: usize, ty| match ty {
            "tag" => Meant::Tag(names[(nth + self.saves.len()) % names.len()].clone()),
            "f32" | "f64" => Meant::Number(nth as f64 + 1.5),
            _ => Meant::Number(nth as f64 + 1.0),
        };
        let save = self.leaves.iter().enumerate().map(|(nth, (name, ty))| (name.clone(), value(nth, *ty))).collect();
        self.saves.push(save);
        self
    }

    fn move_values(&mut self, old: &str, new: &str) {
        let today = |name: String| if name == old { new.to_owned() } else { name };
        let moved =
            |(name, value)| (today(name), if let Meant::Tag(tag) = value { Meant::Tag(today(tag)) } else { value });
        self.saves.iter_mut().for_each(|save| *save = std::mem::take(save).into_iter().map(moved).collect());
        let ty = self.leaves.remove(old).unwrap();
        self.leaves.insert(new.to_owned(), ty);
    }

    /// The next release, after a change of type, a rename, a split or a reused name.
    fn edited(&self, kind: u8, pick: usize) -> Self {
        let (mut next, (name, &ty)) = (self.clone(), self.leaves.iter().nth(pick % self.leaves.len()).unwrap());
        let (new_type, new_name) = (["i32", "f32", "u64", "f64"][pick / 16 % 4], format!("N{}", self.saves.len()));
        let mut note = |name: &str, entry| next.history.entry(name.to_owned()).or_default().push(entry);
        match (kind, self.redirects.iter().nth(pick % self.redirects.len().max(1))) {
            (0 | 1, _) if ty != "tag" && ty != new_type => {
                note(name, json!({ "type": ty }));
                next.leaves.insert(name.clone(), new_type);
                for value in next.saves.iter_mut().filter_map(|save| save.get_mut(name)) {
                    if let (Meant::Number(number), "i32" | "u64") = (value, new_type) {
                        *number = number.trunc();
                    }
                }
            }
            (2, _) => {
                let child = format!("{name}.{new_name}");
                note(name, json!({ "became": child }));
                next.move_values(name, &child);
                next.parents.insert(name.clone(), ty);
            }
            // With more meanings behind the redirect, each would need an entry.
            (3, Some((old, new))) if self.leaves.contains_key(new) && !self.history.contains_key(new) => {
                note(old, json!({ "became": new }));
                next.redirects.remove(old);
                next.leaves.insert(old.clone(), new_type);
            }
            _ => {
                if self.history.contains_key(name) {
                    note(name, json!({ "became": new_name }));
                }
                next.move_values(name, &new_name);
                next.redirects.insert(name.clone(), new_name);
            }
        }
        next.with_a_save()
    }

    fn install(&self) {
        let mut types = BTreeMap::from_iter(self.leaves.iter().chain(&self.parents));
        let tags = Vec::from_iter(types.keys().copied());
        types.retain(|_, ty| **ty != "u64");
        let file = json!({ "registered": true, "tags": tags, "types": types, "redirects": self.redirects, "history": self.history });
        registry::set_source("mod", Vocabulary::from_gptags(file.to_string().as_bytes()).unwrap()).unwrap();
    }

    /// A game that holds one of its saves, with rules about all that is in it. It must be installed.
    fn game(&self, save: usize) -> Game {
        let mut hero = TagCollection::new();
        for (name, value) in &self.saves[save] {
            match value {
                Meant::Number(number) => hero.apply_with(t(name), Arithmetic::Set, *number),
                Meant::Tag(tag) => hero.set_raw(t(name), t(tag).id()),
            }
        }
        let terms = self.saves[save].keys().map(|name| format!("exact({name}) and {name}"));
        Game { hero, query: Vec::from_iter(terms).join(" and ").parse().unwrap() }
    }
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Game {
    hero: TagCollection,
    query: TagQuery,
}

impl Game {
    fn save(&self, by_name: bool) -> Vec<u8> {
        let mut json = serde_json::Serializer::new(Vec::new());
        gptags::by_name::serialize(self, &mut json).unwrap();
        if by_name { json.into_inner() } else { postcard::to_allocvec(self).unwrap() }
    }

    fn load(bytes: &[u8], by_name: bool) -> Self {
        match by_name {
            true => gptags::by_name::deserialize(&mut serde_json::Deserializer::from_slice(bytes)).unwrap(),
            false => postcard::from_bytes(bytes).unwrap(),
        }
    }

    fn meanings(&self) -> BTreeMap<String, Meant> {
        let meant = |tag: Tag, raw| match tag.value_type() {
            ValueType::Tag => Meant::Tag(Tag::from_id(raw).to_string()),
            _ => Meant::Number(self.hero.number(tag)),
        };
        self.hero.iter().map(|(tag, raw)| (tag.to_string(), meant(tag, raw))).collect()
    }
}

#[derive(Clone, Debug)]
enum Step {
    /// Installs the mod, this many releases on from the last time.
    Install(usize),
    Uninstall,
    /// Loads the first save again, whatever is installed.
    Load,
    SaveAndLoad(bool),
    /// Saves, and loads in a new process that does not have the mod.
    Restart(bool),
    Read,
    Write,
    Refresh,
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        4 => (0..3usize).prop_map(Step::Install),
        1 => Just(Step::Uninstall),
        1 => Just(Step::Load),
        1 => any::<bool>().prop_map(Step::SaveAndLoad),
        1 => any::<bool>().prop_map(Step::Restart),
        1 => Just(Step::Read),
        1 => Just(Step::Write),
        1 => Just(Step::Refresh),
    ]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_order_ends_where_registering_everything_first_would(
        edits in vec((0..5u8, 0..64usize), 0..7),
        saved_in in 0..8usize,
        by_name: bool,
        steps in vec(step(), 0..12),
    ) {
        let mut releases = vec![Release::first()];
        edits.iter().for_each(|&(kind, pick)| releases.push(releases[releases.len() - 1].edited(kind, pick)));
        let (saved_in, last) = (saved_in % releases.len(), &releases[releases.len() - 1]);
        let mut processes = vec![fresh()];
        releases[saved_in].install();
        let save = releases[saved_in].game(saved_in).save(by_name);
        processes.push(fresh());
        last.install();
        let Game { hero, query } = Game::load(&save, by_name);
        // It is false if a tag has become a parent, and what it became has then left that family.
        let (expected_query, expected_answer) = (query.to_string(), query.matches(&hero));

        processes.push(fresh());
        let (mut game, mut installed) = (Game::load(&save, by_name), 0);
        for step in steps {
            match step {
                Step::Install(later) => {
                    installed = (installed + later).min(releases.len() - 1);
                    releases[installed].install();
                }
                Step::Uninstall => _ = registry::remove_source("mod"),
                Step::Load => game = Game::load(&save, by_name),
                Step::SaveAndLoad(by_name) => game = Game::load(&game.save(by_name), by_name),
                Step::Restart(by_name) => {
                    let save = game.save(by_name);
                    processes.push(fresh());
                    game = Game::load(&save, by_name);
                }
                Step::Read => _ = game.query.matches(&game.hero),
                Step::Write => game.hero.remove(tag!("Quest.Done")),
                Step::Refresh => game.hero.refresh(),
            }
        }
        last.install();
        let ended = (game.meanings(), game.query.to_string(), game.query.matches(&game.hero));
        processes.into_iter().rev().for_each(drop);
        prop_assert_eq!(ended, (last.saves[saved_in].clone(), expected_query, expected_answer));
    }
}

#[test]
fn a_mod_that_comes_beside_a_reload_of_another_file_finds_its_values_as_they_were_saved() {
    let _registry = fresh();
    let [pets, typed] =
        [r#""tags": ["Pet.Owl"]"#, r#""tags": ["Pet.Owl"], "types": {"Pet.Owl": "f32"}"#].map(vocabulary);
    registry::set_source("pets", pets.clone()).unwrap();
    set(BEFORE);
    let hero = TagCollection::from_saved([(t("Pet.Owl").id(), 1.5_f32.to_bits().into())]);
    for (weights, fields) in [(Some(&typed), AFTER), (None, BEFORE), (Some(&typed), AFTER)] {
        registry::update_sources([("weights", weights), ("pets", Some(&pets)), ("mod", Some(&vocabulary(fields)))])
            .unwrap();
        assert_eq!(hero.get(t("Pet.Owl").typed::<f32>()), 1.5);
    }
}

#[test]
fn a_wider_float_gets_the_number_that_was_written() {
    let _registry = fresh();
    let typed = |ty| set(&format!(r#""tags": ["Narrow", "Wide"], "types": {{"Narrow": "{ty}", "Wide": "f64"}}"#));
    typed("f32");
    let mut hero = TagCollection::new();
    "Narrow = 0.9; Wide = Narrow; require Wide == Narrow".parse::<TagAction>().unwrap().apply(&mut hero).unwrap();
    typed("f64");
    assert_eq!(format!("{hero:?}"), "{Narrow: 0.9, Wide: 0.9}");
}

#[test]
fn all_of_an_operation_follows_a_rename() {
    let _registry = fresh();
    set(r#""tags": ["Old"]"#);
    let capped: gptags::TagOperation = "Old += 1 if Old < 2".parse().unwrap();
    set(r#""tags": ["New"], "redirects": {"Old": "New"}"#);
    let mut hero = TagCollection::new();
    assert_eq!([(); 3].map(|()| capped.apply(&mut hero)), [true, true, false]);
    assert_eq!(format!("{hero:?}"), "{New: 2}");
}

#[test]
fn a_tag_that_a_redirect_moves_has_its_parent() {
    let _registry = fresh();
    set(r#""tags": ["Home", "Away.Child"]"#);
    registry::unregister("Home").unwrap();
    registry::set_source("patch", vocabulary(r#""redirects": {"Away": "Home"}"#)).unwrap();
    assert!(registry::all().any(|tag| tag == t("Home.Child")));
}
