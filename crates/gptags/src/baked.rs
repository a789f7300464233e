//! The game's tables, and the one registry on top of them.

use gptags_core::registry::{Lookup, Registry};
#[allow(unused_imports, reason = "a game without tag files has no sources")]
use gptags_format::tables::{Source, Tables};

/// Keeps each slot within one cache line.
#[repr(C, align(64))]
struct Aligned<T>(T);

include!(concat!(env!("OUT_DIR"), "/tables.rs"));

static REGISTRY: Registry = Registry::new(TABLES);

/// The registry that this thread uses.
#[inline(always)]
pub(crate) fn registry() -> &'static Registry {
    &REGISTRY
}

#[inline(always)]
pub(crate) fn lookup() -> Lookup {
    Lookup { multipliers: &MULTIPLIERS.0, slots: &SLOTS.0, registry: registry() }
}
