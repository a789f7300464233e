//! Operands, conditions, queries and operations.

use crate::names;
use gptags::{Arithmetic, Comparison, Logic, Operand, Tag, TagCollection, TagCondition, TagOperation, TagQuery};
use gptags::{QueryError, evaluate_conditions, key, query, tag};
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

const LEVEL: Tag = tag!("Hero.Level");

fn hero() -> TagCollection {
    let mut hero = TagCollection::from([(LEVEL, 12), (tag!("Hex.Curse.Weak"), 3)]);
    hero.set(key!("Hero.Health"), 7.5);
    hero.set(key!("Hero.MaxHealth"), 20.0);
    hero.set(key!("Hero.Mood"), -3);
    hero.set(key!("Hero.Awake"), true);
    hero.set(key!("Hero.Role"), tag!("Role.Melee.Knight"));
    hero
}

#[test]
fn traits() {
    implements!(Arithmetic, Comparison, Logic, Operand, TagCondition, TagOperation, TagQuery => [
        Clone + Debug + Default + PartialEq + serde::Serialize + serde::de::DeserializeOwned
            + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static
    ]);
    implements!(Arithmetic, Comparison, Logic => [Copy + Eq + Hash]);
    implements!(Operand => [Copy]);
    implements!(TagQuery => [Eq]);
    implements!(TagQuery, TagOperation => [Display + FromStr<Err = QueryError>]);
}

#[test]
fn the_closed_enums_can_be_matched_in_full() {
    use Arithmetic::*;
    for arithmetic in [Set, Add, Sub, Mul, Div, Min, Max] {
        let (position, name) = match arithmetic {
            Set => (0, "Set"),
            Add => (1, "Add"),
            Sub => (2, "Sub"),
            Mul => (3, "Mul"),
            Div => (4, "Div"),
            Min => (5, "Min"),
            Max => (6, "Max"),
        };
        assert_eq!((arithmetic as u8, serde_json::json!(arithmetic)), (position, name.into()));
    }
    for logic in [Logic::And, Logic::Or, Logic::Xor] {
        let (position, name) = match logic {
            Logic::And => (0, "And"),
            Logic::Or => (1, "Or"),
            Logic::Xor => (2, "Xor"),
        };
        assert_eq!((logic as u8, serde_json::json!(logic)), (position, name.into()));
    }
    assert_eq!(<(Arithmetic, Logic, Comparison)>::default(), (Set, Logic::And, Comparison::Exists));
}

#[test]
fn operands() {
    assert_eq!(
        [1_u64.into(), 1_u32.into(), true.into(), Operand::Signed(1), Operand::default()],
        [Operand::Unsigned(1); 5]
    );
    assert_eq!([Operand::from(-1_i64), Operand::from(-1_i32)], [Operand::Signed(-1); 2]);
    assert_eq!([Operand::from(0.5_f64), Operand::from(0.5_f32)], [Operand::Decimal(0.5); 2]);
    assert_eq!([Operand::from(LEVEL), key!("Hero.Level").into()], [Operand::Tag(LEVEL), Operand::ValueOf(LEVEL)]);
}

