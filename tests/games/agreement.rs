//! Compares each `query!` of `batch.rs` with what `parse` makes of its text, on many collections.

use gptags::{TagCollection, TagQuery, query, registry};

macro_rules! both {
    ($($text:literal,)*) => { [$(($text, query!($text))),*] };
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

#[allow(deprecated)]
fn main() {
    let collections = collections();
    let batch = include!("batch.rs");
    let mut undecided = 0;
    for (text, compiled) in &batch {
        let parsed: TagQuery = text.parse().unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(*compiled, parsed, "{text}");
        assert_eq!(compiled.to_string().parse::<TagQuery>().unwrap(), parsed, "{text}");
        let answers = Vec::from_iter(collections.iter().map(|held| parsed.matches(held)));
        for (held, &answer) in collections.iter().zip(&answers) {
            assert_eq!(compiled.matches(held), answer, "{text} on {held:?}");
        }
        undecided += usize::from(answers.contains(&true) && answers.contains(&false));
    }
    assert!(undecided > batch.len() / 2, "most queries must tell collections apart");
    println!("{}", batch.len());
}
