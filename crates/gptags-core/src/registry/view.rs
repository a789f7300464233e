//! The questions that one state of the registry answers about tags.

use super::ordinals;
use super::snapshot::{Node, Reasons, Snapshot};
use gptags_format::tables::{OrdinalRange, Tables};
use gptags_format::value::ValueType;
use gptags_format::{name, notes, order};
use std::ops::Range;

/// One state of a registry.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(crate) tables: &'a Tables,
    pub(super) snapshot: &'a Snapshot,
}

/// A live tag, with what is needed to find its descendants.
#[derive(Clone, Copy)]
pub(crate) struct Family {
    id: u64,
    /// It holds the ordinal of every member. Unless the tag is baked, it may hold others too.
    pub(crate) range: OrdinalRange,
    pub(crate) is_baked: bool,
    name: Option<&'static str>,
}

impl<'a> View<'a> {
    /// The [generation](super::Registry::generation) of this state.
    #[inline]
    pub fn generation(self) -> u64 {
        self.snapshot.generation
    }

    /// A tag as the tables have it.
    pub(super) fn baked_node(self, id: u64) -> Option<Node> {
        let (tables, slot) = (self.tables, self.tables.slot(id)?);
        Some(Node {
            parent: tables.parent(slot.index()).map_or(0, |parent| tables.id(parent)),
            name: Some(tables.name(slot.index())),
            range: slot.range(),
            value_type: Some(slot.value_type()),
            value_family: tables.family(id),
            reasons: Reasons { listed: true, ..Reasons::default() },
        })
    }

    #[inline]
    pub(super) fn node(self, id: u64) -> Option<Node> {
        match self.tables.slot(id) {
            Some(_) => self.snapshot.baked.get(id).copied().or_else(|| self.baked_node(id)),
            None => self.snapshot.added.get(id).copied(),
        }
    }

    #[inline]
    fn live_node(self, id: u64) -> Option<Node> {
        self.node(id).filter(|node| node.reasons.is_live())
    }

    /// Whether every baked tag is live and has its baked type, so that its slot says all.
    #[inline]
    pub(super) fn trusts_slots(self) -> bool {
        self.snapshot.unlike_baked == 0
    }

    /// Whether a tag is live.
    #[inline]
    pub fn is_live(self, id: u64) -> bool {
        self.family(id).is_some()
    }

    pub(super) fn is_declared(self, id: u64) -> bool {
        self.node(id).is_some_and(|node| node.reasons.is_declared())
    }

    /// The type that a source declares for a tag or last declared, or `u64`.
    #[inline]
    pub fn value_type(self, id: u64) -> ValueType {
        match self.tables.slot(id) {
            Some(slot) if self.trusts_slots() => slot.value_type(),
            _ => self.node(id).and_then(|node| node.value_type).unwrap_or_default(),
        }
    }

    /// The ordinal under which a store keeps a tag.
    #[inline]
    pub(crate) fn ordinal(self, id: u64) -> u32 {
        self.family(id).map_or(ordinals::NONE, |family| family.range.start)
    }

    #[inline]
    pub(crate) fn family(self, id: u64) -> Option<Family> {
        match self.tables.slot(id) {
            Some(slot) if self.trusts_slots() => Some(Family { id, range: slot.range(), is_baked: true, name: None }),
            slot => {
                self.live_node(id).map(|Node { range, name, .. }| Family { id, range, is_baked: slot.is_some(), name })
            }
        }
    }

    /// Whether a tag is baked or has children, and so may have descendants.
    #[inline]
    pub(crate) fn may_have_descendants(self, family: Family) -> bool {
        family.is_baked || self.snapshot.children.get(family.id).is_some()
    }

    /// Whether `id` is a live descendant of the tag at the top of `family`.
    #[inline]
    pub(crate) fn is_below(self, id: u64, family: Family) -> bool {
        let Some(own) = self.family(id).filter(|own| id != family.id && family.range.holds(own.range.start)) else {
            return false;
        };
        match own.name.zip(family.name) {
            _ if family.is_baked => true,
            Some((own, top)) => name::is_under(own, top),
            None => self.lineage(id).any(|ancestor| ancestor == family.id),
        }
    }

    /// Whether both are live, and `id` is strictly below `ancestor`.
    pub fn is_under(self, id: u64, ancestor: u64) -> bool {
        self.family(ancestor).is_some_and(|family| self.is_below(id, family))
    }

    /// The same tag, or a descendant of it.
    pub fn matches(self, id: u64, family: u64) -> bool {
        id == family || self.is_under(id, family)
    }

