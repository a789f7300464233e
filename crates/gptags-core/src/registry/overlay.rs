//! What readers see of run-time changes. Nothing in it is ever freed or moved.

use super::id_map::AppendOnlyMap;
use super::sides::{State, TwoSided};
use gptags_format::history::table::{OwnedTable, Table};
use gptags_format::name;
use gptags_format::tables::OrdinalRange;
use gptags_format::value::{self, ValueType};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;

pub(super) struct Overlay {
    /// Every tag that was ever registered at run time, and each baked one that has changed or has such a child.
    /// The node's range is repeated here, which saves `contains` a cache miss.
    pub(super) nodes: AppendOnlyMap<(OrdinalRange, &'static Node)>,
    /// The id of the first live run-time root, or 0. See [`Node::next_sibling`].
    pub(super) first_root: TwoSided,
    /// The tag that an old id leads to.
    pub(super) old_ids: Overrides,
    /// The family that a tag's type names.
    pub(super) families: Overrides,
    /// The text of a note, as a key of `texts`.
    pub(super) notes: Overrides,
    /// The declared scopes with a space between, as a key of `texts`. It is 0 while they are the baked ones.
    pub(super) scopes: TwoSided,
    /// The ids that histories affect, as a key of `history_tables`. It is 0 while they are the baked ones.
    pub(super) history: TwoSided,
    /// Each table is stored once, as each text is.
    pub(super) history_tables: AppendOnlyMap<Table>,
    /// Each text is stored once, so a file that is reloaded again and again takes no more memory.
    pub(super) texts: AppendOnlyMap<&'static str>,
}

/// Values by id that take the place of those in the baked tables. The value 0 stands for none.
pub(super) struct Overrides(AppendOnlyMap<&'static TwoSided>);

impl Overrides {
    /// The value of an id: the one here if there is one, else the baked one.
    #[inline]
    pub(super) fn get(&self, id: u64, state: State, baked: impl FnOnce() -> Option<u64>) -> Option<u64> {
        self.0.get(id).map_or_else(baked, |cell| Some(cell.get(state)).filter(|&value| value != 0))
    }

    /// The cell of an id. A new one starts with the `current` value, so that readers see no change yet.
    pub(super) fn cell(&self, id: u64, current: u64) -> &'static TwoSided {
        self.0.get(id).unwrap_or_else(|| {
            let cell = Box::leak(Box::new(TwoSided::new(current)));
            self.0.insert(id, cell);
            cell
        })
    }

    /// Whether an id has a value here, if only 0.
    pub(super) fn has(&self, id: u64) -> bool {
        self.0.get(id).is_some()
    }
}

impl Overlay {
    pub(super) const fn new() -> Self {
        Self {
            nodes: AppendOnlyMap::new(),
            first_root: TwoSided([const { AtomicU64::new(0) }; 2]),
            old_ids: Overrides(AppendOnlyMap::new()),
            families: Overrides(AppendOnlyMap::new()),
            notes: Overrides(AppendOnlyMap::new()),
            scopes: TwoSided([const { AtomicU64::new(0) }; 2]),
            history: TwoSided([const { AtomicU64::new(0) }; 2]),
            history_tables: AppendOnlyMap::new(),
            texts: AppendOnlyMap::new(),
        }
    }

    pub(super) fn add_node(&self, node: Node) -> &'static Node {
        let node = Box::leak(Box::new(node));
        self.nodes.insert(node.id, (node.range, node));
        node
    }

    /// Stores a table if it is new, and returns its key, which is never 0.
    pub(super) fn intern_history(&self, table: &OwnedTable) -> u64 {
        let mut key = BuildHasherDefault::<DefaultHasher>::new().hash_one(table) | 1;
        loop {
            match self.history_tables.get(key) {
                Some(stored) if OwnedTable::from(stored) == *table => return key,
                Some(_) => key = key.wrapping_add(2),
                None => self.history_tables.insert(key, table.clone().leak()),
            }
        }
    }

    /// Stores a text if it is new, and returns its key, which is never 0.
    pub(super) fn intern(&self, text: &str) -> u64 {
        let mut key = name::id(text) | 1;
        loop {
            match self.texts.get(key) {
                Some(stored) if stored == text => return key,
                Some(_) => key = key.wrapping_add(2),
                None => self.texts.insert(key, text.to_owned().leak()),
            }
        }
    }
}

/// A tag. Its parent, and so its range, are fixed for the life of the process, because collections keep its ordinal.
#[repr(C)]
pub(super) struct Node {
    pub(super) id: u64,
    /// Empty if the tag shares its parent's ordinal. For a baked tag, only the ordinals before its first baked child.
    pub(super) range: OrdinalRange,
    /// `None` for a root, and for a baked tag, whose parent is in the tables.
    pub(super) parent: Option<&'static Node>,
    pub(super) status: TwoSided,
    /// The id of its first live run-time child, or 0.
    pub(super) first_child: TwoSided,
    /// The id of its next live run-time sibling, or 0. Retired tags are not in the list, so they cost a walk nothing.
    /// The ids ascend, so even a reader that sees a mix of states comes to an end.
    pub(super) next_sibling: TwoSided,
    pub(super) name: OnceLock<Box<str>>,
}

/// All that can change about a tag.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Status {
    pub(super) live: bool,
    pub(super) named: bool,
    pub(super) value_type: ValueType,
    /// It has been live and then retired, whatever it is now.
    pub(super) was_retired: bool,
    /// It is retired, and its type was `tag`.
    pub(super) held_tags: bool,
}

impl Status {
    pub(super) fn bits(self) -> u64 {
        let flags = [self.live, self.named, self.was_retired, self.held_tags].map(u64::from);
        flags[0] | flags[1] << 1 | flags[2] << 2 | flags[3] << 3 | (self.value_type as u64) << 4
    }
}

impl Node {
    pub(super) fn new(id: u64, range: OrdinalRange, parent: Option<&'static Node>, status: Status) -> Self {
        let status = TwoSided::new(status.bits());
        Self {
            id,
            range,
            parent,
            status,
            first_child: TwoSided::new(0),
            next_sibling: TwoSided::new(0),
            name: OnceLock::new(),
        }
    }

    #[inline]
    pub(super) fn status(&self, state: State) -> Status {
        let byte = self.status.get(state) as u8;
        Status {
            live: byte & 1 != 0,
            named: byte & 2 != 0,
            was_retired: byte & 4 != 0,
            held_tags: byte & 8 != 0,
            value_type: value::from_code(byte >> 4).unwrap_or_default(),
        }
    }
}
