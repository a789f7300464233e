//! Finds a perfect hash for a set of ids: a multiplier for each small bucket that sends its ids to free slots.

use gptags_format::tables::{bucket, position};

/// The multipliers, and the index of the id in each slot.
pub(crate) struct PerfectHash {
    pub multipliers: Vec<u16>,
    pub slots: Vec<u32>,
}

/// An id that does not lead to the first slot: multipliers are odd, so it leads to the middle one.
pub(crate) const NEVER_IN_FIRST_SLOT: u64 = 1 << 63;

/// Up to this many slots, their count is a power of two, which saves a lookup one multiplication. Past it, the room in the
/// processor's caches matters more.
const ROUNDED: usize = 1 << 14;

/// Marks a slot that holds no id, and the end of a list.
pub(crate) const FREE: u32 = u32::MAX;

/// The ids must be distinct. At most seven slots in eight are used, so a multiplier takes a few tries on average.
pub(crate) fn find(ids: &[u64]) -> PerfectHash {
    let least = ids.len() + ids.len() / 7;
    let mut slots = if least <= ROUNDED { least.next_power_of_two().max(2) } else { least };
    loop {
        if let Some(hash) = try_with(ids, slots) {
            return hash;
        }
        slots *= 2;
    }
}

// Slices and index loops throughout: build scripts run unoptimised, where iterators cost ten times as much.
fn try_with(ids: &[u64], slot_count: usize) -> Option<PerfectHash> {
    const TRIES: u16 = 1 << 15;
    let buckets = slot_count.div_ceil(4).next_power_of_two();
    let mut hash = PerfectHash { multipliers: vec![1; buckets], slots: vec![FREE; slot_count] };
    // The ids of each bucket form a linked list: `firsts` by bucket, and `nexts` by the index of an id.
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
    // The largest buckets are the hardest to place, so they go first, while most slots are free.
    for &bucket in by_size.iter().skip(1).rev().flatten() {
        let mut tries = 0u16;
        hash.multipliers[bucket] = loop {
            tries += 1;
            if tries > TRIES {
                return None;
            }
            let multiplier = tries.wrapping_mul(0x9e36) | 1;
            let mut index = firsts[bucket];
            while index != FREE {
                let at = position(ids[index as usize], multiplier, slot_count);
                if slots[at] != FREE {
                    break;
                }
                slots[at] = index;
                index = nexts[index as usize];
            }
            if index == FREE {
                break multiplier;
            }
            // A slot was taken. Free those that this try has filled, and try the next multiplier.
            let mut placed = firsts[bucket];
            while placed != index {
                slots[position(ids[placed as usize], multiplier, slot_count)] = FREE;
                placed = nexts[placed as usize];
            }
        };
    }
    Some(hash)
}
