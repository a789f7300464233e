//! Finds a perfect hash for a set of ids: a pilot for each small bucket that sends its ids to free slots.

use gptags_format::tables::{bucket, position};

/// The pilots, and the index of the id in each slot.
pub(crate) struct PerfectHash {
    pub pilots: Vec<u32>,
    pub slots: Vec<u32>,
}

pub(crate) const FREE: u32 = u32::MAX;

/// The ids must be distinct. At most seven slots in eight are used, so a pilot takes a few tries on average.
pub(crate) fn find(ids: &[u64]) -> PerfectHash {
    let mut slots = (ids.len() + ids.len() / 7).next_power_of_two().max(2);
    loop {
        if let Some(hash) = try_with(ids, slots) {
            return hash;
        }
        slots *= 2;
    }
}

// Slices and index loops throughout: build scripts run unoptimised, where iterators cost ten times as much.
fn try_with(ids: &[u64], slot_count: usize) -> Option<PerfectHash> {
    const TRIES: u32 = 1 << 20;
    let (buckets, bits) = (slot_count.div_ceil(4), slot_count.trailing_zeros());
    let mut hash = PerfectHash { pilots: vec![0; buckets], slots: vec![FREE; slot_count] };
    let (mut firsts, mut nexts, mut sizes) = (vec![FREE; buckets], vec![FREE; ids.len()], vec![0usize; buckets]);
    let (slots, firsts, nexts, sizes) = (&mut hash.slots[..], &mut firsts[..], &mut nexts[..], &mut sizes[..]);
    for (index, &id) in ids.iter().enumerate() {
        let bucket = bucket(id, buckets);
        nexts[index] = firsts[bucket];
        firsts[bucket] = index as u32;
        sizes[bucket] += 1;
    }
    let mut by_size = vec![Vec::new(); sizes.iter().max().map_or(0, |largest| largest + 1)];
    sizes.iter().enumerate().for_each(|(bucket, &size)| by_size[size].push(bucket));
    for &bucket in by_size.iter().skip(1).rev().flatten() {
        let mut tries = 0u32;
        hash.pilots[bucket] = loop {
            tries += 1;
            if tries > TRIES {
                return None;
            }
            let pilot = tries.wrapping_mul(0x9e37_79b9) | 1;
            let mut index = firsts[bucket];
            while index != FREE {
                let at = position(ids[index as usize], pilot, bits);
                if slots[at] != FREE {
                    break;
                }
                slots[at] = index;
                index = nexts[index as usize];
            }
            if index == FREE {
                break pilot;
            }
            let mut placed = firsts[bucket];
            while placed != index {
                slots[position(ids[placed as usize], pilot, bits)] = FREE;
                placed = nexts[placed as usize];
            }
        };
    }
    Some(hash)
}
