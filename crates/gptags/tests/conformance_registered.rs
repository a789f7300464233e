//! The conformance vectors with their vocabulary registered at run time. Names stay for good, so it has a process.

#[path = "../../../tests/conformance/runner.rs"]
mod runner;

use gptags::{Vocabulary, registry};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The entries of a `.tagbin` as Heathen's reader sees them, and how many bytes they take.
fn entries(bytes: &[u8]) -> (BTreeMap<u64, BTreeSet<u64>>, usize) {
    let mut at = 0;
    let mut take = |len: usize| {
        at += len;
        bytes[at - len..at].iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
    };
    assert_eq!((take(4), take(4)), (0x4E47_4154, 1));
    let entries = (0..take(8)).map(|_| (take(8), (0..take(4)).map(|_| take(8)).collect())).collect();
    (entries, at)
}

#[test]
fn every_vector_passes_and_our_tagbin_has_heathens_entries() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/conformance");
    let vocabulary = Vocabulary::from_gptags(&std::fs::read(folder.join("vocabulary.gptags")).unwrap()).unwrap();
    registry::sources().for_each(|demo| assert!(registry::remove_source(&demo)));
    assert_eq!(registry::all().count(), 0);
    registry::register(&Vec::from_iter(vocabulary.names()).join("\n")).unwrap();
    runner::check_all(&folder, true);

    let heathens = std::fs::read(folder.join("vocabulary.tagbin")).unwrap();
    assert_eq!(entries(&heathens).1, heathens.len());
    assert_eq!(entries(&vocabulary.to_tagbin().unwrap()), entries(&heathens));
    assert_eq!(registry::snapshot(), vocabulary);
}
