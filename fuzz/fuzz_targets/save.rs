//! The readers of saves and data files: whatever loads can be saved, and then loads the same.
#![no_main]

use gptags::{TagCollection, TagOperation, TagQuery, by_name};
use serde::{Serialize, de::DeserializeOwned};

fn check<T: Serialize + DeserializeOwned>(bytes: &[u8]) {
    for loaded in [serde_json::from_slice::<T>(bytes).ok(), postcard::from_bytes(bytes).ok()].into_iter().flatten() {
        // Bytes are compared, since an operand may be NaN.
        let saved = postcard::to_allocvec(&loaded).unwrap();
        assert_eq!(postcard::to_allocvec(&postcard::from_bytes::<T>(&saved).unwrap()).unwrap(), saved);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check::<TagCollection>(bytes);
    check::<Vec<TagOperation>>(bytes);
    check::<TagQuery>(bytes);
    let named = by_name::deserialize::<TagCollection, _>(&mut serde_json::Deserializer::from_slice(bytes));
    for loaded in [named.ok(), postcard::from_bytes(bytes).ok()].into_iter().flatten() {
        let saved = by_name::serialize(&loaded, serde_json::value::Serializer).unwrap();
        assert_eq!(by_name::deserialize::<TagCollection, _>(saved).unwrap(), loaded);
    }
});
