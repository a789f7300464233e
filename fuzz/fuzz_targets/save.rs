//! The readers of saves and data files: whatever loads can be saved, and then loads the same.
//! No save changes the registry, and one that is refused leaves alone the collection that it was loaded into.
#![no_main]

use gptags::{TagAction, TagCollection, TagFormula, TagOperation, TagQuery, by_name, registry};
use gptags_fuzz::RegistryState;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

fn check<T: Serialize + DeserializeOwned>(bytes: &[u8]) {
    for loaded in [serde_json::from_slice::<T>(bytes).ok(), postcard::from_bytes(bytes).ok()].into_iter().flatten() {
        // Bytes are compared, since an operand may be NaN.
        let saved = postcard::to_allocvec(&loaded).unwrap();
        assert_eq!(postcard::to_allocvec(&postcard::from_bytes::<T>(&saved).unwrap()).unwrap(), saved);
    }
}

fn check_loading_in_place<'de>(deserializer: impl serde::Deserializer<'de>) {
    let before: TagCollection = registry::all().step_by(2).collect();
    let mut held = before.clone();
    if TagCollection::deserialize_in_place(deserializer, &mut held).is_err() {
        assert_eq!(held, before, "a refused save changed the collection");
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let registry_before = RegistryState::now();
    check_loading_in_place(&mut serde_json::Deserializer::from_slice(bytes));
    check_loading_in_place(&mut postcard::Deserializer::from_bytes(bytes));
    check::<TagCollection>(bytes);
    check::<Vec<TagOperation>>(bytes);
    check::<TagQuery>(bytes);
    check::<TagFormula>(bytes);
    check::<TagAction>(bytes);
    let named = by_name::deserialize::<TagCollection, _>(&mut serde_json::Deserializer::from_slice(bytes));
    for loaded in [named.ok(), postcard::from_bytes(bytes).ok()].into_iter().flatten() {
        let saved = by_name::serialize(&loaded, serde_json::value::Serializer).unwrap();
        assert_eq!(by_name::deserialize::<TagCollection, _>(saved).unwrap(), loaded);
    }
    assert_eq!(RegistryState::now(), registry_before);
});
