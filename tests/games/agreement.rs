//! Compares each rule of `batch.rs` with what `parse` makes of its text, on many collections.

use gptags::{Scopes, TagCollection, action, formula, query, registry, scope};
use std::fmt::{Debug, Display};
use std::str::FromStr;

macro_rules! both {
    ($kind:ident: $($text:literal,)*) => { [$(($text, $kind!($text))),*] };
}

fn collections() -> Vec<TagCollection> {
    let tags = Vec::from_iter(registry::all());
    let mut state = 1u64;
    let mut below = move |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    let mut collections = vec![TagCollection::new(); 200];
    for (nth, held) in collections.iter_mut().enumerate() {
        for _ in 0..nth % 20 {
            let tag = tags[below(tags.len())];
            match tag.value_type() {
                gptags::ValueType::Tag => held.set(tag.typed(), tags[below(tags.len())]),
                _ => held.apply_with(tag, gptags::Arithmetic::Set, [1.0, 2.0, 2.5, -3.0][below(4)]),
            }
        }
    }
    collections
}

fn compare<Rule, Answer>(batch: &[(&str, Rule)], run: impl Fn(&Rule, &Scopes) -> Answer)
where
    Rule: FromStr<Err: Display + Debug> + PartialEq + Debug + Display,
    Answer: PartialEq + Debug,
{
    let collections = collections();
    // Every third time, the scope is the rule's own collection.
    let other = |nth: usize| &collections[if nth % 3 == 0 { nth } else { nth * 7 % collections.len() }];
    let all = collections.iter().enumerate().map(|(nth, held)| Scopes::new(held).with(scope!("it"), other(nth)));
    let (all, mut undecided) = (Vec::from_iter(all), 0);
    for (text, compiled) in batch {
        let parsed: Rule = text.parse().unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(*compiled, parsed, "{text}");
        assert_eq!(compiled.to_string().parse::<Rule>().unwrap(), parsed, "{text}");
        let answers = Vec::from_iter(all.iter().map(|scopes| run(&parsed, scopes)));
        for ((scopes, answer), held) in all.iter().zip(&answers).zip(&collections) {
            assert_eq!(run(compiled, scopes), *answer, "{text} on {held:?}");
        }
        undecided += usize::from(answers.iter().any(|answer| *answer != answers[0]));
    }
    assert!(undecided > batch.len() / 2, "most rules must tell collections apart");
}

#[allow(deprecated)]
fn main() {
    let (queries, formulas, actions) = include!("batch.rs");
    compare(&queries, |query, scopes| query.matches_in(scopes));
    compare(&formulas, |formula, scopes| formula.eval_in(scopes).to_bits());
    compare(&actions, |action, scopes| action.plan(scopes));
    println!("agreed");
}