#[test]
fn conditions() {
    use Comparison::*;
    const FAMILY: TagCondition = TagCondition::new(tag!("Hex")).exact(false).logic(Logic::Or);
    const HIGH: TagCondition = TagCondition::new(LEVEL).compare(Greater, 50);
    const MELEE: TagCondition = TagCondition::new(tag!("Hero.Role")).is(tag!("Role.Melee"));
    let hero = hero();
    let answers = [Exists, NotExists, Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual]
        .map(|comparison| TagCondition::new(LEVEL).compare(comparison, 12).evaluate(&hero));
    assert_eq!(answers, [true, false, true, false, false, true, false, true]);
    assert_eq!((MELEE.comparison, MELEE.evaluate(&hero)), (Is, true));
    assert!(!MELEE.compare(IsNot, tag!("Role").id()).evaluate(&hero));
    assert!(TagCondition::new(tag!("Hero.Mood")).compare_with(Less, -2.5).evaluate(&hero));
    assert!(evaluate_conditions(&[FAMILY, HIGH], &hero) && evaluate_conditions(&[], &hero));
    assert!(!evaluate_conditions(&[FAMILY.logic(Logic::And), HIGH], &hero));
    assert!(!evaluate_conditions(&[FAMILY.logic(Logic::Xor), MELEE], &hero));

    let TagCondition { tag, comparison, value, exact, logic, .. } = TagCondition::default();
    assert_eq!((tag, comparison, value, exact, logic), (Tag::NONE, Exists, Operand::Unsigned(1), true, Logic::And));
    let mut edited = TagCondition::default();
    (edited.tag, edited.exact, edited.logic) = (Tag::from_name("Hex.Doze"), false, Logic::Or);
    (edited.comparison, edited.value) = (Greater, Operand::Unsigned(2));
    edited.follow_redirects();
    assert_eq!(edited, TagCondition::new(tag!("Hex.Sleep")).exact(false).logic(Logic::Or).compare(Greater, 2));

    let joined = TagQuery::from_conditions(&[FAMILY, HIGH]);
    assert_eq!((&joined, &joined), (&query!("Hex or Hero.Level > 50"), &[FAMILY, HIGH].into_iter().collect()));
    assert_eq!(TagQuery::from(HIGH), query!("Hero.Level > 50"));
}

#[test]
fn the_text_of_queries() {
    macro_rules! answers {
        ($($text:tt => $answer:literal,)*) => {$({
            static COMPILED: TagQuery = query!($text);
            let parsed: TagQuery = $text.parse().unwrap();
            assert_eq!((COMPILED.matches(&hero()), parsed.matches(&hero())), ($answer, $answer), $text);
            assert_eq!((&parsed, &parsed), (&COMPILED, &COMPILED.to_string().parse().unwrap()));
        })*};
    }
    answers! {
        "" => true,
        "true and not false" => true,
        "Hex" => true,
        "exact(Hex)" => false,
        "\"Hex.Curse\" and exact(Hex.Curse.Weak)" => true,
        "Hero.Level == 12 and Hero.Level != 11 and Hero.Level <= 12 and Hero.Level >= 12" => true,
        "Hero.Mood < -2.5 and Hero.Level > -1 and Hero.Debt == 0" => true,
        "Hero.Health < Hero.MaxHealth" => true,
        "Hero.Awake == true" => true,
        "Hero.Role is Role.Melee" => true,
        "Hero.Role == tag(Role.Melee)" => false,
        "Hex or Boon and Boon" => true,
        "(Hex or Boon) and Boon" => false,
        "Hex xor Boon or Hex" => false,
        "not Hex and Boon" => false,
    }
    let by_id: TagQuery = format!("id({})", tag!("Hex").id()).parse().unwrap();
    assert!(by_id.matches(&hero()));
}

#[test]
fn queries() {
    const CURSED: TagQuery = query!("Hex.Curse and not Boon");
    let party = [TagCollection::new(), hero(), TagCollection::from([tag!("Boon.Haste")]), hero()];
    assert_eq!((Vec::from_iter(CURSED.positions(&party)), CURSED.count(&party)), (vec![1_usize, 3], 2_usize));
    assert_eq!(Vec::from_iter(CURSED.filter(&party)), [&party[1], &party[3]]);
    assert_eq!(CURSED.count(&[&party[1]]), 1);
    assert_eq!(names(CURSED.tags()), ["Hex.Curse", "Boon"]);
    assert_eq!(CURSED.candidate_families(|_: Tag| 1_usize), Some(vec![tag!("Hex.Curse")]));
    assert_eq!(query!("not Boon").candidate_families(|_| 1), None);
    assert!(TagQuery::default().is_empty() && !CURSED.is_empty());
    assert_eq!(CURSED.to_string(), "Hex.Curse and not Boon");
    // An explanation borrows neither the query nor the collection.
    let explanation: Box<dyn Display> = Box::new(CURSED.clone().explain(&hero()));
    assert!(explanation.to_string().contains("Hex.Curse"));

    let mut old = TagQuery::from(TagCondition::new(Tag::from_name("Hex.Doze")));
    old.follow_redirects();
    assert_eq!(old, query!("exact(Hex.Sleep)"));
}

