//! What must hold for any vocabulary that a reader accepts.

use gptags::{Vocabulary, registry};

/// It survives a `.tagbin`, and the registry takes it whole or not at all, and gives it up again.
pub fn check_vocabulary(vocabulary: Vocabulary) {
    let again = Vocabulary::from_tagbin(&vocabulary.to_tagbin().unwrap()).unwrap();
    assert_eq!(again.fingerprint(), vocabulary.fingerprint());
    let before = registry::fingerprint();
    if registry::set_source("fuzz", vocabulary.clone()).is_ok() {
        assert!(vocabulary.tags().all(|tag| tag.follow_redirects().is_registered()));
        assert!(
            registry::all().all(|tag| tag.ancestors().all(|above| above.is_registered() && above.is_ancestor_of(tag)))
        );
        assert!(registry::remove_source("fuzz"));
    }
    assert_eq!(registry::fingerprint(), before);
}
