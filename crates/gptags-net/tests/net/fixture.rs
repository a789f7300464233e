//! Version 1 of the format, as recorded. The files in `tests/fixtures/v1` never change.

use gptags::{Tag, TagCollection, TagValue, Vocabulary};
use gptags_net::NetTable;

const TABLE: &[u8] = include_bytes!("../fixtures/v1/table.bin");

/// Each state, and the delta to it from the one before. Together they use every form of every field.
fn recording() -> Vec<(TagCollection, &'static str, &'static [u8])> {
    let state = |entries: &[(&str, u64)]| entries.iter().map(|&(name, raw)| (Tag::from_name(name), raw)).collect();
    macro_rules! step {
        ($name:literal, $entries:expr) => {
            (state($entries), $name, &include_bytes!(concat!("../fixtures/v1/deltas/", $name))[..])
        };
    }
    vec![
        step!("comes", &[("Duel.Won", 1)]),
        step!("count", &[("Duel.Won", 12)]),
        step!("goes", &[]),
        step!("ones", &[("Duel.Alive", 1), ("Duel.Speed", 1_f32.to_raw()), ("Duel.Time", 1_f64.to_raw()), ("Mod", 1)]),
        step!(
            "values",
            &[
                ("Duel.Foe", Tag::from_name("Duel.Rank").id()),
                ("Duel.Gold", (-5_000_000_000_i64).to_raw()),
                ("Duel.Luck", (-3_i32).to_raw()),
                ("Duel.Rank", u64::MAX),
                ("Duel.Speed", 2.5_f32.to_raw()),
                ("Duel.Time", 0.1_f64.to_raw()),
                ("Mod.Frost", 40),
            ]
        ),
        step!("misfits", &[("Duel.Foe", Tag::from_name("Mod").id()), ("Duel.Luck", 1 << 40), ("Duel.Speed", 1 << 50)]),
    ]
}

#[test]
fn the_recorded_table_is_read() {
    let vocabulary = Vocabulary::from_gptags(include_bytes!("../fixtures/v1/vocabulary.gptags")).unwrap();
    let table = NetTable::from_bytes(TABLE).unwrap();
    assert_eq!(table.vocabulary().diff(&vocabulary).to_string(), "no differences");
    assert!(table.vocabulary().names().eq(vocabulary.names()));
    assert_eq!(NetTable::from_vocabulary(vocabulary).greeting(), TABLE[..13]);
}

#[test]
fn the_recorded_deltas_are_read_and_written() {
    let table = NetTable::from_bytes(TABLE).unwrap();
    let mut held = TagCollection::new();
    for (state, name, bytes) in recording() {
        assert_eq!(table.encode(&held, &state), bytes, "{name}");
        table.apply(bytes, &mut held).unwrap();
        assert_eq!(held, state, "{name}");
    }
}
