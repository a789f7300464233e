//! What readers see of run-time changes. Nothing in it is ever freed or moved.

use super::id_map::Table;
use gptags_format::tables::OrdinalRange;
use gptags_format::value::{self, ValueType};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering};

pub(super) struct Overlay {
    /// Every tag that was ever registered at run time, and each baked one that has changed or has such a child.
    /// The range stands beside the node too, which saves a query one wait for memory.
    pub(super) nodes: Table<(OrdinalRange, &'static Node)>,
    /// Where an old id leads, on each side, when the baked tables do not say so. 0 is nowhere.
    pub(super) old_ids: Table<&'static [AtomicU64; 2]>,
    pub(super) first_root: Link,
}

impl Overlay {
    pub(super) const fn new() -> Self {
        Self { nodes: Table::new(), old_ids: Table::new(), first_root: OnceLock::new() }
    }

    pub(super) fn add_node(&self, node: Node) -> &'static Node {
        let node = Box::leak(Box::new(node));
        self.nodes.insert(node.id, (node.range, node));
        node
    }

    pub(super) fn add_old_id(&self, old: u64, target: u64) -> &'static [AtomicU64; 2] {
        let sides = Box::leak(Box::new([target; 2].map(AtomicU64::new)));
        self.old_ids.insert(old, sides);
        sides
    }
}

pub(super) type Link = OnceLock<&'static Node>;

/// A tag. Its parent, and so its range, are fixed for the life of the process, because collections keep its ordinal.
#[repr(C)]
pub(super) struct Node {
    pub(super) id: u64,
    /// Empty if it shares the ordinal at the start. For a baked tag, only the ordinals before its first baked child.
    pub(super) range: OrdinalRange,
    /// `None` for a baked tag, too.
    pub(super) parent: Option<&'static Node>,
    pub(super) statuses: [AtomicU8; 2],
    /// The list of run-time children.
    pub(super) first_child: Link,
    pub(super) next_sibling: Link,
    pub(super) name: OnceLock<Box<str>>,
}

/// All that can change about a tag.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Status {
    pub(super) live: bool,
    pub(super) named: bool,
    pub(super) value_type: ValueType,
}

impl Status {
    pub(super) fn byte(self) -> u8 {
        u8::from(self.live) | u8::from(self.named) << 1 | (self.value_type as u8) << 2
    }
}

impl Node {
    pub(super) fn new(id: u64, range: OrdinalRange, parent: Option<&'static Node>, status: Status) -> Self {
        let statuses = [status.byte(); 2].map(AtomicU8::new);
        Self { id, range, parent, statuses, first_child: Link::new(), next_sibling: Link::new(), name: OnceLock::new() }
    }

    #[inline]
    pub(super) fn status(&self, side: usize) -> Status {
        let byte = self.statuses[side].load(Ordering::Relaxed);
        Status {
            live: byte & 1 != 0,
            named: byte & 2 != 0,
            value_type: value::from_code(byte >> 2).unwrap_or_default(),
        }
    }
}
