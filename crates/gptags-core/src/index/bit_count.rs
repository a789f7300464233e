//! Counts the set bits of many words.
//!
//! Most targets have no instruction for that. So the words are added up as on paper, at each bit position by itself, and
//! only what is carried into the fours is counted. That is one word in four.

use super::columns::Block;

const QUARTER: usize = size_of::<Block>() / size_of::<u64>() / 4;

#[derive(Default)]
pub(super) struct BitCount {
    ones: [u64; QUARTER],
    twos: [u64; QUARTER],
    fours: u64,
}

/// The sum of three bits at each position: its lower bit, and its carry.
#[inline(always)]
fn add_bits(a: u64, b: u64, c: u64) -> (u64, u64) {
    (a ^ b ^ c, (a & b) | ((a ^ b) & c))
}

impl BitCount {
    #[inline]
    pub(super) fn add(&mut self, block: &Block) {
        let mut count = 0;
        for nth in 0..QUARTER {
            let (ones, first_twos) = add_bits(self.ones[nth], block[nth], block[nth + QUARTER]);
            let (ones, second_twos) = add_bits(ones, block[nth + 2 * QUARTER], block[nth + 3 * QUARTER]);
            let (twos, fours) = add_bits(self.twos[nth], first_twos, second_twos);
            (self.ones[nth], self.twos[nth]) = (ones, twos);
            count += u64::from(fours.count_ones());
        }
        self.fours += count;
    }

    pub(super) fn total(&self) -> usize {
        let count = |words: &[u64]| words.iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
        (count(&self.ones) + 2 * count(&self.twos) + 4 * self.fours) as usize
    }
}
