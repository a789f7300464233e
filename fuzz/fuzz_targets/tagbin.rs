//! The `.tagbin` reader.
#![no_main]

use gptags_fuzz::{attempt, check_vocabulary, with_checksum};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for bytes in [bytes, &with_checksum(bytes)] {
        if let Some(vocabulary) = attempt(|| gptags::Vocabulary::from_tagbin(bytes)) {
            check_vocabulary(vocabulary);
        }
    }
});
