//! The files that the release wrote.

use crate::Mod;
use gptags::{Arithmetic, Comparison, Logic, Operand, Tag, TagCollection, TagCondition, TagOperation, TagQuery};
use gptags::{ValueType, Vocabulary, key, query, registry, tag};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

macro_rules! stored {
    ($($name:expr),+) => { include_bytes!(concat!("../files/", $($name),+)).as_slice() };
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Save {
    tags: Vec<Tag>,
    hero: TagCollection,
    empty: TagCollection,
    queries: Vec<TagQuery>,
    operands: Vec<Operand>,
    conditions: Vec<TagCondition>,
    operations: Vec<TagOperation>,
}

#[derive(Serialize, Deserialize)]
struct ByName {
    #[serde(with = "gptags::by_name")]
    save: Save,
}

/// What the files hold. They were written with a mod that listed `Pet.Kat`, which was the `pet`.
fn save(pet: &str) -> Save {
    use Arithmetic::*;
    use Comparison::*;
    let (pet, level) = (Tag::from_name(pet), tag!("Hero.Level"));
    let mut hero = TagCollection::from([(level, u64::MAX), (tag!("Hex.Sleep"), 1), (pet, 3), (Tag::from_id(77), 5)]);
    hero.set(key!("Hero.Health"), 0.1);
    hero.set(key!("Hero.MaxHealth"), f32::INFINITY);
    hero.set(key!("Hero.Mood"), -4);
    hero.set(key!("Hero.Debt"), i64::MIN);
    hero.set(key!("Hero.Luck"), 0.1 + 0.2);
    hero.set(key!("Hero.Awake"), true);
    hero.set(key!("Hero.Role"), pet);
    let operands: Vec<Operand> = vec![
        3_u64.into(),
        (-3).into(),
        2.5.into(),
        (0.1 + 0.2).into(),
        u64::MAX.into(),
        key!("Hero.Mood").into(),
        pet.into(),
    ];
    let mut conditions: Vec<_> = [Exists, NotExists, Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual]
        .into_iter()
        .zip([Logic::And, Logic::Or, Logic::Xor].into_iter().cycle())
        .map(|(comparison, logic)| TagCondition::new(level).compare(comparison, 2).logic(logic))
        .collect();
    conditions.extend([Is, IsNot].map(|comparison| TagCondition::new(tag!("Hero.Role")).compare_with(comparison, pet)));
    conditions.push(TagCondition::new(pet).exact(false));
    let mut operations =
        Vec::from([Set, Add, Sub, Mul, Div, Min, Max].map(|it| TagOperation::new(level).arithmetic(it, 2)));
    operations.push(TagOperation::new(pet).when([TagCondition::new(pet)]).guard(query!("not Hex")));
    let queries = vec![
        TagQuery::default(),
        query!("(Hex or exact(Boon.Haste)) and not Hero.Mood < -2.5 xor Hero.Health >= Hero.MaxHealth"),
        query!("Hero.Role is Role.Melee or Hero.Role == tag(Role.Mage)"),
    ];
    let tags = vec![tag!("Hex.Sleep"), pet, Tag::from_id(77), Tag::NONE];
    Save { tags, hero, empty: TagCollection::new(), queries, operands, conditions, operations }
}

fn read_each<T: DeserializeOwned>([json, ron, toml, postcard, cbor]: [&[u8]; 5]) -> [T; 5] {
    [
        serde_json::from_slice(json).unwrap(),
        ron::de::from_bytes(ron).unwrap(),
        toml::from_slice(toml).unwrap(),
        postcard::from_bytes(postcard).unwrap(),
        ciborium::from_reader(cbor).unwrap(),
    ]
}

fn every_save_loads_with(pet: &str) {
    macro_rules! formats {
        ($name:literal) => {
            [
                stored!($name, ".json"),
                stored!($name, ".ron"),
                stored!($name, ".toml"),
                stored!($name, ".postcard"),
                stored!($name, ".cbor"),
            ]
        };
    }
    for loaded in read_each::<Save>(formats!("save")) {
        assert_eq!(loaded, save(pet));
    }
    for loaded in read_each::<ByName>(formats!("save-by-name")) {
        assert_eq!(loaded.save, save(pet));
    }
}

#[test]
fn saves_load_with_their_mod() {
    let _mod = Mod::load(r#""tags": ["Pet.Kat"]"#);
    every_save_loads_with("Pet.Kat");
}

#[test]
fn saves_load_without_their_mod() {
    every_save_loads_with("Pet.Kat");
}

#[test]
fn saves_load_after_a_rename() {
    let _mod = Mod::load(r#""tags": ["Pet.Cat"], "redirects": { "Pet.Kat": "Pet.Cat" }"#);
    every_save_loads_with("Pet.Cat");
}

#[test]
fn what_is_saved_now_loads_too() {
    let save = save("Pet.Kat");
    assert_eq!(postcard::from_bytes::<Save>(&postcard::to_allocvec(&save).unwrap()).unwrap(), save);
    let json = gptags::by_name::serialize(&save, serde_json::value::Serializer).unwrap();
    assert_eq!((&json["tags"][0], &json["hero"]["Hero.Mood"]), (&"Hex.Sleep".into(), &"i32:-4".into()));
    assert_eq!(gptags::by_name::deserialize::<Save, _>(json).unwrap(), save);
    assert_eq!(serde_json::to_string(&TagCollection::from([(Tag::from_id(77), 5)])).unwrap(), "[[77,5]]");
}

fn fingerprint(file: &[u8]) -> u64 {
    str::from_utf8(file).unwrap().trim().parse().unwrap()
}

#[test]
fn the_game_has_the_same_fingerprint() {
    let compiled = Vocabulary::from_tagbin(stored!("game.tagbin")).unwrap();
    let found = [registry::fingerprint(), registry::snapshot().fingerprint(), compiled.fingerprint()];
    assert_eq!(found, [fingerprint(stored!("game.fingerprint")); 3]);
}

#[test]
fn tag_files_open_in_every_encoding() {
    let files = [
        stored!("pets-utf8.gptags"),
        stored!("pets-utf8-mark-crlf.gptags"),
        stored!("pets-utf16le.gptags"),
        stored!("pets-utf16be.gptags"),
        stored!("pets-utf16le-mark.gptags"),
        stored!("pets-utf16be-mark.gptags"),
    ];
    let compiled = Vocabulary::from_tagbin(stored!("pets.tagbin")).unwrap();
    for pets in files.map(|bytes| Vocabulary::from_gptags(bytes).unwrap()).into_iter().chain([compiled]) {
        assert_eq!(Vec::from_iter(pets.names()), ["Pet", "Pet.Age", "Pet.Cat"]);
        assert_eq!(Vec::from_iter(pets.types()), [("Pet.Age", ValueType::F32)]);
        assert_eq!(Vec::from_iter(pets.redirects()), [("Pet.Kat", "Pet.Cat")]);
        assert_eq!(pets.fingerprint(), fingerprint(stored!("pets.fingerprint")));
    }
}

#[test]
fn a_tagbin_without_a_trailer_has_ids_and_no_names() {
    let pets = Vocabulary::from_tagbin(stored!("pets-without-trailer.tagbin")).unwrap();
    assert_eq!((pets.len(), pets.names().count()), (3, 0));
    assert_eq!(Vocabulary::from_tagbin(stored!("pets-nameless.tagbin")).as_ref(), Ok(&pets));
    assert!(pets.tags().any(|tag| tag == Tag::from_name("Pet.Cat")));
    assert_eq!(pets.fingerprint(), fingerprint(stored!("pets-without-trailer.fingerprint")));
}
