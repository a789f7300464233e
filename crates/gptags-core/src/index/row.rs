//! An index's copy of one collection. It has no ordinals, so it is smaller than the collection.

/// Ids with their values, by ascending id, and then perhaps a few [`SPARE`] places.
#[derive(Clone, Default)]
pub(super) struct Row(Box<[(u64, u64)]>);

const SPARE: (u64, u64) = (u64::MAX, 0);

impl Row {
    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = (u64, u64)> {
        self.0.iter().copied().take_while(|&(_, value)| value != 0)
    }

    /// The value of an id, or 0.
    #[inline]
    pub(super) fn value(&self, id: u64) -> u64 {
        let place = self.0.get(self.0.partition_point(|&(other, _)| other < id));
        place.map_or(0, |&(found, value)| if found == id { value } else { 0 })
    }

    /// A few places may be left spare, so that a tag which comes and goes does not allocate each time.
    pub(super) fn copy_from(&mut self, pairs: &[(u64, u64)]) {
        let len = pairs.len();
        if !(len..=len + len / 4 + 2).contains(&self.0.len()) {
            self.0 = vec![SPARE; len + len / 16].into();
        }
        let (used, spare) = self.0.split_at_mut(len);
        used.copy_from_slice(pairs);
        spare.fill(SPARE);
    }
}
