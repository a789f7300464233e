//! Writes a checked change into the writer's state, and shows it to readers in one step. Nothing here can fail.

use super::facts::{self, Joined};
use super::id_map::{IdMap, IdSet};
use super::ordinals::FreeOrdinals;
use super::overlay::{Node, Status};
use super::sides::TwoSided;
use super::transaction::{Edits, NewTag};
use super::writer::{Reasons, Writer};
use super::{View, flag, ordinals};
use gptags_format::history::table::OwnedTable;
use gptags_format::name;
use gptags_format::notes::{self, Notes};
use gptags_format::tables::{self, OrdinalRange};
use gptags_format::value::ValueType;
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// Returns whether anything that a reader could see has changed.
pub(super) fn commit(view: View<'_>, writer: &mut Writer, edits: Edits) -> bool {
    let Joined { types, families, scopes, notes } = edits.joined;
    // A snapshot shows these even where no lookup does.
    let changed = edits.redirects.is_some()
        || edits.history.is_some()
        || types.as_ref().is_some_and(|types| *types != writer.types);
    let mut touched: IdSet = edits.reasons.keys().copied().collect();
    add_nodes(view, writer, edits.new_tags);
    set_reasons(writer, edits.reasons);
    writer.declared_count = edits.declared_count;
    for (name, source) in edits.sources {
        match source {
            Some(source) => writer.sources.insert(name, source),
            None => writer.sources.remove(&name),
        };
    }
    if let Some(facts) = edits.moved_permanent {
        writer.permanent = facts;
    }
    edits.permanent.into_iter().for_each(|facts| writer.permanent.extend(facts));
    if let Some(types) = types {
        touched.extend(writer.types.keys().chain(types.keys()));
        writer.types = types;
    }
    if let Some(redirects) = edits.redirects {
        writer.redirects = redirects;
    }
    if let Some(history) = edits.history {
        writer.history = history;
    }
    let has_history = !(writer.history.is_empty() && view.history().is_empty());
    let history_is_outdated = has_history && (changed || touched.iter().any(|id| writer.remembered.contains(id)));

    let mut publication = Publication { view, writer, writes: Vec::new(), changed_ids: Vec::new() };
    publication.old_ids(edits.old_ids, &touched);
    publication.statuses(touched);
    if history_is_outdated {
        publication.history();
    }
    if let Some(families) = families {
        publication.families(families);
    }
    if let Some(scopes) = scopes {
        publication.scopes(scopes);
    }
    if let Some(notes) = notes.filter(|_| facts::KEEPS_NOTES) {
        publication.notes(notes);
    }
    let Publication { writes, changed_ids, .. } = publication;
    let changed = changed || !writes.is_empty();
    if changed {
        writer.recent.push(changed_ids);
        view.registry.state.publish(&writes, flags(writer));
    }
    changed
}

fn set_reasons(writer: &mut Writer, edited: IdMap<Reasons>) {
    for (id, reasons) in edited {
        match reasons == Reasons::default() {
            true => writer.reasons.remove(&id),
            false => writer.reasons.insert(id, reasons),
        };
        match reasons.unregistered {
            true => writer.unregistered.insert(id),
            false => writer.unregistered.remove(&id),
        };
    }
    // A reset walks this map, which takes as long as its capacity.
    writer.reasons.shrink_to(4 * writer.reasons.len());
}

fn flags(writer: &Writer) -> u8 {
    let counts = &writer.counts;
    let flags = [
        (counts.retired_baked, flag::HIDDEN),
        (counts.retired, flag::RETIRED),
        (counts.added, flag::ADDED),
        (counts.retyped, flag::RETYPED),
    ];
    flags.into_iter().filter(|&(count, _)| count > 0).fold(0, |all, (_, flag)| all | flag)
}

