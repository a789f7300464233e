//! The table, and encoding and applying with it.

use crate::positions::Positions;
use crate::visibility::Visibility;
use crate::{NetError, delta};
use gptags::{Tag, TagCollection, Vocabulary, registry};
use std::fmt;
use std::sync::Arc;

/// A vocabulary in which each tag has a position, so that a few bits can stand for it.
///
/// Both sides must use the server's table; see [`accept`](Self::accept). A table never changes, and a clone shares its
/// memory.
#[derive(Clone)]
pub struct NetTable {
    contents: Arc<Contents>,
    visibility: Visibility,
}

struct Contents {
    vocabulary: Vocabulary,
    fingerprint: u64,
    positions: Positions,
}

impl NetTable {
    /// The table of the tags that are registered now. A tag that is registered later travels by its id.
    pub fn new() -> Self {
        Self::from_vocabulary(registry::snapshot())
    }

    /// The table of a given vocabulary, such as one that leaves out names that clients must not learn.
    pub fn from_vocabulary(vocabulary: Vocabulary) -> Self {
        let (fingerprint, positions) = (vocabulary.fingerprint(), Positions::new(&vocabulary));
        Self { contents: Arc::new(Contents { vocabulary, fingerprint, positions }), visibility: Visibility::default() }
    }

    /// Its tags, and all that is declared about them.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.contents.vocabulary
    }

    /// The fingerprint of its vocabulary. Two tables with the same one read each other's bytes.
    pub fn fingerprint(&self) -> u64 {
        self.contents.fingerprint
    }

    pub(crate) fn positions(&self) -> &Positions {
        &self.contents.positions
    }
}

/// Sending.
impl NetTable {
    /// The bytes that turn `base` into `now`. There are none if the two are equal.
    pub fn encode(&self, base: &TagCollection, now: &TagCollection) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.encode_into(base, now, &mut bytes);
        bytes
    }

    /// As [`encode`](Self::encode), appending to a buffer. It allocates nothing if the buffer has room.
    pub fn encode_into(&self, base: &TagCollection, now: &TagCollection, out: &mut Vec<u8>) {
        let (positions, visibility) = (self.positions(), &self.visibility);
        if visibility.shows_everything() {
            delta::write(positions, base, now, |change| Some(change.new), out);
        } else {
            delta::write(positions, base, now, |change| visibility.shown_change(positions, change), out);
        }
    }

    /// The whole of a collection: the same bytes as [`encode`](Self::encode) against an empty base.
    pub fn encode_state(&self, now: &TagCollection) -> Vec<u8> {
        self.encode(&TagCollection::new(), now)
    }
}

/// Receiving. Each makes one change, whose net effect subscribers hear, or else returns an error and changes nothing.
impl NetTable {
    /// Applies a delta to a collection that holds its base. Tags that the delta does not name stay as they are.
    pub fn apply(&self, bytes: &[u8], collection: &mut TagCollection) -> Result<(), NetError> {
        collection.extend(delta::read(self.positions(), bytes)?.filter(|&(tag, _)| self.shows(tag)));
        Ok(())
    }

    /// Replaces a collection's tags with a whole state, whatever it held. Families that this table hides stay.
    pub fn apply_state(&self, bytes: &[u8], collection: &mut TagCollection) -> Result<(), NetError> {
        let entries = delta::read(self.positions(), bytes)?;
        if entries.clone().any(|(_, raw)| raw == 0) {
            return Err(NetError::Delta { offset: 0, problem: "this removes a tag, so it is a delta and not a state" });
        }
        self.assign(&entries.collect(), collection);
        Ok(())
    }

    /// As [`apply_state`](Self::apply_state), with a state that has been decoded already.
    pub fn assign(&self, state: &TagCollection, collection: &mut TagCollection) {
        let changes = state.changes_since(collection).filter(|change| self.shows(change.tag));
        let changes: Vec<(Tag, u64)> = changes.map(|change| (change.tag, change.new)).collect();
        collection.extend(changes);
    }
}

/// Visibility. It belongs to this copy of the table, and is never sent.
impl NetTable {
    /// A copy that sends and receives only the tags of these families.
    #[must_use]
    pub fn only(&self, families: impl IntoIterator<Item = Tag>) -> Self {
        let mut narrowed = self.clone();
        narrowed.visibility.only.push(families.into_iter().collect());
        narrowed
    }

    /// A copy that neither sends nor receives the tags of these families: a server's secrets, or a client's local tags.
    ///
    /// Nor does it send a tag whose value is one of them.
    #[must_use]
    pub fn without(&self, families: impl IntoIterator<Item = Tag>) -> Self {
        let mut narrowed = self.clone();
        narrowed.visibility.hidden.extend(families);
        narrowed
    }

    /// What the other side gets of a collection through this table.
    pub fn visible(&self, collection: &TagCollection) -> TagCollection {
        let shown = collection.iter().filter(|&(tag, _)| self.shows(tag));
        shown.map(|(tag, raw)| (tag, self.visibility.shown_value(self.positions(), raw))).collect()
    }

    pub(crate) fn unrestricted(&self) -> Self {
        Self { contents: self.contents.clone(), visibility: Visibility::default() }
    }

    fn shows(&self, tag: Tag) -> bool {
        self.visibility.shows(self.positions(), tag)
    }
}

/// The same as [`NetTable::new`].
impl Default for NetTable {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for NetTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NetTable")
            .field("tags", &self.vocabulary().len())
            .field("fingerprint", &self.fingerprint())
            .field("only", &self.visibility.only)
            .field("without", &self.visibility.hidden)
            .finish()
    }
}
