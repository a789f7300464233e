//! Every fault of a query or an operation, and the suggestions for a wrong name.

use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::query::{self, Known, Spelling};
use gptags_format::value::ValueType;
use gptags_format::{limits, name, suggest};
use insta::assert_snapshot;

/// The tags `A` and `B`, and one called after each type.
fn lookup(spelling: Spelling<'_>) -> Result<Known, String> {
    match spelling {
        Spelling::Id(id) => Ok(Known { id, value_type: None }),
        Spelling::Name(tag @ ("A" | "B")) => Ok(Known { id: name::id(tag), value_type: Some(ValueType::U64) }),
        Spelling::Name(tag) => match ValueType::from_name(&tag.to_lowercase()) {
            None => Err(format!("unknown tag `{tag}`")),
            value_type => Ok(Known { id: name::id(tag), value_type }),
        },
    }
}

fn check(text: &str) -> Result<(), Diagnostic> {
    query::resolve(&query::parse(text)?, &mut lookup).map(drop)
}

fn report(texts: &str, check: impl Fn(&str) -> Result<(), Diagnostic>) -> String {
    let entry = |text| {
        let error = check(text).expect_err(text);
        format!("{}\n{}\n", error.message, query::excerpt(text, error.span.clone()))
    };
    texts.split(" / ").map(entry).collect()
}

#[test]
fn syntax() {
    let texts = "A and / and A / A B / A && B / A || B / !A / A ^ B / A, B / 'A' / \"A / \"A B\" / A. / é / self:A / \
                 A AND B / NOT A / (A / A) / () / A = 1 / A > / A > -B / A > 18446744073709551616 / 12 / exact A / \
                 exact(A / any(A) / id(A) / A is / A if B / A or\n  B or\n  Nope";
    assert_snapshot!(report(texts, check));
}

#[test]
fn types() {
    let texts = "F32 is A / Tag < 1 / Bool > 0 / Bool == 2 / Tag == 5 / Tag == A / F32 == tag(A) / I32 < Tag";
    assert_snapshot!(report(texts, check));
}

#[test]
fn operations() {
    let check = |text: &str| query::resolve_operation(&query::parse_operation(text)?, &mut lookup).map(drop);
    assert_snapshot!(report("A / A == 1 / A += / A += 1 B / A += 1 if / Tag += 1 / Bool = 2.5 / A = Nope", check));
}

#[test]
fn text_may_reach_the_limits_but_not_pass_them() {
    let kind = |text: String| check(&text).err().map(|error| error.kind);
    for (depth, expected) in [(64, None), (65, Some(Kind::Limit)), (15_000, Some(Kind::Limit))] {
        assert_eq!(kind(format!("{}A{}", "(".repeat(depth), ")".repeat(depth))), expected);
        assert_eq!(kind(format!("{}A", "not ".repeat(depth))), expected);
    }
    let longest = format!("{}A", "A or ".repeat(limits::QUERY_BYTES / 5));
    assert_eq!((longest.len(), kind(longest.clone())), (limits::QUERY_BYTES, None));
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