/// The node of a tag that is known. A baked tag gets one now if it has none.
fn node(view: View<'_>, id: u64) -> Option<&'static Node> {
    view.node(id).or_else(|| {
        let len = (1 << tables::shift(view.tables().count())) - tables::TYPE_CODES;
        let range = OrdinalRange { start: view.slot(id)?.range().start, len };
        Some(view.registry.overlay.add_node(Node::new(id, range, None, view.status(id))))
    })
}

/// Adds nodes for new tags. They are not live yet, so readers ignore them.
fn add_nodes(view: View<'_>, writer: &mut Writer, new_tags: Vec<NewTag>) {
    // For each tag, how many of its new descendants have no node yet.
    let mut waiting = IdMap::<u64>::default();
    for new_tag in new_tags.iter().rev().filter(|new_tag| view.node(new_tag.id).is_none()) {
        *waiting.entry(new_tag.parent).or_default() += 1 + waiting.get(&new_tag.id).copied().unwrap_or(0);
    }
    for NewTag { id, parent, name } in new_tags {
        let added = view.node(id).unwrap_or_else(|| {
            let size = 1 + waiting.get(&id).copied().unwrap_or(0);
            let siblings = waiting.entry(parent).or_default();
            *siblings -= size;
            add_node(view, writer, id, parent, |free| free.take(size, *siblings + size))
        });
        if let Some(name) = name {
            added.name.get_or_init(|| name);
        }
    }
}

fn add_node(
    view: View<'_>,
    writer: &mut Writer,
    id: u64,
    parent_id: u64,
    take: impl FnOnce(&mut FreeOrdinals) -> Option<OrdinalRange>,
) -> &'static Node {
    let (overlay, parent) = (&view.registry.overlay, node(view, parent_id));
    let all_free = parent.map_or(FreeOrdinals::FOR_ROOTS, |parent| FreeOrdinals::under(parent.range));
    let range = take(writer.free_ordinals.entry(parent_id).or_insert(all_free));
    let shared = OrdinalRange { start: parent.map_or(ordinals::CROWDED_ROOT, |parent| parent.range.start), len: 0 };
    writer.counts.retired += 1;
    overlay.add_node(Node::new(id, range.unwrap_or(shared), parent, Status::default()))
}

/// Collects what differs between what readers see now and what they must see after the change.
struct Publication<'a, 'w> {
    view: View<'a>,
    writer: &'w mut Writer,
    writes: Vec<(&'a TwoSided, u64)>,
    /// The ids for [`Registry::changed_since`](super::Registry::changed_since).
    changed_ids: Vec<u64>,
}

impl Publication<'_, '_> {
    /// Applies the new targets, and drops the old ids of the `touched` tags that are no longer declared.
    fn old_ids(&mut self, mut targets: IdMap<u64>, touched: &IdSet) {
        let (view, writer) = (self.view, &mut *self.writer);
        for &id in touched.iter().filter(|&&id| !writer.is_declared(view.tables(), id, writer.reasons(id))) {
            for old in writer.old_ids_of(id) {
                targets.entry(old).or_insert(0);
            }
        }
        for (old, target) in targets {
            let before = view.target(old).unwrap_or(0);
            if before != target {
                writer.old_ids.remove(&(before, old));
                writer.old_ids.extend((target != 0).then_some((target, old)));
                self.writes.push((view.registry.overlay.old_ids.cell(old, before), target));
                self.changed_ids.push(old);
            }
        }
    }

    fn statuses(&mut self, touched: IdSet) {
        let view = self.view;
        let mut came_or_went = Vec::new();
        for id in touched {
            let Some((parent, name)) = view.parent_and_name(id) else { continue };
            let old = view.status(id);
            let live = self.writer.is_live(view.tables(), id, self.writer.reasons(id));
            let new = Status {
                live,
                // A baked tag keeps its ordinal, so nothing asks this of one.
                was_retired: view.slot(id).is_none() && (old.was_retired || old.live && !live),
                held_tags: !live && (old.held_tags || old.value_type == ValueType::Tag),
                named: name.is_some(),
                value_type: self.writer.types.get(&id).map(|(_, ty)| *ty).unwrap_or_default(),
            };
            let Some(node) = (new != old).then(|| node(view, id)).flatten() else { continue };
            self.writes.push((&node.status, new.bits()));
            self.changed_ids.extend(self.writer.old_ids_of(id).chain([id]));
            self.recount(id, old, new);
            if new.live != old.live && view.slot(id).is_none() {
                match new.live {
                    true => self.writer.children.insert((parent, id)),
                    false => self.writer.children.remove(&(parent, id)),
                };
                came_or_went.push((parent, id));
            }
        }
        came_or_went.into_iter().for_each(|(parent, id)| self.relink(parent, id));
    }

