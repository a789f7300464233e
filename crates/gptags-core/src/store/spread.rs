//! How a long sorted row is spread over its slots, so that a search can guess where to look.
//!
//! A key's *window* is eight slots, at a place in proportion to the key. Its *home* is the middle of the window.
//! With keys from 0 to 99 and 100 windows, the key 40 has the window 40..48 and the home 44. Items are laid out as near
//! their homes as their order allows, and then a search seldom reads more than the window.
//!
//! The guess is only for speed. If the keys crowd together, [`search_from`] still finds each in logarithmic time.

pub(super) const WINDOW: usize = 8;
/// Where in its window a key's home is.
pub(super) const HOME: usize = WINDOW / 2;

/// The slot for each item of a sorted row, given their homes: ascending, and all below `slots`.
pub(super) fn slots_for(homes: impl Iterator<Item = usize>, slots: usize) -> impl Iterator<Item = usize> {
    // Places are counted in sixteenths of a slot, and items stand 17 apart. That leaves a gap every 16 slots even in a
    // crowd, so that adding an item there moves few others.
    const SLOT: i64 = 16;
    const APART: i64 = 17;
    let homes = Vec::from_iter(homes.map(|home| home as i64 * SLOT));
    let mut pushed_left = homes.clone();
    for nth in (1..homes.len()).rev() {
        pushed_left[nth - 1] = pushed_left[nth - 1].min(pushed_left[nth] - APART);
    }
    let highest_start = (slots as i64 - 1) * SLOT - (homes.len() as i64 - 1) * APART;
    let mut pushed_right = i64::MIN / 2;
    homes.into_iter().zip(pushed_left).zip(0..).map(move |((home, pushed_left), nth)| {
        pushed_right = home.max(pushed_right + APART);
        // Halfway between the two, a crowd stands evenly around its homes.
        let place = ((pushed_left + pushed_right + SLOT) >> 1).clamp(nth * APART, highest_start + nth * APART);
        (place / SLOT) as usize
    })
}

/// The first item for which `is_before` is false, as [`slice::partition_point`], looking outwards from `guess`.
pub(super) fn search_from<T>(items: &[T], guess: usize, is_before: impl Fn(&T) -> bool) -> usize {
    let (mut low, mut high) = (guess, guess);
    let mut step = WINDOW;
    while low > 0 && !is_before(&items[low - 1]) {
        (low, high) = (low.saturating_sub(step), low);
        step *= 2;
    }
    while high < items.len() && is_before(&items[high]) {
        (low, high) = (high, items.len().min(high + step));
        step *= 2;
    }
    low + items[low..high].partition_point(is_before)
}

/// The gap that is nearest to the place just before the slot `next`, among `slots`. There must be one.
#[inline]
pub(super) fn nearest_gap(next: usize, slots: usize, is_gap: impl Fn(usize) -> bool) -> usize {
    for steps in 0..slots {
        for slot in [next + steps, next.wrapping_sub(steps + 1)] {
            if slot < slots && is_gap(slot) {
                return slot;
            }
        }
    }
    unreachable!("a large store is spread again before it is full")
}

/// What adding an item has cost beyond the least: the items that moved, and a search that went outside the window.
#[inline]
pub(super) fn wasted_steps(slot: usize, gap: usize, window: usize) -> usize {
    slot.abs_diff(gap) + if (window + 1..window + WINDOW).contains(&slot) { 0 } else { WINDOW }
}