#[test]
fn operations() {
    for (text, level) in
        [("= 5", 5), ("+= 5", 17), ("-= 50", 0), ("*= 1.5", 18), ("/= 5", 2), ("min= 5", 5), ("max= 5", 12)]
    {
        let operation: TagOperation = format!("Hero.Level {text} if Hex").parse().unwrap();
        let mut hero = hero();
        assert!(
            operation.should_apply(&hero) && operation.apply(&mut hero) && !operation.apply(&mut TagCollection::new())
        );
        assert_eq!((hero.value(LEVEL), operation.to_string().parse()), (level, Ok(operation)));
    }
    let TagOperation { tag, arithmetic, value, conditions, guard, .. } = TagOperation::new(LEVEL);
    let (conditions, guard): (Vec<TagCondition>, TagQuery) = (conditions, guard);
    assert_eq!((tag, arithmetic, value), (LEVEL, Arithmetic::Set, Operand::Unsigned(1)));
    assert!(conditions.is_empty() && guard.is_empty());

    let mut built = TagOperation::new(Tag::from_name("Hex.Doze"))
        .arithmetic(Arithmetic::Sub, 1)
        .arithmetic_with(Arithmetic::Add, key!("Hero.Level"))
        .when([TagCondition::new(LEVEL)])
        .guard(query!("not Boon"));
    built.follow_redirects();
    let mut edited = TagOperation::default();
    (edited.tag, edited.arithmetic, edited.value) = (tag!("Hex.Sleep"), Arithmetic::Add, Operand::ValueOf(LEVEL));
    (edited.conditions, edited.guard) = (vec![TagCondition::new(LEVEL)], query!("not Boon"));
    let mut hero = hero();
    assert!(built == edited && built.apply(&mut hero));
    assert_eq!(hero.value(tag!("Hex.Sleep")), 12);
}

#[test]
fn data_that_people_write() {
    let rules: Vec<TagOperation> = serde_json::from_str(r#"[
        "Hero.Level += 5 if Hex",
        { "tag": "Hex.Doze" },
        { "tag": "Hero.Mood", "value": "-9", "guard": [{ "tag": "Hex", "exact": false }] },
        { "tag": "Hero.Health", "arithmetic": "Max", "value": { "value_of": "Hero.MaxHealth" }, "guard": "Hex",
          "conditions": [{ "tag": "Boon", "logic": "Or" }, { "tag": "Hero.Role", "comparison": "Is", "value": "Role" }] }
    ]"#).unwrap();
    let mut hero = hero();
    assert!(rules.iter().all(|rule| rule.apply(&mut hero)));
    let expected = r#"{ "Hero.Level": 17, "Hex.Curse.Weak": 3, "Hex.Sleep": 1, "Hero.Health": 20, "Hero.MaxHealth": 20.0,
        "Hero.Mood": -9, "Hero.Awake": true, "Hero.Role": "Role.Melee.Knight" }"#;
    assert_eq!(hero, serde_json::from_str(expected).unwrap());
    assert_eq!(TagCollection::from([LEVEL]), serde_json::from_str(r#"["Hero.Level"]"#).unwrap());
    for wrong in [r#"["Hero.Levle"]"#, r#"{ "Hero.Level": -1 }"#, "[[5, 1], [5, 2]]", "[[5, 1]"] {
        assert!(serde_json::from_str::<TagCollection>(wrong).is_err(), "{wrong}");
    }
}
