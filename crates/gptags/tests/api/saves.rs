//! serde, in JSON, RON, TOML, postcard and CBOR.

use crate::queries::{any_conditions, any_operation};
use crate::{fresh, seeded, t, vocabulary};
use gptags::{
    Arithmetic, Comparison, Logic, Operand, Tag, TagCollection, TagCondition, TagOperation, TagQuery, key, query,
    registry, tag,
};
use proptest::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};
use std::fmt::Debug;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Plain<T> {
    it: T,
}

macro_rules! named {
    ($($name:ident: $ty:ty;)*) => {$(
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        struct $name {
            #[serde(with = "gptags::by_name")]
            it: $ty,
        }
    )*};
}

named! {
    NamedCollection: TagCollection;
    NamedOperations: Vec<TagOperation>;
    NamedSet: Option<HashSet<Tag>>;
    NamedKeys: BTreeMap<Tag, i8>;
    NamedNest: BTreeMap<Tag, ([Tag; 1], Plain<TagQuery>)>;
    NamedQuery: TagQuery;
}

pub fn round_trips<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) {
    let (json, ron, toml) = (serde_json::to_string(&value), ron::to_string(&value), toml::to_string(&value));
    let (json, ron, toml) = (json.unwrap(), ron.unwrap(), toml.unwrap());
    assert_eq!(serde_json::from_str::<T>(&json).unwrap(), value, "{json}");
    assert_eq!(ron::from_str::<T>(&ron).unwrap(), value, "{ron}");
    assert_eq!(toml::from_str::<T>(&toml).unwrap(), value, "{toml}");
    assert_eq!(postcard::from_bytes::<T>(&postcard::to_allocvec(&value).unwrap()).unwrap(), value);
}

/// serde reads such an enum into a buffer first, and replays it as if the format were one that people read.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "version")]
enum Versioned<T> {
    One(Plain<T>),
}

fn round_trips_buffered<T: Serialize + DeserializeOwned + PartialEq + Debug>(it: T) {
    let (value, mut cbor) = (Versioned::One(Plain { it }), Vec::new());
    ciborium::into_writer(&value, &mut cbor).unwrap();
    assert_eq!(ciborium::from_reader::<Versioned<T>, _>(&cbor[..]).unwrap(), value);
    assert_eq!(json::<Versioned<T>>(&serde_json::to_string(&value).unwrap()), value);
}

fn json<T: DeserializeOwned>(text: &str) -> T {
    serde_json::from_str(text).unwrap()
}

const MOD: &str = r#""tags": ["M.i64", "M.f64", "M.f32", "M.bool", "M.tag", "M.count", "77", "1"],
    "types": {"M.i64": "i64", "M.f64": "f64", "M.f32": "f32", "M.bool": "bool", "M.tag": "tag"}"#;

fn any_raw_collection() -> impl Strategy<Value = TagCollection> {
    let names = "M.i64 M.f64 M.f32 M.bool M.tag M.count 77 Stat.Morale Player.Class Quest.Done Not.Registered";
    let special = vec![1, 2, 1 << 31, 1 << 63, u64::MAX, f32::INFINITY.to_bits().into(), t("77").id(), t("M.tag").id()];
    let bits = prop_oneof![any::<u64>(), any::<u32>().prop_map(u64::from), prop::sample::select(special)];
    let pair = (prop::sample::select(Vec::from_iter(names.split(' ').map(t))), bits);
    prop::collection::vec(pair, 0..20).prop_map(TagCollection::from_iter)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_bits_survive_each_format_and_a_mods_absence(held in any_raw_collection()) {
        let _turn = fresh();
        registry::set_source("mod", vocabulary(MOD)).unwrap();
        round_trips(Plain { it: held.clone() });
        round_trips(NamedCollection { it: held.clone() });
        round_trips_buffered((held.clone(), NamedCollection { it: held.clone() }));

        let saved = serde_json::to_value(NamedCollection { it: held.clone() }).unwrap();
        let fits_a_double = |value: &serde_json::Value| value.as_u64().is_none_or(|whole| whole <= 1 << 53);
        prop_assert!(saved["it"].as_object().unwrap().values().all(fits_a_double));
        registry::remove_source("mod");
        let without: NamedCollection = serde_json::from_value(saved).unwrap();
        prop_assert_eq!(&without.it, &held);
        let saved = serde_json::to_string(&without).unwrap();
        registry::set_source("mod", vocabulary(MOD)).unwrap();
        prop_assert_eq!(json::<NamedCollection>(&saved).it, held);
    }

    #[test]
    fn rules_survive_each_format(conditions in any_conditions(), operation in any_operation()) {
        let _turn = fresh();
        round_trips(Plain { it: TagQuery::from_conditions(&conditions) });
        round_trips(Plain { it: conditions });
        round_trips(Plain { it: operation.clone() });
        round_trips_buffered(operation.clone());
        round_trips(NamedOperations { it: vec![operation] });
    }

    #[test]
    fn a_decimal_operand_keeps_every_bit(any in any::<f64>(), digits in -999_999_999_999_999..1e15 as i64, power in -25..5) {
        for decimal in [any, (digits % 1000) as f64 * 0.1, format!("{digits}e{power}").parse().unwrap()] {
            round_trips(Plain { it: Operand::from(decimal) });
        }
    }
}

