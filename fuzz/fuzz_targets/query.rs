//! The parser of queries and operations: whatever parses prints as text that parses back the same.
#![no_main]

use gptags::{TagCollection, TagOperation, TagQuery, registry};

libfuzzer_sys::fuzz_target!(|text: &str| {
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
        operation.apply(&mut held);
    }
});
