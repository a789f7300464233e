//! What readers see of run-time changes. Nothing in it is ever freed or moved.

use super::id_map::AppendOnlyMap;
use super::sides::{State, TwoSided};
use gptags_format::tables::OrdinalRange;
use gptags_format::value::{self, ValueType};
use std::sync::OnceLock;

pub(super) struct Overlay {
    /// Every tag that was ever registered at run time, and each baked one that has changed or has such a child.
    /// The node's range is repeated here, which saves `contains` a cache miss.
    pub(super) nodes: AppendOnlyMap<(OrdinalRange, &'static Node)>,
    /// The tag that an old id leads to, or 0 for none. It overrides the baked tables.
    pub(super) old_ids: AppendOnlyMap<&'static TwoSided>,
    pub(super) first_root: Link,
}

impl Overlay {
    pub(super) const fn new() -> Self {
        Self { nodes: AppendOnlyMap::new(), old_ids: AppendOnlyMap::new(), first_root: OnceLock::new() }
    }

    pub(super) fn add_node(&self, node: Node) -> &'static Node {
        let node = Box::leak(Box::new(node));
        self.nodes.insert(node.id, (node.range, node));
        node
    }

    pub(super) fn add_old_id(&self, old: u64, target: u64) -> &'static TwoSided {
        let sides = Box::leak(Box::new(TwoSided::new(target)));
        self.old_ids.insert(old, sides);
        sides
    }
}

pub(super) type Link = OnceLock<&'static Node>;

/// A tag. Its parent, and so its range, are fixed for the life of the process, because collections keep its ordinal.
#[repr(C)]
pub(super) struct Node {
    pub(super) id: u64,
    /// Empty if the tag shares its parent's ordinal. For a baked tag, only the ordinals before its first baked child.
    pub(super) range: OrdinalRange,
    /// `None` for a root, and for a baked tag, whose parent is in the tables.
    pub(super) parent: Option<&'static Node>,
    pub(super) status: TwoSided,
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
    pub(super) fn bits(self) -> u64 {
        u64::from(self.live) | u64::from(self.named) << 1 | (self.value_type as u64) << 2
    }
}

impl Node {
    pub(super) fn new(id: u64, range: OrdinalRange, parent: Option<&'static Node>, status: Status) -> Self {
        let status = TwoSided::new(status.bits());
        Self { id, range, parent, status, first_child: Link::new(), next_sibling: Link::new(), name: OnceLock::new() }
    }

    #[inline]
    pub(super) fn status(&self, state: State) -> Status {
        let byte = self.status.get(state) as u8;
        Status {
            live: byte & 1 != 0,
            named: byte & 2 != 0,
            value_type: value::from_code(byte >> 2).unwrap_or_default(),
        }
    }
}