#[test]
fn tags_survive_as_fields_keys_and_members() {
    let _turn = fresh();
    let tags = Vec::from_iter(registry::all().chain([Tag::NONE, t("Not.Registered"), Tag::from_id(u64::MAX)]));
    round_trips(Plain { it: tags.clone() });
    round_trips(Plain { it: BTreeMap::from_iter(tags.iter().map(|&tag| (tag, 1))) });
    round_trips(NamedKeys { it: tags.iter().map(|&tag| (tag, 1)).collect() });
    round_trips(NamedSet { it: Some(tags.into_iter().collect()) });
    assert_eq!(json::<NamedKeys>(r#"{"it": {"Absent.Mod": 3}}"#).it, [(t("Absent.Mod"), 3)].into());
}

#[test]
fn a_designer_writes_a_collection_with_names() {
    let _turn = fresh();
    let mut hero = TagCollection::from([tag!("Status.OnFire")]);
    hero.set(key!("Stat.Health"), 1.0);
    assert_eq!(json::<TagCollection>(r#"["Status.Burning", "Stat.Health", ["Quest.Done", 0]]"#), hero);
    hero.set(key!("Stat.Health"), 40.0);
    hero.set(key!("Stat.Morale"), -3);
    hero.set(key!("Player.Class"), tag!("Classes.Melee.Rogue"));
    let fields = r#""Status.Burning": true, "Stat.Health": 40, "Stat.Morale": -3, "Player.Class": "Classes.Melee.Rogue",
        "Quest.Done": false"#;
    assert_eq!(json::<TagCollection>(&format!("{{{fields}}}")), hero);
    assert_eq!(ron::from_str::<TagCollection>(&format!("{{{fields}}}")).unwrap(), hero);
    assert_eq!(toml::from_str::<TagCollection>(&fields.replace(':', " =").replace(',', "\n")).unwrap(), hero);
}

#[test]
fn a_designer_writes_rules_without_the_defaults() {
    let _turn = fresh();
    let expected = vec![
        TagOperation::new(tag!("Status.OnFire")),
        TagOperation::new(tag!("Stat.Health")).arithmetic_with(Arithmetic::Min, key!("Stat.MaxHealth")).when([
            TagCondition::new(tag!("Stat.Morale")).compare_with(Comparison::Less, -2.5).logic(Logic::Or),
            TagCondition::new(tag!("Player.Class")).is(tag!("Classes.Magic")),
        ]),
        TagOperation::new(tag!("World.Reputation")).arithmetic(Arithmetic::Add, 5).guard(query!("Quest.Done")),
    ];
    let as_json = r#"[{"tag": "Status.Burning"},
        {"tag": "Stat.Health", "arithmetic": "Min", "value": {"value_of": "Stat.MaxHealth"}, "conditions": [
            {"tag": "Stat.Morale", "comparison": "Less", "value": -2.5, "logic": "Or"},
            {"tag": "Player.Class", "comparison": "Is", "value": "Classes.Magic"}]},
        "World.Reputation += 5 if Quest.Done"]"#;
    let as_ron = r#"[TagOperation(tag: "Status.Burning"),
        (tag: "Stat.Health", arithmetic: Min, value: (value_of: "Stat.MaxHealth"), conditions: [
            (tag: "Stat.Morale", comparison: Less, value: -2.5, logic: Or),
            TagCondition(tag: "Player.Class", comparison: Is, value: "Classes.Magic")]),
        "World.Reputation += 5 if Quest.Done"]"#;
    let as_toml = r#"it = [{ tag = "Status.Burning" },
        { tag = "Stat.Health", arithmetic = "Min", value.value_of = "Stat.MaxHealth", conditions = [
            { tag = "Stat.Morale", comparison = "Less", value = -2.5, logic = "Or" },
            { tag = "Player.Class", comparison = "Is", value = "Classes.Magic" }] },
        "World.Reputation += 5 if Quest.Done"]"#;
    assert_eq!(json::<Vec<TagOperation>>(as_json), expected);
    assert_eq!(ron::from_str::<Vec<TagOperation>>(as_ron).unwrap(), expected);
    assert_eq!(toml::from_str::<Plain<Vec<TagOperation>>>(as_toml).unwrap().it, expected);
    assert_eq!(json::<TagQuery>(r#"[{"tag": "Quest", "exact": false}]"#), query!("Quest"));
}

#[test]
fn redirects_reach_every_place_where_a_tag_stands() {
    let _turn = fresh();
    let renames = r#""redirects": {"Old.A": "Quest.Done", "Old.B": "Quest.Done", "Old.Class": "Player.Class"}"#;
    registry::set_source("renames", vocabulary(renames)).unwrap();
    let [a, b, done, class] = ["Old.A", "Old.B", "Quest.Done", "Old.Class"].map(|name| t(name).id());
    let value =
        |pairs: &[(u64, u64)]| json::<TagCollection>(&serde_json::json!(pairs).to_string()).value(t("Quest.Done"));
    assert_eq!([value(&[(a, 1), (done, 3), (b, 2)]), value(&[(done, 0), (a, 1)])], [3, 1], "its own value stays");
    assert_eq!([value(&[(a, 1), (b, 2)]), value(&[(b, 2), (a, 1)])], [if a < b { 1 } else { 2 }; 2]);

    let loaded: TagCollection = json(&format!(r#"[[{class}, {a}], ["Stat.Level", {a}]]"#));
    assert_eq!(loaded, [(tag!("Player.Class"), done), (tag!("Stat.Level"), a)].into(), "only a tag-valued tag's value");

    let mut operation = TagOperation::new(t("Old.Class"))
        .arithmetic_with(Arithmetic::Set, t("Old.A"))
        .when([TagCondition::new(t("Old.A")).compare_with(Comparison::Less, t("Old.B").typed::<u64>())])
        .guard(TagCondition::new(t("Old.B")).into());
    let loaded: TagOperation = postcard::from_bytes(&postcard::to_allocvec(&operation).unwrap()).unwrap();
    operation.follow_redirects();
    assert_eq!(loaded, operation);
    // By name, a value outside the tag's family would not parse back.
    let text = format!("Player.Class = tag(id({done})) if Quest.Done < Quest.Done and exact(Quest.Done)");
    assert_eq!(loaded.to_string(), text);
}

#[test]
fn a_damaged_save_says_what_and_where() {
    fn error<T: DeserializeOwned + Debug>(text: &str) -> String {
        format!("{text}\n{}", serde_json::from_str::<T>(text).unwrap_err())
    }
    let _turn = fresh();
    let collections = [
        r#"["Quest.Don"]"#,
        r#"{"Quest.Done": 1, "Quest.Done": 2}"#,
        "[[5, 1], [5, 2]]",
        "[[5, 1], [6",
        "[[5]]",
        "[[5, 1, 2]]",
        "[5, 1]",
        "[[1.8446744073709552e19, 1]]",
        r#"{"Stat.Level": -1}"#,
        r#"{"Stat.Morale": 1.5}"#,
        r#"{"Stat.Health": 1e39}"#,
        r#"{"Stat.Health": "lots"}"#,
        r#"{"Stat.Health": "f23:1"}"#,
        r#"{"Stat.Level": "f32:12.5"}"#,
        r#"{"Stat.Level": "tag:Quest"}"#,
        r#"["Player.Class"]"#,
        r#"{"Player.Class": "Classes.Melee.Night"}"#,
    ];
    let rules = [
        error::<TagCondition>(r#"{"tag": "Quest", "compare": "Less"}"#),
        error::<TagCondition>(r#"{"tag": "Player.Class", "comparison": "Is"}"#),
        error::<TagOperation>(r#"{"tag": "Quest", "arithmetic": "Plus"}"#),
        error::<TagOperation>(r#"{"tag": "Stat.Health", "value": "Stat.MaxHealth"}"#),
        error::<TagCondition>(r#"{"tag": "Stat.Morale", "comparison": "Less", "value": "Stat.Level"}"#),
        error::<TagOperation>(r#"{"tag": "World.Reputation", "arithmetic": "Add", "value": "Stat.Level"}"#),
        error::<TagCondition>(r#"{"tag": "World.Reputation", "comparison": "Less", "value": "Stat.Level"}"#),
        error::<TagOperation>(r#""Stat.Helth -= 1""#),
    ];
    insta::assert_snapshot!([&collections.map(error::<TagCollection>)[..], &rules].concat().join("\n\n"));

    let bytes = postcard::to_allocvec(&registry::all().collect::<TagCollection>()).unwrap();
    assert!((0..bytes.len()).all(|len| postcard::from_bytes::<TagCollection>(&bytes[..len]).is_err()));
    assert!(postcard::from_bytes::<TagCollection>(&postcard::to_allocvec(&(usize::MAX, 1, 1)).unwrap()).is_err());
}

#[test]
fn a_saved_value_is_converted_when_its_tag_has_another_type_by_now() {
    let _turn = fresh();
    let loaded = json::<NamedCollection>(r#"{"it": {"Stat.Health": "i32:40", "Stat.Level": "f64:3.0"}}"#).it;
    assert_eq!((loaded.get(key!("Stat.Health")), loaded.get(key!("Stat.Level"))), (40.0, 3));
}

#[test]
fn saved_text_means_the_same_in_each_form_and_outlives_its_tags() {
    let _turn = fresh();
    let text = r#"{"it": ["Player.Class = Classes.Melee.Rogue"]}"#;
    assert_eq!(json::<NamedOperations>(text).it, json::<Plain<Vec<TagOperation>>>(text).it);

    let saved = NamedOperations { it: vec!["Stat.Level += 1 if Quest.Done".parse().unwrap()] };
    let (named, binary) = (serde_json::to_string(&saved).unwrap(), postcard::to_allocvec(&saved.it).unwrap());
    registry::unregister("Quest").unwrap();
    assert_eq!(json::<NamedOperations>(&named), saved);
    assert_eq!(postcard::from_bytes::<Vec<TagOperation>>(&binary).unwrap(), saved.it);
}

#[test]
fn by_name_reaches_through_any_type_and_no_further() {
    let _turn = fresh();
    let done = tag!("Quest.Done");
    let nest = NamedNest { it: [(done, ([done], Plain { it: query!("Quest.Done") }))].into() };
    let saved = serde_json::to_string(&(&nest, done)).unwrap();
    assert_eq!(saved, format!(r#"[{{"it":{{"Quest.Done":[["Quest.Done"],{{"it":"Quest.Done"}}]}}}},{}]"#, done.id()));
    registry::unregister("Quest").unwrap();
    assert_eq!(json::<(NamedNest, Tag)>(&saved), (nest, done));

    struct Panics;
    impl Serialize for Panics {
        fn serialize<S: serde::Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            std::panic::resume_unwind(Box::new(()))
        }
    }
    assert!(std::panic::catch_unwind(|| gptags::by_name::serialize(&Panics, serde_json::value::Serializer)).is_err());
    assert!(serde_json::from_str::<Tag>(r#""Quest.Done""#).is_err());
}

#[test]
fn saved_rules_outlive_changes_to_a_mod() {
    let _turn = fresh();
    registry::set_source("mod", vocabulary(r#""tags": ["M.bool"]"#)).unwrap();
    let saved = NamedQuery { it: "M.bool >= 1".parse().unwrap() };
    let (named, binary) = (serde_json::to_string(&saved).unwrap(), postcard::to_allocvec(&saved.it).unwrap());
    registry::set_source("mod", vocabulary(MOD)).unwrap();
    assert_eq!(json::<NamedQuery>(&named), saved);
    assert_eq!(postcard::from_bytes::<TagQuery>(&binary).unwrap(), saved.it);

    let text = r#"{"it": ["Player.Class = M.count"]}"#;
    let with_the_mod = json::<NamedOperations>(text);
    registry::remove_source("mod");
    assert_eq!(json::<NamedOperations>(text), with_the_mod);
}

#[test]
fn a_rule_that_copies_a_mods_value_still_does_after_a_load_without_the_mod() {
    let _turn = fresh();
    let disguise = || {
        registry::set_source("mod", vocabulary(r#""tags": ["M.Mask"], "types": {"M.Mask": "tag:Classes"}"#)).unwrap()
    };
    disguise();
    let action: gptags::TagAction = "Player.Class = M.Mask".parse().unwrap();
    let saved = gptags::by_name::serialize(&action, serde_json::value::Serializer).unwrap();
    registry::remove_source("mod");
    let loaded: gptags::TagAction = gptags::by_name::deserialize(saved).unwrap();
    disguise();
    assert_eq!(loaded, action);
}

#[test]
fn a_collection_that_is_saved_by_name_again_keeps_the_names_of_an_absent_mod() {
    let _turn = fresh();
    let loaded: TagCollection = gptags::by_name::deserialize(serde_json::json!({ "Mod.Speed": "u64:3" })).unwrap();
    let saved = gptags::by_name::serialize(&loaded, serde_json::value::Serializer).unwrap();
    assert_eq!(saved, serde_json::json!({ "Mod.Speed": "raw:3" }));
}

#[test]
fn a_file_of_scopes_alone_may_have_fields_of_its_own() {
    gptags::Vocabulary::from_gptags(br#"{ "registered": true, "scopes": ["pet"], "authors": ["Ada"] }"#).unwrap();
}

#[test]
fn whatever_a_program_compares_by_is_loads_again() {
    let _turn = fresh();
    let class = TagCondition::new(tag!("Player.Class"));
    assert_eq!(class.clone().compare(Comparison::Is, tag!("Classes").id()), class.clone().is(tag!("Classes")));
    round_trips(class.compare_with(Comparison::IsNot, 5));
}

#[test]
fn decimals_load_when_serde_json_keeps_arbitrary_precision() {
    let _turn = fresh();
    let half = r#"{"$serde_json::private::Number": "0.5"}"#;
    assert_eq!(json::<Operand>(half), Operand::Decimal(0.5));
    assert_eq!(json::<TagCollection>(&format!(r#"{{"Stat.Health": {half}}}"#)).get(key!("Stat.Health")), 0.5);
}

#[test]
fn in_a_binary_format_a_flattened_query_on_an_absent_mod_loads() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Flattened<T> {
        #[serde(flatten)]
        it: T,
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Ordinary {
        query: TagQuery,
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Named {
        #[serde(with = "gptags::by_name")]
        query: TagQuery,
    }
    let with_mod = fresh();
    registry::register("Pet.Owl").unwrap();
    let (query, mut cbor): (TagQuery, _) = ("Pet.Owl".parse().unwrap(), Vec::new());
    ciborium::into_writer(&Flattened { it: Named { query: query.clone() } }, &mut cbor).unwrap();
    drop(with_mod);

    let _without_mod = fresh();
    assert_eq!(ciborium::from_reader::<Ordinary, _>(&cbor[..]).unwrap().query, query);
    assert_eq!(ciborium::from_reader::<Flattened<Named>, _>(&cbor[..]).unwrap().it.query, query);
    assert_eq!(ciborium::from_reader::<Flattened<Ordinary>, _>(&cbor[..]).unwrap().it.query, query);
}

#[test]
fn an_operation_keeps_its_scope_with_any_right_side() {
    let set_class = "target:Player.Class = Classes.Melee.Rogue";
    for text in [
        set_class,
        "target:Player.Class = Player.Class",
        "Player.Class = target:Player.Class",
        "target:Player.Class = 0",
        "target:Stat.Level += 2 if Quest.Done",
        "target:Stat.Health -= Stat.Power * 1.5",
    ] {
        round_trips(text.parse::<TagOperation>().unwrap());
        round_trips_buffered(text.parse::<TagOperation>().unwrap());
    }

    let by_hand = r#"{ "tag": "Player.Class", "value": { "scope": "target", "tag": "Classes.Melee.Rogue" } }"#;
    assert_eq!(json::<TagOperation>(by_hand), set_class.parse().unwrap());
    let outside = serde_json::from_str::<TagOperation>(&by_hand.replace("Classes.Melee.Rogue", "Quest"));
    assert!(outside.unwrap_err().to_string().contains("is not under `Classes`"));
}
