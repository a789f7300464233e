//! What the macros expand to. None of it is public API.

use crate::baked::{lookup, registry};
use crate::{Tag, TagCollection, TagQuery, Vocabulary};
pub use gptags_format::query::{Comparison, Logic, Node, Operand, Term};
pub use gptags_macros::{expand, library};
use std::borrow::Cow;

pub struct Id<const ID: u64>;

impl<const ID: u64> Id<ID> {
    pub const TAG: Tag = Tag(ID);
}

#[inline(always)]
pub const fn query(nodes: &'static [Node<u64>], compiled: Option<fn(&TagCollection) -> bool>) -> TagQuery {
    TagQuery { nodes: Cow::Borrowed(nodes), compiled }
}

#[inline(always)]
pub fn compare(tags: &TagCollection, id: u64, comparison: Comparison, operand: Operand<u64>) -> bool {
    gptags_core::query::compare(&lookup(), tags.store(), id, comparison, operand)
}

#[inline]
pub fn answer(tags: &TagCollection, term: &Term<u64>) -> bool {
    registry().read(|view| gptags_core::query::answer(view, tags.store(), term))
}

#[inline]
pub fn vocabulary(bytes: &[u8]) -> Vocabulary {
    Vocabulary::from_gptags(bytes).expect("`vocabulary!` checked these bytes when they were compiled in")
}
