//! The conformance vectors with their vocabulary merged from Heathen's own `.tagbin`, for good: it has a process.

#[path = "../../../tests/conformance/runner.rs"]
mod runner;

use gptags::{Tag, Vocabulary, registry};
use std::path::Path;

#[test]
fn every_vector_passes_before_and_after_a_source_names_the_tags() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/conformance");
    registry::sources().for_each(|demo| assert!(registry::remove_source(&demo)));
    registry::merge_defaults(&std::fs::read(folder.join("vocabulary.tagbin")).unwrap()).unwrap();
    registry::reset();
    let hit = Tag::from_name("Effects.Hit");
    assert_eq!((hit.is_registered(), hit.name(), hit.to_string()), (true, None, hit.id().to_string()));
    runner::check_all(&folder, false);

    let named = Vocabulary::from_gptags(&std::fs::read(folder.join("vocabulary.gptags")).unwrap()).unwrap();
    assert_eq!(registry::fingerprint(), named.fingerprint());
    registry::set_source("names", named).unwrap();
    runner::check_all(&folder, true);
}