    /// The name of a live tag.
    pub fn name(self, id: u64) -> Option<&'static str> {
        self.live_node(id)?.name
    }

    /// The parent of a live tag.
    pub fn parent(self, id: u64) -> Option<u64> {
        self.fixed_parent(id).filter(|_| self.is_live(id))
    }

    /// The parent of a tag that is live or retired, which no change alters.
    #[inline]
    pub fn fixed_parent(self, id: u64) -> Option<u64> {
        match self.tables.index(id) {
            Some(index) => self.tables.parent(index).map(|parent| self.tables.id(parent)),
            None => self.snapshot.added.get(id).map(|node| node.parent).filter(|&parent| parent != 0),
        }
    }

    /// An id, its [`View::fixed_parent`], and so on up to the root.
    #[inline]
    pub(crate) fn lineage(self, id: u64) -> impl Iterator<Item = u64> + use<'a> {
        std::iter::successors(Some(id), move |&id| self.fixed_parent(id))
    }

    /// The family that a tag's type names, as in `tag:Classes`.
    pub fn value_family(self, id: u64) -> Option<u64> {
        self.node(id)?.value_family
    }

    fn unsorted_scopes(self) -> impl Iterator<Item = &'static str> {
        self.snapshot.scopes.unwrap_or(self.tables.scopes).split_terminator(' ').chain([name::SOURCE_SCOPE])
    }

    /// The scopes that a rule may name, sorted. `source` is always among them.
    pub fn scopes(self) -> Vec<&'static str> {
        let mut scopes = Vec::from_iter(self.unsorted_scopes());
        order::sort_by(&mut scopes, &Ord::cmp);
        scopes
    }

    /// The name of a scope that a rule may name.
    pub fn scope_name(self, id: u64) -> Option<&'static str> {
        self.unsorted_scopes().find(|scope| name::id(scope) == id)
    }

    /// One entry of a live tag's metadata, or for `None` its comment.
    pub fn note(self, id: u64, key: Option<&str>) -> Option<&'static str> {
        let note = notes::id(id, key);
        let text = self.snapshot.notes.as_ref().map_or_else(|| self.tables.note(note), |all| all.get(&note).copied());
        text.filter(|_| self.is_live(id))
    }

    /// Whether `test` is true of some child of a tag, or root for 0, that is baked or declared. It asks in any order.
    pub(crate) fn any_child(self, parent: u64, test: &mut dyn FnMut(u64) -> bool) -> bool {
        let baked = self.baked_below(parent);
        let within = |index| (index < baked.end).then_some(index);
        let mut baked = std::iter::successors(within(baked.start), |&index| within(self.tables.end(index)));
        baked.any(|index| test(self.tables.id(index)))
            || self.snapshot.children.get(parent).is_some_and(|added| added.any(&mut |id, ()| test(id)))
    }

    fn baked_below(self, id: u64) -> Range<usize> {
        match id {
            0 => 0..self.tables.count(),
            _ => self.tables.index(id).map_or(0..0, |index| index + 1..self.tables.end(index)),
        }
    }

    fn has_baked_tree(self) -> bool {
        self.trusts_slots() && self.snapshot.children.is_empty()
    }

    /// The live children of a tag, or the roots for `None`, by name.
    pub fn children(self, parent: Option<u64>) -> Vec<u64> {
        let mut children = Vec::new();
        if parent != Some(0) {
            self.any_child(parent.unwrap_or(0), &mut |child| {
                children.extend(self.is_live(child).then_some(child));
                false
            });
        }
        if !self.has_baked_tree() {
            order::sort_by(&mut children, &|&a, &b| (self.name(a), a).cmp(&(self.name(b), b)));
        }
        children
    }

    /// The live descendants of a tag, sorted by name, so that a parent comes before its children.
    pub fn descendants(self, id: u64) -> impl Iterator<Item = u64> + Clone + use<> {
        self.walk(Some(id))
    }

    /// Every live tag, in the order of [`View::descendants`].
    pub fn all(self) -> impl Iterator<Item = u64> + Clone + use<> {
        self.walk(None)
    }

    fn walk(self, top: Option<u64>) -> impl Iterator<Item = u64> + Clone + use<> {
        let (tables, mut baked, mut listed) = (*self.tables, 0..0, Vec::new());
        if self.has_baked_tree() && top != Some(0) {
            baked = self.baked_below(top.unwrap_or(0));
        } else {
            let mut open = Vec::from_iter(self.children(top).into_iter().rev());
            while let Some(id) = open.pop() {
                listed.push(id);
                open.extend(self.children(Some(id)).into_iter().rev());
            }
        }
        baked.map(move |index| tables.id(index)).chain(listed)
    }
}
