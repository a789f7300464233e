//! Which families an index must look at to find all that a query matches.

use super::evaluate;
use crate::registry::View;
use crate::store::Store;
use gptags_format::query::{self, Logic, Node, parts};

/// Families of which a store must contain one for the query to answer `wanted`; `None` if an empty store does.
/// Where there is a choice, those whose sizes sum to the least.
pub fn candidates(view: View<'_>, nodes: &[Node<u64>], wanted: bool, size: &dyn Fn(u64) -> usize) -> Option<Vec<u64>> {
    match nodes {
        [Node::Not(_), inner @ ..] => candidates(view, inner, !wanted, size),
        [Node::Group(logic @ (Logic::And | Logic::Or), _), inner @ ..] => {
            let each = parts(inner).map(|part| candidates(view, part, wanted, size));
            if (*logic == Logic::And) == wanted {
                each.flatten().min_by_key(|ids| ids.iter().fold(0, |sum: usize, &id| sum.saturating_add(size(id))))
            } else {
                each.collect::<Option<Vec<_>>>().map(|lists| lists.concat())
            }
        }
        // A store that holds nothing that the text names answers as an empty one does.
        _ => (evaluate(view, &Store::new(), nodes) != wanted).then(|| query::tags(nodes).copied().collect()),
    }
}
