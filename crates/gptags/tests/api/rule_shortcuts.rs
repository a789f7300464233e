//! Parsed rules have shortcuts, which must give the very bits that walking their nodes does.
//!
//! The shortcuts stand aside once any baked tag has changed its type. So each rule is run before and after a reload that
//! changes the type of a tag that it does not name. The numbers are those that round, overflow or are too large for an `f64`.

use crate::{fresh, seeded, vocabulary};
use gptags::{TagCollection, TagFormula, TagQuery, key, registry};
use proptest::prelude::*;
use proptest::sample::select;

const LITERALS: [&str; 14] = [
    "0",
    "1",
    "3",
    "-7",
    "10",
    "0.1",
    "0.7",
    "1.1",
    "-2.5",
    "16777217",
    "4503599627370495",
    "4503599627370496",
    "9007199254740993",
    "-9007199254740993",
];
const READS: [&str; 6] = ["Stat.Level", "Stat.Mana", "Stat.Health", "count(Stat)", "sum(Stat)", "highest(Stat)"];

fn turn_off_the_shortcuts() {
    let quests = r#""tags": ["Quest.Done"], "types": {"Quest.Done": "f64"}"#;
    registry::set_source("tags/world.gptags", vocabulary(quests)).unwrap();
}

fn any_formula() -> impl Strategy<Value = String> {
    prop_oneof![select(&LITERALS[..]), select(&READS[..])].prop_map(String::from).prop_recursive(3, 8, 3, |inner| {
        let signs = select(&["+", "-", "*", "/"][..]);
        let steps = prop::collection::vec((signs, inner.clone()).prop_map(|(sign, right)| format!("{sign} {right}")), 1..4);
        let of_one = select(&["-", "abs", "floor", "ceil", "round"][..]);
        let three = [inner.clone(), inner.clone(), inner.clone()];
        prop_oneof![
            4 => (inner.clone(), steps).prop_map(|(first, steps)| format!("({first} {})", steps.join(" "))),
            1 => (of_one, inner).prop_map(|(function, argument)| format!("{function}({argument})")),
            1 => (select(&["min", "max", "clamp"][..]), three).prop_map(|(name, all)| format!("{name}({})", all.join(","))),
        ]
    })
}

fn any_query() -> impl Strategy<Value = String> {
    let left = prop_oneof![3 => select(&READS[..3]).prop_map(String::from), 1 => any_formula()];
    let comparison = (left, select(&["==", "!=", "<", "<=", ">", ">="][..]), select(&LITERALS[..]))
        .prop_map(|(left, sign, right)| format!("{left} {sign} {right}"));
    let leaf = prop_oneof![3 => comparison, 1 => select(&["Stat", "Stat.Mana", "Effects"][..]).prop_map(String::from)];
    leaf.prop_recursive(3, 8, 2, |inner| {
        (inner.clone(), select(&["and", "or", "and not", "or not"][..]), inner)
            .prop_map(|(left, word, right)| format!("({left} {word} {right})"))
    })
}

fn any_fighter() -> impl Strategy<Value = (u64, i32, f32)> {
    (
        select(&[0, 1, 3, 10, (1 << 52) - 1, 1 << 52, (1 << 53) + 1, u64::MAX][..]),
        select(&[0, 1, -7, 10, 16_777_217, i32::MIN][..]),
        select(&[0.0, 0.1, 0.7, 1.1, -2.5, 3.0, 16_777_216.0, f32::MAX, f32::INFINITY, f32::NAN][..]),
    )
}

fn fighter((level, mana, health): (u64, i32, f32)) -> TagCollection {
    let mut held = TagCollection::new();
    held.set(key!("Stat.Level"), level);
    held.set(key!("Stat.Mana"), mana);
    held.set(key!("Stat.Health"), health);
    held
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_formula_gives_the_same_bits_without_them(text in any_formula(), values in any_fighter()) {
        let _registry = fresh();
        let (rule, held) = (text.parse::<TagFormula>().unwrap(), fighter(values));
        let quick = rule.eval(&held);
        turn_off_the_shortcuts();
        let walked = rule.eval(&held);
        prop_assert!(quick.to_bits() == walked.to_bits() || quick.is_nan() && walked.is_nan(), "{quick}, not {walked}");
    }

    #[test]
    fn a_query_gives_the_same_answer_without_them(text in any_query(), values in any_fighter()) {
        let _registry = fresh();
        let (rule, held) = (text.parse::<TagQuery>().unwrap(), fighter(values));
        let quick = rule.matches(&held);
        turn_off_the_shortcuts();
        prop_assert_eq!(quick, rule.matches(&held));
    }
}
