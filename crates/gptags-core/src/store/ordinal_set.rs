//! The ordinals of a table's tags, which answer its questions about families.
//!
//! A baked tag has a bit, by its index, and a family is one run of bits. Most runs lie within one word or two. For a longer
//! one, a *summary* with a bit for each word says whether any word in between has a tag:
//!
//! ```text
//! family          [----------------------]
//! words       00100000  00000000  00010000  00000100
//! summary            1         0         1         1
//! ```
//!
//! Run-time tags are in a sorted set instead. So are the later tags of a huge vocabulary, whose bits would take too much
//! memory.

use crate::bits::Bits;
use crate::registry::ordinals::NONE;
use gptags_format::tables::{OrdinalRange, SHIFT, Tables};
use std::collections::BTreeSet;

/// How many baked tags can have a bit. That is 4 KB of words.
const MOST_BITS: usize = 1 << 15;
/// How many bits of the summary one load gives, wherever they start.
const AT_ONCE: usize = 56;

#[derive(Clone)]
#[repr(C)]
pub(super) struct OrdinalSet {
    /// They reach as far as any tag has needed. The last is always 0, and stands for all later ones.
    words: Box<[u64]>,
    /// The ordinal and the id of each tag that has no bit.
    others: BTreeSet<(u64, u64)>,
    summary: [u8; MOST_BITS / 64 / 8 + 8],
}

#[inline(always)]
fn bit_of(ordinal: u32) -> Option<usize> {
    // The rotation puts the low bits of a run-time tag's ordinal on top.
    Some(ordinal.rotate_right(SHIFT) as usize).filter(|&bit| bit < MOST_BITS)
}

impl OrdinalSet {
    pub(super) fn new() -> Self {
        Self { words: Box::new([0]), others: BTreeSet::new(), summary: [0; MOST_BITS / 64 / 8 + 8] }
    }

    pub(super) fn assign(&mut self, other: &Self) {
        self.words.clone_from(&other.words);
        self.summary = other.summary;
        if self.others != other.others {
            self.others.clone_from(&other.others);
        }
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, ordinal: u32, id: u64) {
        let Some(bit) = bit_of(ordinal) else { return self.set_other(ordinal, id, true) };
        if bit / 64 + 1 >= self.words.len() {
            self.lengthen(bit / 64);
        }
        self.words[bit / 64] |= 1 << (bit % 64);
        self.summary[bit / 64 / 8] |= 1 << (bit / 64 % 8);
    }

    #[cold]
    fn set_other(&mut self, ordinal: u32, id: u64, is_held: bool) {
        match is_held {
            true if ordinal != NONE => self.others.insert((ordinal.into(), id)),
            _ => self.others.remove(&(ordinal.into(), id)),
        };
    }

    #[cold]
    fn lengthen(&mut self, word: usize) {
        let mut words = vec![0; (word + 1).next_multiple_of(8) + 1];
        words[..self.words.len()].copy_from_slice(&self.words);
        self.words = words.into();
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, ordinal: u32, id: u64) {
        let Some(bit) = bit_of(ordinal) else { return self.set_other(ordinal, id, false) };
        self.words[bit / 64] &= !(1 << (bit % 64));
        self.summary[bit / 64 / 8] &= !(u8::from(self.words[bit / 64] == 0) << (bit / 64 % 8));
    }

    /// Whether the range of a baked family has an ordinal.
    #[inline]
    pub(super) fn any_in(&self, range: OrdinalRange) -> bool {
        let [start, end] = [range.start, range.start + range.len - 1].map(|ordinal| (ordinal >> SHIFT) as usize);
        let [first, last] = [start, end].map(|bit| (bit / 64).min(self.words.len() - 1));
        let (head, tail) = (self.words[first] & !0 << (start % 64), self.words[last] & !0 >> (63 - end % 64));
        let ends = head & tail | (head | tail) & u64::from(first != last).wrapping_neg();

        let between = (last - first).saturating_sub(1);
        let next = (first + 1) % (MOST_BITS / 64);
        let summary = u64::from_le_bytes(std::array::from_fn(|byte| self.summary[next / 8 + byte])) >> (next % 8);
        let found = ends | summary & !(!0 << between.min(AT_ONCE)) != 0;
        if (between <= AT_ONCE) & self.others.is_empty() {
            found
        } else {
            found || self.any_further(range, first, last)
        }
    }

    #[inline(never)]
    fn any_further(&self, range: OrdinalRange, first: usize, last: usize) -> bool {
        let unread = self.words.get(first + 1 + AT_ONCE..last).unwrap_or_default();
        unread.iter().any(|&word| word != 0) || self.others_in(range).next().is_some()
    }

    fn others_in(&self, range: OrdinalRange) -> impl Iterator<Item = u64> {
        self.others.range((range.start.into(), 0)..(u64::from(range.start + range.len), 0)).map(|&(_, id)| id)
    }

    /// Whether `test` is true of the id of some tag in a range.
    pub(super) fn find_in(&self, tables: &Tables, range: OrdinalRange, test: impl FnMut(u64) -> bool) -> bool {
        let [start, end] = [range.start, range.start + range.len].map(|ordinal| ordinal.div_ceil(1 << SHIFT) as usize);
        let words = (start / 64..end.div_ceil(64).min(self.words.len())).map(|nth| (nth, self.words[nth]));
        let bits = words.flat_map(|(nth, word)| Bits(word).map(move |bit| nth * 64 + bit));
        bits.filter(|bit| (start..end).contains(bit)).map(|bit| tables.id(bit)).chain(self.others_in(range)).any(test)
    }
}

impl PartialEq for OrdinalSet {
    fn eq(&self, other: &Self) -> bool {
        // If the summaries are equal, the words that only one of them has are 0.
        let has_same_words = self.words.iter().zip(&other.words).all(|(ours, theirs)| ours == theirs);
        self.summary == other.summary && has_same_words && self.others == other.others
    }
}
