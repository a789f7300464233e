//! What the macros expand to. None of it is public API.

use crate::baked::{self, registry};
use crate::rules::Code;
use crate::{Scope, Tag, TagAction, TagFormula, TagQuery, Vocabulary};
pub use gptags_core::collection::Collection;
pub use gptags_core::number::Value;
use gptags_core::rule::Rule;
pub use gptags_core::rule::{Reader, Resolved, Scoped, call};
use gptags_format::rule::Reference;
pub use gptags_format::rule::{Arithmetic, Comparison, Function, Local, Logic, Node, Operator, Read, Sign};
pub use gptags_macros::{expand, library};
#[cfg(feature = "serde")]
pub use serde_core as serde;

/// Gives a macro constants that may be used in patterns, although the fields of their types are private.
pub struct Id<const ID: u64>;

impl<const ID: u64> Id<ID> {
    pub const TAG: Tag = Tag(ID);
    pub const SCOPE: Scope = Scope(ID);
}

/// A tag of a rule, looked up at compile time.
pub struct InScope<const SCOPE: u64, const ID: u64>;

impl<const SCOPE: u64, const ID: u64> InScope<SCOPE, ID> {
    pub const TAG: Resolved = Resolved { reference: Reference { scope: SCOPE, id: ID }, slot: baked::slot(ID) };
}

#[inline(always)]
pub fn reader<'a>(own: &'a Collection, others: &'a [Scoped<'a>]) -> Reader<'a> {
    Reader::new(registry(), own, others)
}

#[inline(always)]
pub const fn query(nodes: &'static [Node<Resolved>], code: Option<Code<bool>>) -> TagQuery {
    TagQuery { rule: Rule::Constant(nodes), code }
}

#[inline(always)]
pub const fn formula(nodes: &'static [Node<Resolved>], code: Option<Code<f64>>) -> TagFormula {
    TagFormula { rule: Rule::Constant(nodes), code }
}

#[inline(always)]
pub const fn action(nodes: &'static [Node<Resolved>]) -> TagAction {
    TagAction::from_rule(Rule::Constant(nodes))
}

/// The variant of a `tag_enum!` whose tag is `tag` or an ancestor of it.
#[inline]
pub fn variant_of<E: Copy + Into<Tag>>(all: &[E], family: Tag, tag: Tag) -> Result<E, crate::NoVariantError> {
    all.iter().copied().find(|&variant| tag.matches(variant.into())).ok_or(crate::NoVariantError { tag, family })
}

#[inline]
pub fn vocabulary(bytes: &[u8]) -> Vocabulary {
    Vocabulary::from_gptags(bytes).expect("`vocabulary!` checked these bytes when they were compiled in")
}

/// The text of a file, for the adapters.
#[inline]
pub fn decode(bytes: &[u8]) -> Result<String, crate::RegistryError> {
    Ok(gptags_format::text::Text::decode("", bytes)?.as_str().to_owned())
}
