//! What the fuzz targets share: the state that a refusal must leave alone, and what must hold for any vocabulary.

pub mod grammar;

use gptags::{TagCollection, Vocabulary, registry};
use std::fmt::Display;
use std::sync::mpsc;

/// All that a change of the registry shows in.
#[derive(Debug, PartialEq)]
pub struct RegistryState {
    fingerprint: u64,
    generation: u64,
    sources: Vec<String>,
}

impl RegistryState {
    pub fn now() -> Self {
        Self {
            fingerprint: registry::fingerprint(),
            generation: registry::generation(),
            sources: registry::sources().collect(),
        }
    }
}

/// Runs a step that may be refused. If it is, the registry must be as it was, and the error must say something.
pub fn attempt<T, E: Display>(step: impl FnOnce() -> Result<T, E>) -> Option<T> {
    let before = RegistryState::now();
    let result = step();
    if let Err(error) = &result {
        assert!(!error.to_string().is_empty());
        assert_eq!(RegistryState::now(), before, "a refusal changed the registry: {error}");
    }
    result.ok()
}

/// Runs a step on a copy of a collection, and returns the copy unless the step was refused. Subscribers must hear each
/// net change once, and a refusal must change nothing.
pub fn attempt_on<E: Display>(
    before: &TagCollection,
    step: impl FnOnce(&mut TagCollection) -> Result<(), E>,
) -> Option<TagCollection> {
    let mut held = before.clone();
    let (sender, changes) = mpsc::channel();
    held.subscribe_all(move |change| sender.send(change).unwrap());
    let result = step(&mut held);
    let mut heard = Vec::from_iter(changes.try_iter());
    heard.sort_by_key(|change| change.tag);
    assert_eq!(heard, Vec::from_iter(held.changes_since(before)));
    if let Err(error) = &result {
        assert!(!error.to_string().is_empty());
        assert_eq!(&held, before, "a refusal changed the collection: {error}");
    }
    result.ok().map(|()| held.clone())
}

/// The bytes of a `.tagbin` with the checksum at their end made right, which a fuzzer would never manage.
pub fn with_checksum(bytes: &[u8]) -> Vec<u8> {
    let contents = &bytes[..bytes.len().saturating_sub(8)];
    [contents, &xxhash_rust::xxh3::xxh3_64(contents).to_le_bytes()].concat()
}

/// A vocabulary survives a `.tagbin`, and the registry takes it whole or not at all, and gives it up again.
pub fn check_vocabulary(vocabulary: Vocabulary) {
    let again = Vocabulary::from_tagbin(&vocabulary.to_tagbin().unwrap()).unwrap();
    assert_eq!(again.fingerprint(), vocabulary.fingerprint());
    assert_eq!(vocabulary.diff(&again).to_string(), "no differences");
    let baked = registry::snapshot();
    assert!(baked == vocabulary || !(baked.diff(&vocabulary).is_empty() || vocabulary.diff(&baked).is_empty()));

    let before = RegistryState::now();
    offer(&vocabulary);
    // As a hot reload does it: a refusal must then keep the version that the source had.
    registry::set_source("fuzz", Vocabulary::from_names("Fuzz.EarlierVersion").unwrap()).unwrap();
    offer(&vocabulary);
    registry::remove_source("fuzz");

    let after = RegistryState::now();
    assert_eq!((after.fingerprint, after.sources), (before.fingerprint, before.sources));
}

/// Sets the source `fuzz`, and removes it again if it was accepted.
fn offer(vocabulary: &Vocabulary) {
    if attempt(|| registry::set_source("fuzz", vocabulary.clone())).is_none() {
        return;
    }
    assert!(vocabulary.tags().all(|tag| tag.follow_redirects().is_registered()));
    for tag in registry::all() {
        assert!(tag.ancestors().all(|above| above.is_registered() && above.is_ancestor_of(tag)));
    }
    assert!(registry::remove_source("fuzz"));
}
