//! Every error in a rule, and the suggestions for a wrong name.

use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::rule::{self, Form, Known, Names, Spelling};
use gptags_format::value::ValueType;
use gptags_format::{limits, name, suggest};
use insta::assert_snapshot;

/// The scope `target`, a few untyped tags, `Class` of the type `tag:Kind.Low`, and a tag called after each type.
struct Few;

impl Names<'static> for Few {
    fn tag(&mut self, spelling: Spelling<'_>) -> Result<Known<'static>, String> {
        let Spelling::Name(tag) = spelling else { return Ok(Known::id(1)) };
        let all = ["A", "B", "Kind", "Kind.Low", "Kind.Low.One", "Class", "Tag", "Bool", "F32", "I32", "add", "min"];
        let name = all.into_iter().find(|name| *name == tag).ok_or(format!("unknown tag `{tag}`"))?;
        let family = (name == "Class").then_some("Kind.Low");
        let value_type = ValueType::from_name(&name.to_lowercase().replace("class", "tag")).unwrap_or_default();
        Ok(Known { id: name::id(name), name: Some(name), value_type: Some(value_type), family })
    }

    fn scope(&mut self, name: &str) -> Result<(), String> {
        if name == "target" { Ok(()) } else { Err(rule::unknown_scope(name, ["target"])) }
    }
}

fn check_as(form: Form) -> impl Fn(&str) -> Result<(), Diagnostic> {
    move |text| rule::resolve(&rule::parse(text, form)?, &mut Few).map(drop)
}

fn check(text: &str) -> Result<(), Diagnostic> {
    check_as(Form::Query)(text)
}

fn report(texts: &str, check: impl Fn(&str) -> Result<(), Diagnostic>) -> String {
    let entry = |text| {
        let error = check(text).expect_err(text);
        format!("{}\n{}\n", error.message, rule::excerpt(text, error.span.clone()))
    };
    texts.split(" // ").map(entry).collect()
}

#[test]
fn syntax() {
    let texts = "A and // and A // A B // A && B // A || B // !A // A ^ B // A, B // 'A' // \"A // \"A B\" // A. // é // taregt:A // \
                 A AND B // NOT A // (A // A) // () // A = 1 // A > // A > - // A > 18446744073709551616 // 12 // exact A // \
                 exact(A // any(A) // id(A) // A is // A if B // A or\n  B or\n  Nope";
    assert_snapshot!(report(texts, check));
}

#[test]
fn types() {
    let texts = "F32 is A // Tag < 1 // Bool > 0 // Bool == 2 // Tag == 5 // Tag == A // F32 == tag(A) // I32 < Tag";
    assert_snapshot!(report(texts, check));
}

#[test]
fn operations() {
    let check = check_as(Form::Operation);
    assert_snapshot!(report(
        "A // A == 1 // A += // A += 1 B // A += 1 if // Tag += 1 // Bool = 2.5 // A = Nope",
        check
    ));
}

#[test]
fn formulas() {
    let texts = " // A + // A B // 1,5 // 50% // A > 1 // 1 + not A // mni(A, B) // hihgest(A) // min(A) // clamp(A, 1) // \
                 abs(A, B) // count(A + 1) // count(1) // tag(A) // Tag // 1 + target:Tag // target: // (A and B) * 2";
    let conditions =
        "A + 1 // A + 1 = 2 // count(A) // 1 < A < 3 // A + 1 is B // Tag is target:A // NOT(A) // A and -B";
    assert_snapshot!(report(texts, check_as(Form::Formula)) + &report(conditions, check));
}

#[test]
fn actions() {
    let texts = "A = 1 B = 2 // A = 1;; B = 2 // requier A // require // require A = 1 // require A if B // remove 5 // \
                 remove exact(A) // add Tag // taregt:A = 1 // A = 1; Nope = 2 // require A && B // require !A // A";
    assert_snapshot!(report(texts, check_as(Form::Action)));
}

#[test]
fn a_family_type_takes_only_its_family() {
    let texts = "Class = A // Class = tag(Kind) // Class = target:Tag // require Class is A // require tag(A) == Class";
    assert_snapshot!(report(texts, check_as(Form::Action)));
    let fine =
        "Class = Kind.Low.One; Class = Kind.Low; Class = 0; Class = target:Class; Tag = Class; require Class is Kind";
    assert_eq!(check_as(Form::Action)(fine), Ok(()));
}

#[test]
fn the_words_of_statements_and_functions_are_still_names() {
    assert_eq!(check_as(Form::Action)("add += 1; add add; add min= min; require min==1; min = min(min, add);"), Ok(()));
}

#[test]
fn an_action_may_reach_the_limit_of_statements() {
    let kind = |count| check_as(Form::Action)(&"A += 1;".repeat(count)).err().map(|error| error.kind);
    assert_eq!([limits::STATEMENTS, limits::STATEMENTS + 1].map(kind), [None, Some(Kind::Limit)]);
}

#[test]
fn text_may_reach_the_limits_but_not_pass_them() {
    let kind = |text: String| check(&text).err().map(|error| error.kind);
    for (depth, expected) in [(64, None), (65, Some(Kind::Limit)), (15_000, Some(Kind::Limit))] {
        assert_eq!(kind(format!("{}A{}", "(".repeat(depth), ")".repeat(depth))), expected);
        assert_eq!(kind(format!("{}A", "not ".repeat(depth))), expected);
        assert_eq!(kind(format!("{}A > 0", "-".repeat(depth))), expected);
        assert_eq!(kind(format!("{}A{} > 0", "abs(".repeat(depth), ")".repeat(depth))), expected);
    }
    let longest = format!("{}A", "A or ".repeat(limits::RULE_BYTES / 5));
    assert_eq!((longest.len(), kind(longest.clone())), (limits::RULE_BYTES, None));
    assert_eq!(kind(longest + " "), Some(Kind::Limit));
}

#[test]
fn the_nearest_names_are_suggested() {
    let names = ["Effects.Buff", "Effects.Buff.Speed", "Effects.Debuff.Poison", "Item.Poison", "Stat.Speed"];
    let nearest = |wanted| suggest::nearest(wanted, names);
    for slip in ["Effects.Buf", "Effects.Bufff", "Efefcts.Buff", "Effects.Baff", "EFFECTS.buff", "Effects_Buff"] {
        assert_eq!(nearest(slip), ["Effects.Buff"], "{slip}");
    }
    assert_eq!(nearest("Effects.Poison"), ["Effects.Debuff.Poison", "Item.Poison"]);
    assert_eq!(nearest("Stat.speed"), ["Stat.Speed"]);
    assert_eq!(nearest("Weather.Rain"), [""; 0]);
    assert_eq!(suggest::did_you_mean(&["A", "B", "C"]).unwrap(), "did you mean `A`, `B` or `C`?");
}