    fn recount(&mut self, id: u64, old: Status, new: Status) {
        let recount = |count: &mut usize, is_counted: &dyn Fn(Status) -> bool| {
            *count = *count + usize::from(is_counted(new)) - usize::from(is_counted(old));
        };
        let counts = &mut self.writer.counts;
        if let Some(slot) = self.view.slot(id) {
            recount(&mut counts.retired_baked, &|status| !status.live);
            recount(&mut counts.retyped, &|status| status.value_type != slot.value_type());
        } else {
            recount(&mut counts.retired, &|status| !status.live);
            recount(&mut counts.added, &|status| status.live);
        }
    }

    /// Mends a parent's list of live run-time children around one that came or went.
    fn relink(&mut self, parent: u64, id: u64) {
        let (view, children) = (self.view, &self.writer.children);
        let mut from_here = children.range((parent, id)..=(parent, u64::MAX)).map(|&(_, child)| child);
        let link_to_here = match children.range((parent, 0)..(parent, id)).next_back() {
            Some(&(_, previous)) => view.node(previous).map(|node| &node.next_sibling),
            None if parent == 0 => Some(&view.registry.overlay.first_root),
            None => view.node(parent).map(|node| &node.first_child),
        };
        let here = from_here.next().unwrap_or(0);
        self.writes.extend(link_to_here.map(|link| (link, here)));
        if here == id {
            self.writes.extend(view.node(id).map(|node| (&node.next_sibling, from_here.next().unwrap_or(0))));
        }
    }

    fn history(&mut self) {
        let (before, overlay) = (self.view.history(), &self.view.registry.overlay);
        let (old, new) = (OwnedTable::from(before), self.writer.history_table(self.view.tables(), before));
        if old != new {
            self.writes.push((&overlay.history, overlay.intern_history(&new)));
            let [old, new] = [&old, &new].map(|table| HashSet::<_>::from_iter(&table.loaded));
            self.changed_ids.extend(old.symmetric_difference(&new).flat_map(|row| [row.saved, row.tag]));
        }
    }

    fn families(&mut self, families: BTreeMap<String, String>) {
        for tag in BTreeSet::from_iter(self.writer.families.keys().chain(families.keys())) {
            let (id, family) = (name::id(tag), families.get(tag).map_or(0, |family| name::id(family)));
            let before = self.view.value_family(id).unwrap_or(0);
            if before != family {
                self.writes.push((self.view.registry.overlay.families.cell(id, before), family));
                self.changed_ids.push(id);
            }
        }
        self.writer.families = families;
    }

    fn scopes(&mut self, scopes: BTreeSet<String>) {
        if scopes != self.writer.scopes {
            let overlay = &self.view.registry.overlay;
            let text = Vec::from_iter(scopes.iter().map(String::as_str)).join(" ");
            self.writes.push((&overlay.scopes, overlay.intern(&text)));
            self.writer.scopes = scopes;
        }
    }

    fn notes(&mut self, new: Notes) {
        let (old, overlay) = (&self.writer.notes, &self.view.registry.overlay);
        let mut texts: IdMap<Option<&str>> =
            notes::list(&old.comments, &old.meta).map(|note| (note.id(), None)).collect();
        texts.extend(notes::list(&new.comments, &new.meta).map(|note| (note.id(), Some(note.text))));
        let key = |text: Option<&str>| text.map_or(0, |text| overlay.intern(text));
        for (id, text) in texts {
            let before = self.view.note_text(id);
            if before != text {
                self.writes.push((overlay.notes.cell(id, key(before)), key(text)));
            }
        }
        self.writer.notes = new;
    }
}
