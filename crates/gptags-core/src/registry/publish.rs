//! Writes a checked change into the writer's state, and shows it to readers in one step. Nothing here can fail.

use super::id_map::{IdMap, IdSet};
use super::ordinals::FreeOrdinals;
use super::overlay::{Node, Status};
use super::sides::TwoSided;
use super::transaction::{Edits, NewTag};
use super::writer::{Reasons, Writer};
use super::{View, flag, ordinals};
use gptags_format::tables::{self, OrdinalRange};

/// Returns whether anything that a reader could see has changed.
pub(super) fn commit(view: View<'_>, writer: &mut Writer, edits: Edits) -> bool {
    let mut changed = edits.redirects.is_some() || edits.types.as_ref().is_some_and(|types| *types != writer.types);
    let mut touched: IdSet = edits.reasons.keys().copied().collect();
    add_nodes(view, writer, edits.new_tags);
    for (id, reasons) in edits.reasons {
        match reasons == Reasons::default() {
            true => writer.reasons.remove(&id),
            false => writer.reasons.insert(id, reasons),
        };
    }
    for (name, source) in edits.sources {
        match source {
            Some(source) => writer.sources.insert(name, source),
            None => writer.sources.remove(&name),
        };
    }
    for facts in edits.permanent {
        writer.permanent.types.extend(facts.types);
        writer.permanent.types.sort_unstable();
        writer.permanent.types.dedup();
        for (old, new) in facts.redirects {
            writer.permanent.redirects.entry(old).or_insert(new);
        }
    }
    if let Some(types) = edits.types {
        touched.extend(writer.types.keys().chain(types.keys()));
        writer.types = types;
    }
    writer.declared_count = edits.declared_count;
    let redirects_changed = edits.redirects.map(|redirects| writer.redirects = redirects).is_some();
    let mut writes = changed_old_ids(view, writer, edits.old_ids, redirects_changed);
    writes.extend(touched.into_iter().filter_map(|id| changed_status(view, writer, id)));
    changed |= !writes.is_empty();
    if changed {
        view.registry.state.publish(&writes, flags(writer));
    }
    changed
}

fn flags(writer: &Writer) -> u8 {
    let counts = &writer.counts;
    let flags = [
        (counts.retired_baked, flag::HIDDEN),
        (counts.retired, flag::RETIRED),
        (counts.added, flag::ADDED),
        (counts.retyped, flag::RETYPED),
    ];
    flags.into_iter().filter(|&(count, _)| count > 0).fold(flag::ALWAYS, |all, (_, flag)| all | flag)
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
            add_node(view, writer, id, parent, |room| room.take(size, *siblings + size))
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
    let (link, mut room) = match (writer.children.get(&parent_id), parent) {
        (Some(&(last, room)), _) => (&last.next_sibling, room),
        (None, Some(parent)) => (&parent.first_child, FreeOrdinals::under(parent.range)),
        (None, None) => (&overlay.first_root, FreeOrdinals::FOR_ROOTS),
    };
    let shared = OrdinalRange { start: parent.map_or(ordinals::CROWDED_ROOT, |parent| parent.range.start), len: 0 };
    let added = overlay.add_node(Node::new(id, take(&mut room).unwrap_or(shared), parent, Status::default()));
    link.get_or_init(|| added);
    writer.children.insert(parent_id, (added, room));
    writer.counts.retired += 1;
    added
}

fn changed_status(view: View<'_>, writer: &mut Writer, id: u64) -> Option<(&'static TwoSided, u64)> {
    let old = view.status(id);
    let new = Status {
        live: writer.is_live(view.tables(), id, writer.reasons(id)),
        named: view.parent_and_name(id)?.1.is_some(),
        value_type: writer.types.get(&id).map(|(_, ty)| *ty).unwrap_or_default(),
    };
    if new == old {
        return None;
    }
    let recount = |count: &mut usize, counts: &dyn Fn(Status) -> bool| {
        *count = *count + usize::from(counts(new)) - usize::from(counts(old));
    };
    if let Some(slot) = view.slot(id) {
        recount(&mut writer.counts.retired_baked, &|status| !status.live);
        recount(&mut writer.counts.retyped, &|status| status.value_type != slot.value_type());
    } else {
        recount(&mut writer.counts.retired, &|status| !status.live);
        recount(&mut writer.counts.added, &|status| status.live);
    }
    Some((&node(view, id)?.status, new.bits()))
}

fn changed_old_ids(
    view: View<'_>,
    writer: &mut Writer,
    mut targets: IdMap<u64>,
    redirects_changed: bool,
) -> Vec<(&'static TwoSided, u64)> {
    let table = &view.registry.overlay.old_ids;
    writer.old_ids = targets.len() + if redirects_changed { 0 } else { writer.old_ids };
    if redirects_changed {
        for old in view.tables().old_ids().chain(table.iter().map(|(old, _)| old)) {
            targets.entry(old).or_insert(0);
        }
    }
    let changed = targets.into_iter().filter_map(|(old, target)| {
        let before = view.target(old).unwrap_or(0);
        let sides = || table.get(old).unwrap_or_else(|| view.registry.overlay.add_old_id(old, before));
        (before != target).then(|| (sides(), target))
    });
    changed.collect()
}
