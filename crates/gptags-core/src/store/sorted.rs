//! A sorted list in chunks. A `BTreeMap` would do the same, but leaves up to half of its memory empty.

const CHUNK: usize = 256;

pub(super) trait Keyed: Copy {
    type Key: Ord + Copy;

    fn key(&self) -> Self::Key;
}

#[derive(Clone)]
pub(super) struct Sorted<T: Keyed> {
    /// Between each two chunks: a key above all of the first, and not above any of the second.
    bounds: Vec<T::Key>,
    /// At least one, and none is empty beside another.
    chunks: Vec<Vec<T>>,
}

impl<T: Keyed> Sorted<T> {
    pub(super) fn new() -> Self {
        Self { bounds: Vec::new(), chunks: vec![Vec::new()] }
    }

    pub(super) fn chunks(&self) -> &[Vec<T>] {
        &self.chunks
    }

    /// The chunk of a key, the place in it, and whether the key is there.
    fn locate(&self, key: T::Key) -> (usize, usize, bool) {
        let nth = self.bounds.partition_point(|&bound| bound <= key);
        let at = self.chunks[nth].partition_point(|item| item.key() < key);
        (nth, at, self.chunks[nth].get(at).is_some_and(|item| item.key() == key))
    }

    /// The items from a key upwards.
    pub(super) fn starting_at(&self, key: T::Key) -> impl Iterator<Item = &T> {
        let (nth, at, _) = self.locate(key);
        self.chunks[nth][at..].iter().chain(self.chunks[nth + 1..].iter().flatten())
    }

    /// Adds an item, or else returns the one that has its key.
    pub(super) fn insert_or_find(&mut self, item: T) -> Option<&mut T> {
        let (nth, at, found) = self.locate(item.key());
        if found {
            return Some(&mut self.chunks[nth][at]);
        }
        let chunk = &mut self.chunks[nth];
        if chunk.len() == chunk.capacity() {
            chunk.reserve_exact(4 + chunk.len() / 8);
        }
        chunk.insert(at, item);
        if chunk.len() > CHUNK {
            let upper = chunk.split_off(CHUNK / 2);
            chunk.shrink_to_fit();
            self.bounds.insert(nth, upper[0].key());
            self.chunks.insert(nth + 1, upper);
        }
        None
    }

    pub(super) fn remove(&mut self, key: T::Key) -> Option<T> {
        let (nth, at, true) = self.locate(key) else { return None };
        let chunk = &mut self.chunks[nth];
        let item = chunk.remove(at);
        if chunk.is_empty() && !self.bounds.is_empty() {
            self.chunks.remove(nth);
            self.bounds.remove(nth.saturating_sub(1));
        } else if chunk.capacity() > 8 + chunk.len() + chunk.len() / 4 {
            chunk.shrink_to_fit();
        }
        Some(item)
    }
}
