//! The readers of greetings and tables: what is refused changes nothing, and a client can leave a server again.
#![no_main]

use gptags::{TagCollection, Vocabulary, registry};
use gptags_fuzz::{attempt, with_checksum};
use gptags_net::NetTable;
use std::sync::LazyLock;

static OWN: LazyLock<NetTable> = LazyLock::new(NetTable::new);

fn join(answer: &[u8]) {
    let Some(table) = attempt(|| OWN.accept(answer)) else { return };
    let everything: TagCollection = table.vocabulary().tags().collect();
    let mut received = TagCollection::new();
    table.apply_state(&table.encode_state(&everything), &mut received).unwrap();
    assert_eq!(received.len(), everything.len());
    assert!(received.iter().all(|(tag, _)| tag.is_registered()));

    gptags_net::uninstall();
    assert_eq!(registry::fingerprint(), OWN.fingerprint());
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    attempt(|| OWN.answer(bytes));
    join(bytes);

    // A table's length, checksum and fingerprint would stop nearly every input, so it is also read as a vocabulary, of
    // which a sound table is made.
    let tagbin = bytes.get(OWN.greeting().len() + size_of::<u32>()..).unwrap_or_default();
    for vocabulary in
        [Vocabulary::from_tagbin(&with_checksum(tagbin)), Vocabulary::from_gptags(bytes)].into_iter().flatten()
    {
        let server = NetTable::from_vocabulary(vocabulary);
        let sent = server.to_bytes().unwrap();
        assert!(NetTable::from_bytes(&sent).unwrap().vocabulary().diff(server.vocabulary()).is_empty());
        join(&sent);
    }
});
