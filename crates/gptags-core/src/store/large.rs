//! Any number of entries, sorted once by id and once by number.

use super::Entry;
use super::sorted::{Keyed, Sorted};
use gptags_format::tables::Span;

/// A number and the two halves of an id: twelve bytes, where a tuple would take sixteen.
#[derive(Clone, Copy)]
struct Numbered([u32; 3]);

impl Numbered {
    fn new(entry: Entry) -> Self {
        Self([entry.number, (entry.id >> 32) as u32, entry.id as u32])
    }

    fn id(self) -> u64 {
        u64::from(self.0[1]) << 32 | u64::from(self.0[2])
    }
}

impl Keyed for Numbered {
    type Key = u128;

    fn key(&self) -> u128 {
        u128::from(self.0[0]) << 64 | u128::from(self.id())
    }
}

impl Keyed for Entry {
    type Key = u64;

    fn key(&self) -> u64 {
        self.id
    }
}

#[derive(Clone)]
pub(super) struct Large {
    len: usize,
    by_id: Sorted<Entry>,
    by_number: Sorted<Numbered>,
}

impl Large {
    pub(super) fn new() -> Self {
        Self { len: 0, by_id: Sorted::new(), by_number: Sorted::new() }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn chunks(&self) -> &[Vec<Entry>] {
        self.by_id.chunks()
    }

    #[inline(never)]
    pub(super) fn get(&self, _len: usize, id: u64) -> Option<u64> {
        self.by_id.starting_at(id).next().filter(|entry| entry.id == id).map(|entry| entry.value)
    }

    #[inline(never)]
    pub(super) fn any_in(&self, _len: usize, span: Span) -> bool {
        self.find_in(self.len, span, |_| true)
    }

    pub(super) fn find_in(&self, _len: usize, span: Span, mut found: impl FnMut(u64) -> bool) -> bool {
        let after = self.by_number.starting_at(u128::from(span.start) << 64);
        after.take_while(|numbered| span.holds(numbered.0[0])).any(|numbered| found(numbered.id()))
    }

    #[inline(never)]
    pub(super) fn insert(&mut self, _len: usize, entry: Entry) -> Option<u64> {
        if let Some(held) = self.by_id.insert_or_find(entry) {
            return Some(std::mem::replace(&mut held.value, entry.value));
        }
        self.by_number.insert_or_find(Numbered::new(entry));
        self.len += 1;
        None
    }

    #[inline(never)]
    pub(super) fn remove(&mut self, _len: usize, id: u64) -> Option<u64> {
        let entry = self.by_id.remove(id)?;
        self.by_number.remove(Numbered::new(entry).key());
        self.len -= 1;
        Some(entry.value)
    }
}
