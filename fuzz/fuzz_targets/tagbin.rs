//! The `.tagbin` reader.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match gptags::Vocabulary::from_tagbin(bytes) {
        Ok(vocabulary) => gptags_fuzz::check_vocabulary(vocabulary),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
