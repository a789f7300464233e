//! The reader of deltas and states: what is refused changes nothing, and what is read can be sent on.
#![no_main]

use gptags::{Tag, TagCollection, Vocabulary};
use gptags_fuzz::attempt_on;
use gptags_net::NetTable;
use std::sync::LazyLock;

/// A table with every type, one of no tags, one of 2,000, and one that hides a family.
static TABLES: LazyLock<[NetTable; 4]> = LazyLock::new(|| {
    let recorded = include_bytes!("../../crates/gptags-net/tests/fixtures/v1/table.bin");
    let names: String = (0..2000).map(|nth| format!("Tag{nth}\n")).collect();
    [
        NetTable::from_bytes(recorded).unwrap(),
        NetTable::from_vocabulary(Vocabulary::default()),
        NetTable::from_vocabulary(Vocabulary::from_names(&names).unwrap()),
        NetTable::new().without([Tag::from_name("Effects.Buff")]),
    ]
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for table in &*TABLES {
        let base: TagCollection = table.vocabulary().tags().step_by(2).take(12).collect();
        if let Some(now) = attempt_on(&base, |held| table.apply(bytes, held)) {
            let sent_on = attempt_on(&base, |held| table.apply(&table.encode(&base, &now), held)).unwrap();
            assert_eq!(table.visible(&sent_on), table.visible(&now));
            assert!(now.changes_since(&base).count() <= 8 * bytes.len());
        }
        if let Some(now) = attempt_on(&base, |held| table.apply_state(bytes, held)) {
            let sent_on = attempt_on(&base, |held| table.apply_state(&table.encode_state(&now), held)).unwrap();
            assert_eq!(table.visible(&sent_on), table.visible(&now));
        }
    }
});
