//! The registry as one state word describes it.

use super::overlay::{Node, Status};
use super::sides::{State, TwoSided};
use super::{Registry, flag, ordinals};
use gptags_format::tables::{OrdinalRange, Slot, Tables};
use gptags_format::value::ValueType;
use gptags_format::{name, notes};
use std::ops::Range;

/// One state of a registry, inside [`Registry::read`].
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(super) registry: &'a Registry,
    pub(super) state: State,
}

/// A live tag, with what is needed to find its descendants.
#[derive(Clone, Copy)]
pub(crate) struct Family {
    pub(crate) id: u64,
    /// It holds every member's ordinal. If the tag shares its parent's ordinal, it holds those of other tags too.
    pub(crate) range: OrdinalRange,
    is_baked: bool,
    /// It is a run-time tag without live children.
    pub(crate) is_alone: bool,
}

impl<'a> View<'a> {
    #[inline]
    pub(crate) fn flags(self) -> u8 {
        self.state.flags()
    }

    #[inline]
    pub(super) fn tables(self) -> &'a Tables {
        &self.registry.tables
    }

    #[inline]
    pub(super) fn node(self, id: u64) -> Option<&'static Node> {
        self.registry.overlay.nodes.get(id).map(|(_, node)| node)
    }

    /// The ordinals of a tag's family and of no other tag, if there is such a range.
    #[inline]
    pub(crate) fn exact_range(self, id: u64) -> Option<OrdinalRange> {
        self.slot(id).map(|slot| slot.range()).or_else(|| self.registry.added_range(id, self.flags()))
    }

    #[inline]
    pub(super) fn slot(self, id: u64) -> Option<Slot> {
        self.tables().slot(id)
    }

    #[inline]
    fn baked_status(self, id: u64, slot: Slot) -> Status {
        let changed = if self.flags() & (flag::HIDDEN | flag::RETYPED) == 0 { None } else { self.node(id) };
        let baked = Status { live: true, named: true, value_type: slot.value_type(), ..Status::default() };
        changed.map_or(baked, |node| node.status(self.state))
    }

    #[inline]
    pub(super) fn status(self, id: u64) -> Status {
        match self.slot(id) {
            Some(slot) => self.baked_status(id, slot),
            None => self.node(id).map(|node| node.status(self.state)).unwrap_or_default(),
        }
    }

    /// Whether a tag is live.
    #[inline]
    pub fn is_live(self, id: u64) -> bool {
        self.status(id).live
    }

    /// The type that a source declares for a tag, or `u64`.
    #[inline]
    pub fn value_type(self, id: u64) -> ValueType {
        self.status(id).value_type
    }

    #[inline]
    fn live_node(self, id: u64) -> Option<&'static Node> {
        self.node(id).filter(|node| node.status(self.state).live)
    }

    /// The ordinal that a new entry gets.
    #[inline]
    pub fn ordinal(self, id: u64) -> u32 {
        match self.slot(id) {
            Some(slot) => slot.range().start,
            None => self.live_node(id).map_or(ordinals::UNKNOWN, |node| ordinals::ordinal(node.range)),
        }
    }

    #[inline]
    pub(crate) fn family(self, id: u64) -> Option<Family> {
        if let Some(slot) = self.slot(id) {
            let family = Family { id, range: slot.range(), is_baked: true, is_alone: false };
            return self.baked_status(id, slot).live.then_some(family);
        }
        let node = self.live_node(id)?;
        let range = OrdinalRange { len: node.range.len.max(2), ..node.range };
        Some(Family { id, range, is_baked: false, is_alone: node.first_child.get(self.state) == 0 })
    }

    /// Whether `id` is a live descendant of the tag at the top of `family`.
    #[inline]
    pub(crate) fn is_below(self, id: u64, family: Family) -> bool {
        if family.is_baked {
            return id != family.id && self.family(id).is_some_and(|own| family.range.holds(own.range.start));
        }
        let parent = self.live_node(id).and_then(|node| node.parent);
        std::iter::successors(parent, |node| node.parent).any(|ancestor| ancestor.id == family.id)
    }

    /// Whether `id` is the tag at the top of `family`, or a live descendant. The ordinal rules most tags out quickly.
    #[inline]
    pub(crate) fn is_member(self, id: u64, family: Family) -> bool {
        family.range.holds(self.ordinal(id)) && (id == family.id || self.is_below(id, family))
    }

    /// Whether both are live, and `id` is strictly below `ancestor`.
    pub fn is_under(self, id: u64, ancestor: u64) -> bool {
        self.family(ancestor).is_some_and(|family| self.is_below(id, family))
    }

    /// The same tag, or a descendant of it.
    pub fn matches(self, id: u64, family: u64) -> bool {
        id == family || self.is_under(id, family)
    }

    /// The parent's id or 0, and the name, of a tag that is live or retired.
    pub(super) fn parent_and_name(self, id: u64) -> Option<(u64, Option<&'static str>)> {
        let tables = self.tables();
        if let Some(index) = tables.index(id) {
            return Some((tables.parent(index).map_or(0, |parent| tables.id(parent)), Some(tables.name(index))));
        }
        let node = self.node(id)?;
        Some((node.parent.map_or(0, |parent| parent.id), node.name.get().map(|name| &**name)))
    }

    /// The name of a live tag.
    pub fn name(self, id: u64) -> Option<&'static str> {
        let status = self.status(id);
        self.parent_and_name(id).filter(|_| status.live && status.named)?.1
    }

    /// The parent of a live tag.
    pub fn parent(self, id: u64) -> Option<u64> {
        self.fixed_parent(id).filter(|_| self.is_live(id))
    }

    /// The parent of a tag that is live or retired, which no change alters.
    pub fn fixed_parent(self, id: u64) -> Option<u64> {
        self.parent_and_name(id).map(|(parent, _)| parent).filter(|&parent| parent != 0)
    }

    /// An id, its [`View::fixed_parent`], and so on up to the root.
    #[inline]
    pub(crate) fn fixed_lineage(self, id: u64) -> impl Iterator<Item = u64> + use<'a> {
        let tables = self.tables();
        // A baked tag's index leads straight to its parent's, with no lookup.
        let with_index = move |id| (id, tables.index(id));
        let parent = move |&(id, index): &(u64, Option<usize>)| match index {
            Some(index) => tables.parent(index).map(|parent| (tables.id(parent), Some(parent))),
            None => self.node(id)?.parent.map(|parent| with_index(parent.id)),
        };
        std::iter::successors(Some(with_index(id)), parent).map(|(id, _)| id)
    }

    /// Where redirects lead an old id, whether or not that tag is live.
    pub(super) fn target(self, old: u64) -> Option<u64> {
        self.registry.overlay.old_ids.get(old, self.state, || self.tables().redirect(old))
    }

    /// The family that a tag's type names, as in `tag:Classes`.
    #[inline]
    pub fn value_family(self, id: u64) -> Option<u64> {
        self.registry.overlay.families.get(id, self.state, || self.tables().family(id))
    }

    fn declared_scopes(self) -> impl Iterator<Item = &'static str> {
        let overlay = &self.registry.overlay;
        overlay.texts.get(overlay.scopes.get(self.state)).unwrap_or(self.tables().scopes).split_terminator(' ')
    }

    /// The scopes that a rule may name, sorted. `source` is always among them.
    pub fn scopes(self) -> Vec<&'static str> {
        let mut scopes: Vec<_> = self.declared_scopes().chain([name::SOURCE_SCOPE]).collect();
        scopes.sort_unstable();
        scopes
    }

    /// The name of a scope that a rule may name.
    pub fn scope_name(self, id: u64) -> Option<&'static str> {
        self.declared_scopes().chain([name::SOURCE_SCOPE]).find(|scope| name::id(scope) == id)
    }

    /// One entry of a live tag's metadata, or for `None` its comment.
    pub fn note(self, id: u64, key: Option<&str>) -> Option<&'static str> {
        self.note_text(notes::id(id, key)).filter(|_| self.is_live(id))
    }

    pub(super) fn note_text(self, note: u64) -> Option<&'static str> {
        let overlay = &self.registry.overlay;
        if overlay.notes.has(note) {
            overlay.texts.get(overlay.notes.get(note, self.state, || None)?)
        } else {
            self.tables().note(note)
        }
    }

    /// The tag that an id means today: the live one that redirects lead it to, else itself.
    pub fn follow(self, id: u64) -> u64 {
        if self.is_live(id) {
            return id;
        }
        let history = self.history();
        let target = history.load(history.saved_id(id)).map(|row| row.family).or_else(|| self.target(id));
        target.filter(|&target| self.is_live(target)).unwrap_or(id)
    }

    /// The live children of a tag, or the roots for `None`: baked ones first.
    pub(crate) fn unsorted_children(self, parent: Option<u64>) -> impl Iterator<Item = u64> + use<'a> {
        let tables = self.tables();
        let (baked, first) = match parent {
            None => (0..tables.count(), Some(&self.registry.overlay.first_root)),
            Some(id) => (self.baked_descendants(id), self.node(id).map(|node| &node.first_child)),
        };
        let within = move |index| (index < baked.end).then_some(index);
        let baked = std::iter::successors(within(baked.start), move |&index| within(tables.end(index)));
        let linked = move |link: &TwoSided| self.node(link.get(self.state));
        let added = std::iter::successors(first.and_then(linked), move |node| linked(&node.next_sibling));
        baked.map(|index| tables.id(index)).filter(move |&id| self.is_live(id)).chain(added.map(|node| node.id))
    }

    fn baked_descendants(self, id: u64) -> Range<usize> {
        self.tables().index(id).map_or(0..0, |index| index + 1..self.tables().end(index))
    }

    fn is_as_baked(self) -> bool {
        self.flags() & (flag::HIDDEN | flag::ADDED) == 0
    }

    /// The live children of a tag, or the roots for `None`, by name.
    pub fn children(self, parent: Option<u64>) -> Vec<u64> {
        let mut children: Vec<u64> = self.unsorted_children(parent).collect();
        if !self.is_as_baked() {
            children.sort_by_cached_key(|&id| (self.name(id), id));
        }
        children
    }

    /// The live descendants of a tag, sorted by name, so that a parent comes before its children.
    pub fn descendants(self, id: u64) -> Ids {
        self.walk(Some(id), self.baked_descendants(id))
    }

    /// Every live tag, in the order of [`View::descendants`].
    pub fn all(self) -> Ids {
        self.walk(None, 0..self.tables().count())
    }

    fn walk(self, top: Option<u64>, baked: Range<usize>) -> Ids {
        let tables = *self.tables();
        if self.is_as_baked() {
            return Ids { tables, baked, listed: Vec::new().into_iter() };
        }
        let (mut listed, mut open) = (Vec::new(), self.children(top));
        open.reverse();
        while let Some(id) = open.pop() {
            listed.push(id);
            open.extend(self.children(Some(id)).into_iter().rev());
        }
        Ids { tables, baked: 0..0, listed: listed.into_iter() }
    }
}

/// Ids from one state of the registry.
#[derive(Clone)]
pub struct Ids {
    tables: Tables,
    baked: Range<usize>,
    listed: std::vec::IntoIter<u64>,
}

impl Iterator for Ids {
    type Item = u64;

    #[inline]
    fn next(&mut self) -> Option<u64> {
        self.baked.next().map(|index| self.tables.id(index)).or_else(|| self.listed.next())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.baked.len() + self.listed.len();
        (len, Some(len))
    }
}
