//! Answers one query for many collections, one question at a time.

use super::{Reader, Resolved};
use crate::registry::Registry;
use crate::store::Store;
use gptags_format::rule::{Logic, Node, OWN_SCOPE, Operator, Read, parts};

/// How many items [`test_block`] takes.
pub const BLOCK: usize = 64;

/// A bit for each item of a block that a query matches, from one state of the registry.
pub fn test_block<T>(
    registry: &Registry,
    block: &[T],
    store: impl Fn(&T) -> &Store + Copy,
    nodes: &[Node<Resolved>],
) -> u64 {
    registry.read_once(|| matches(registry, block, store, nodes)).unwrap_or_else(|| {
        // `read` may end up holding the registry's lock, and `store` is the game's own code, so call it beforehand.
        let mut stores = [&super::reader::NOTHING; BLOCK];
        stores.iter_mut().zip(block).for_each(|(slot, item)| *slot = store(item));
        registry.read(|_| matches(registry, &stores[..block.len()], |store| *store, nodes))
    })
}

fn matches<T>(registry: &Registry, block: &[T], store: impl Fn(&T) -> &Store + Copy, nodes: &[Node<Resolved>]) -> u64 {
    let all = u64::MAX.checked_shr((BLOCK - block.len()) as u32).unwrap_or(0);
    let part = |part| matches(registry, block, store, part);
    match nodes {
        [Node::Operator(Operator::Not, _), inner @ ..] => all & !part(inner),
        [Node::Operator(Operator::Group(logic), _), inner @ ..] => match logic {
            Logic::And => parts(inner).fold(all, |mask, inner| if mask == 0 { 0 } else { mask & part(inner) }),
            Logic::Or => parts(inner).fold(0, |mask, inner| if mask == all { all } else { mask | part(inner) }),
            Logic::Xor => parts(inner).fold(0, |mask, inner| mask ^ part(inner)),
        },
        &[Node::Tag(Read::Has, tag)] if tag.reference.scope == OWN_SCOPE => {
            each(block, move |item| Reader::new(registry, store(item), &[]).has(&tag))
        }
        _ => each(block, |item| Reader::new(registry, store(item), &[]).test(nodes)),
    }
}

/// A bit for each item of a block. As a function of its own, the loop keeps everything in registers.
#[inline(never)]
fn each<T>(block: &[T], test: impl Fn(&T) -> bool) -> u64 {
    let reversed = block.iter().fold(0u64, |mask, item| mask * 2 + u64::from(test(item)));
    reversed.reverse_bits().checked_shr((BLOCK - block.len()) as u32).unwrap_or(0)
}
