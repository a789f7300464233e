//! Files in each released format, which every later release must read the same, however they were saved.

use crate::{merged, seeded};
use gptags_format::file::TagFile;
use gptags_format::lock::{self, Lock};
use gptags_format::text::Encoding;
use gptags_format::value::ValueType;
use proptest::prelude::*;
use std::collections::BTreeMap;

const GPTAGS: &str = include_str!("fixtures/v1.gptags");
const LOCK: &str = include_str!("fixtures/v1.lock");

/// A text with each kind of line ending in each encoding.
fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let utf16 = [true, false].map(|big_endian| [true, false].map(|bom| Encoding::Utf16 { big_endian, bom }));
    let encodings = [&[Encoding::Utf8, Encoding::Utf8Bom], utf16.as_flattened()].concat();
    let texts = ["\n", "\r\n", "\r", " \t\n"].map(|ending| Vec::from_iter(text.lines()).join(ending));
    texts.iter().flat_map(|text| encodings.iter().map(|encoding| encoding.encode(text))).collect()
}

#[test]
fn a_file_of_heathens_is_read() {
    let project = merged(&[include_str!("fixtures/heathen.gptags")]);
    assert_eq!(project.diagnostics, []);
    assert!(project.vocabulary.names().eq(["Effects", "Effects.Buff", "Effects.Buff.Speed", "Effects.Debuff"]));
}

#[test]
fn a_file_with_every_field_is_read() {
    for bytes in as_saved(GPTAGS) {
        let project = merged(&[bytes]);
        let vocabulary = &project.vocabulary;
        assert_eq!(project.diagnostics, []);
        let names = "Player Player.Class Stat Stat.Health Status Status.OnFire Status.OnFire.Blue";
        assert!(vocabulary.names().eq(names.split(' ')));
        let types = ["Player.Class", "Stat.Health", "Stat"].map(|name| vocabulary.value_type(name));
        assert_eq!(types, [ValueType::Tag, ValueType::F32, ValueType::U64]);
        assert_eq!(project.vocabulary.comments["Status.OnFire"], "Loses 5 health each turn: \"brûlé\".");
        assert_eq!(project.vocabulary.resolve("Status.Burning.Blue"), vocabulary.find("Status.OnFire.Blue"));
        assert_eq!(vocabulary.fingerprint(), 7532522644197008803);
    }
}

#[test]
fn a_lock_is_read_and_written_back_the_same() {
    let project = merged(&[GPTAGS]);
    for bytes in as_saved(LOCK) {
        let lock = Lock::parse(&bytes);
        assert_eq!([lock.check(&project.vocabulary), lock.diagnostics].concat(), []);
        let shipped = BTreeMap::from_iter(lock.entries.into_iter().map(|(tag, ty)| (tag.value, ty)));
        assert_eq!(lock::render(&shipped), LOCK.replace('\r', ""));
    }
}

#[test]
fn a_fault_has_the_same_place_however_the_file_was_saved() {
    let padding = format!("{{\"notes\": \"{}\",", "é".repeat(1000));
    for (from, to, place) in [("\"f32\"", "\"f33\"", (14, 20)), (".\"\n", ".\" é\n", (10, 61))] {
        for bytes in as_saved(&GPTAGS.replace('\r', "").replacen('{', &padding, 1).replace(from, to)) {
            let faults = merged(&[bytes]).diagnostics;
            assert_eq!(
                Vec::from_iter(faults.into_iter().flat_map(|it| it.place).map(|it| (it.line, it.column))),
                [place]
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_damaged_file_gives_faults_that_point_into_it_and_never_loses_its_tags_in_silence(
        at in 0..GPTAGS.len(),
        cut in 0..4usize,
        put in prop::sample::select(&["", "\"", "\\", ",", "é", "//", "/*", "#", "\n", "\0", "]", "{", "\\ud800", "x"][..]),
    ) {
        let damage = |text: &str| {
            let at = at % text.len();
            [&text.as_bytes()[..at], put.as_bytes(), &text.as_bytes()[text.len().min(at + cut)..]].concat()
        };
        let (document, lock) = (TagFile::parse("a.gptags", &damage(GPTAGS)), Lock::parse(&damage(LOCK)));
        for (text, faults) in [(document.text.as_str(), &document.diagnostics), (lock.text.as_str(), &lock.diagnostics)] {
            prop_assert!(text.is_empty() || faults.iter().all(|fault| text.get(fault.span.clone()).is_some()));
        }
        // More damage could make another field of one, and `#` could make a draft.
        if cut < 2 && put.len() < 2 && put != "#" {
            prop_assert!(document.registered && !(document.tags.is_empty() && merged(&[damage(GPTAGS)]).diagnostics.is_empty()));
        }
    }
}
