//! The parser of queries and operations: whatever parses prints as text that parses back the same.
//! No text changes the registry, and an operation whose guard refuses it leaves the collection alone.
#![no_main]

use gptags::{TagCollection, TagOperation, TagQuery, registry};
use gptags_fuzz::RegistryState;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let registry_before = RegistryState::now();
    let mut held: TagCollection = registry::all().step_by(2).collect();
    match text.parse::<TagQuery>() {
        Ok(query) => {
            assert_eq!(query.to_string().parse().as_ref(), Ok(&query));
            assert_eq!(query.explain(&held).to_string().starts_with("pass"), query.count(&[&held]) == 1);
        }
        Err(error) => assert!(text.get(error.fault().span.clone()).is_some()),
    }
    if let Ok(operation) = text.parse::<TagOperation>() {
        assert_eq!(operation.to_string().parse().as_ref(), Ok(&operation));
        let held_before = held.clone();
        let (sender, changes) = std::sync::mpsc::channel();
        held.subscribe_all(move |change| sender.send(change).unwrap());
        if !operation.apply(&mut held) {
            assert_eq!(held, held_before, "a refused operation changed the collection");
            assert_eq!(changes.try_iter().count(), 0, "a subscriber heard of a refused operation");
        }
    }
    assert_eq!(RegistryState::now(), registry_before);
});
