//! The `.gptags` reader.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(vocabulary) = gptags_fuzz::attempt(|| gptags::Vocabulary::from_gptags(bytes)) {
        gptags_fuzz::check_vocabulary(vocabulary);
    }
});
