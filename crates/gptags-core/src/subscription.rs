//! The handle of a callback.

use std::sync::atomic::{AtomicU64, Ordering};

/// Names one subscription, to end it by. No two in a process are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SubscriptionId(u64);

impl SubscriptionId {
    /// One that no other subscription has, for a type of your own that has subscribers.
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
