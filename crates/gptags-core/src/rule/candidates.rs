//! Which families an index must look at to find all that a query matches.

use super::reader::NOTHING;
use super::{Reader, Resolved};
use crate::registry::Registry;
use gptags_format::rule::{self, Logic, Node, OWN_SCOPE, Operator, parts};

/// Families of which a collection must contain one for the query to answer `wanted`; `None` if an empty one answers so.
/// Where there is a choice, it takes the families whose sizes sum to the least.
///
/// `size` is the game's own code, so this must not be called inside [`Registry::read`].
pub fn candidates(
    registry: &Registry,
    nodes: &[Node<Resolved>],
    wanted: bool,
    size: &dyn Fn(u64) -> usize,
) -> Option<Vec<u64>> {
    match nodes {
        [Node::Operator(Operator::Not, _), inner @ ..] => candidates(registry, inner, !wanted, size),
        [Node::Operator(Operator::Group(logic @ (Logic::And | Logic::Or)), _), inner @ ..] => {
            let each = parts(inner).map(|part| candidates(registry, part, wanted, size));
            let needs_every_part = (*logic == Logic::And) == wanted;
            if needs_every_part {
                each.flatten().min_by_key(|ids| ids.iter().fold(0, |sum: usize, &id| sum.saturating_add(size(id))))
            } else {
                each.collect::<Option<Vec<_>>>().map(|lists| lists.concat())
            }
        }
        // A collection that holds nothing that the text names answers as an empty one does.
        _ => (Reader::new(registry, &NOTHING, &[]).test(nodes) != wanted).then(|| {
            let named = rule::tags(nodes).map(|tag| tag.reference);
            named.filter(|tag| tag.scope == OWN_SCOPE).map(|tag| tag.id).collect()
        }),
    }
}
