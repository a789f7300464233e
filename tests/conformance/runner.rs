//! Checks every conformance vector against the registry as it is, however the vocabulary got there.

use gptags::{
    Arithmetic, Comparison, Logic, Tag, TagCollection, TagCondition, TagOperation, TagQuery, TagValue,
    evaluate_conditions, registry,
};
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::Path;

/// Panics at the first wrong answer. `named` is false when the tags came from a `.tagbin` without names.
pub fn check_all(folder: &Path, named: bool) {
    check_files(|file| std::fs::read_to_string(folder.join(format!("{file}.jsonl"))).unwrap(), named);
}

/// [`check_all`] for a platform without files. `read` gives the text of a file from its name without the extension.
pub fn check_files(read: impl Fn(&str) -> String, named: bool) {
    type Check<'a> = &'a dyn Fn(&Value);
    let checks: [(&str, Check<'_>); 8] = [
        ("hashes", &|case| assert_eq!(tag(&case["name"]).id(), number(&case["id"]), "{case}")),
        ("names", &|case| assert_eq!(registry::validate(text(&case["name"])).is_ok(), case["valid"], "{case}")),
        ("hierarchy", &|case| hierarchy(case, named)),
        ("collections", &collections),
        ("arithmetic", &arithmetic_case),
        ("typed", &typed),
        ("conditions", &conditions),
        ("operations", &operations),
    ];
    for (file, check) in checks {
        let lines = read(file);
        assert!(lines.lines().count() > 10, "{file} has lost its cases");
        lines.lines().for_each(|line| check(&serde_json::from_str(line).unwrap()));
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().unwrap().iter()
}

fn tag(value: &Value) -> Tag {
    Tag::from_name(text(value))
}

fn number(value: &Value) -> u64 {
    text(value).parse().unwrap()
}

fn collection(value: &Value) -> TagCollection {
    list(value).map(|pair| (tag(&pair[0]), number(&pair[1]))).collect()
}

fn arithmetic(value: &Value) -> Arithmetic {
    serde_json::from_value(value.clone()).unwrap()
}

fn condition(value: &Value) -> TagCondition {
    TagCondition::new(tag(&value["tag"]))
        .compare(serde_json::from_value::<Comparison>(value["comparison"].clone()).unwrap(), number(&value["value"]))
        .exact(value["exact"] == true)
        .logic(serde_json::from_value::<Logic>(value["logic"].clone()).unwrap())
}

fn hierarchy(case: &Value, named: bool) {
    let (subject, name) = (tag(&case["tag"]), text(&case["tag"]));
    let expected: BTreeSet<Tag> = list(&case["descendants"]).map(tag).collect();
    assert_eq!(subject.is_registered(), case["registered"], "{case}");
    assert_eq!(subject.descendants().count(), expected.len(), "{case}");
    assert_eq!(subject.descendants().collect::<BTreeSet<_>>(), expected, "{case}");
    for other in registry::all() {
        assert_eq!(other.is_descendant_of(subject), expected.contains(&other), "{other} in {case}");
    }
    let parent = name.rsplit_once('.').map(|(parent, _)| Tag::from_name(parent));
    assert_eq!(subject.parent(), parent.filter(|_| subject.is_registered()), "{case}");
    if named {
        assert_eq!(subject.name(), subject.is_registered().then_some(name), "{case}");
        assert!(subject.descendants().eq(list(&case["descendants"]).map(tag)), "the order of {case}");
    }
}

fn collections(case: &Value) {
    let (a, b, tag) = (collection(&case["a"]), collection(&case["b"]), tag(&case["tag"]));
    let (answers, sets) = if case["exact"] == true {
        (
            [a.contains_exact(tag), a.contains_all_exact(&b), a.contains_any_exact(&b), a.contains_none_exact(&b)],
            [a.matching_exact(tag), a.excluding_exact(tag), a.shared_exact(&b), a.exclusive_exact(&b)],
        )
    } else {
        (
            [a.contains(tag), a.contains_all(&b), a.contains_any(&b), a.contains_none(&b)],
            [a.matching(tag), a.excluding(tag), a.shared(&b), a.exclusive(&b)],
        )
    };
    assert_eq!(answers, ["contains", "all", "any", "none"].map(|field| case[field] == true), "{case}");
    assert_eq!(sets, ["matching", "excluding", "shared", "exclusive"].map(|field| collection(&case[field])), "{case}");
    assert_eq!(
        [a.contains_any_descendant_of(tag), a.contains_only_descendants_of(tag), a.contains_all_descendants_of(tag)],
        ["any_descendant", "only_descendants", "all_descendants"].map(|field| case[field] == true),
        "{case}"
    );
}

fn arithmetic_case(case: &Value) {
    let tag = Tag::from_name("Effects.Hit");
    let mut held = TagCollection::from([(tag, number(&case["current"]))]);
    held.apply(tag, arithmetic(&case["op"]), number(&case["operand"]));
    assert_eq!(held.value(tag), number(&case["result"]), "{case}");
    assert_eq!(held.is_empty(), case["result"] == "0", "{case}");
}

fn typed(case: &Value) {
    fn check<T: TagValue + std::str::FromStr + PartialEq>(case: &Value) {
        let (key, value) = (Tag::from_name("Effects.Hit").typed(), text(&case["value"]).parse::<T>().ok().unwrap());
        let mut held = TagCollection::new();
        held.set(key, value);
        assert_eq!(held.value(key.tag()), number(&case["raw"]), "{case}");
        assert!(held.get(key) == value, "{case}");
    }
    match text(&case["type"]) {
        "f32" => check::<f32>(case),
        "f64" => check::<f64>(case),
        "i32" => check::<i32>(case),
        "i64" => check::<i64>(case),
        other => panic!("unknown type {other}"),
    }
}

fn conditions(case: &Value) {
    let (held, conditions) =
        (collection(&case["collection"]), Vec::from_iter(list(&case["conditions"]).map(condition)));
    assert_eq!(evaluate_conditions(&conditions, &held), case["result"], "{case}");
    assert_eq!(TagQuery::from_conditions(&conditions).matches(&held), case["result"], "as a query: {case}");
}

fn operations(case: &Value) {
    let mut held = collection(&case["collection"]);
    let operation = TagOperation::new(tag(&case["tag"]))
        .arithmetic(arithmetic(&case["arithmetic"]), number(&case["value"]))
        .when(list(&case["conditions"]).map(condition));
    assert_eq!(operation.should_apply(&held), case["applied"], "{case}");
    assert_eq!(operation.apply(&mut held), case["applied"], "{case}");
    assert_eq!(held, collection(&case["after"]), "{case}");
}
