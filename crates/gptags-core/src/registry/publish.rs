//! Writes a checked change into the ledger, and shows it to readers in one step. Nothing here can fail.

use super::id_map::{IdMap, IdSet};
use super::ledger::{Account, Ledger};
use super::ordinals::Room;
use super::overlay::{Node, Status};
use super::transaction::{Edits, Newcomer};
use super::{GENERATION_SHIFT, View, flag, ordinals};
use gptags_format::tables::{self, OrdinalRange};
use std::sync::atomic::{AtomicU64, Ordering, fence};

/// Returns whether anything that a reader could see has changed.
pub(super) fn commit(view: View<'_>, ledger: &mut Ledger, edits: Edits) -> bool {
    let mut changed = edits.redirects.is_some() || edits.types.as_ref().is_some_and(|types| *types != ledger.types);
    let mut touched: IdSet = edits.accounts.keys().copied().collect();
    add_nodes(view, ledger, edits.newcomers);
    for (id, account) in edits.accounts {
        match account == Account::default() {
            true => ledger.accounts.remove(&id),
            false => ledger.accounts.insert(id, account),
        };
    }
    for (name, source) in edits.sources {
        match source {
            Some(source) => ledger.sources.insert(name, source),
            None => ledger.sources.remove(&name),
        };
    }
    for rules in edits.permanent {
        ledger.permanent.types.extend(rules.types);
        ledger.permanent.types.sort_unstable();
        ledger.permanent.types.dedup();
        for (old, new) in rules.redirects {
            ledger.permanent.redirects.entry(old).or_insert(new);
        }
    }
    if let Some(types) = edits.types {
        touched.extend(ledger.types.keys().chain(types.keys()));
        ledger.types = types;
    }
    ledger.present = edits.present;
    let afresh = edits.redirects.map(|redirects| ledger.redirects = redirects).is_some();
    let old_ids = changed_old_ids(view, ledger, edits.old_ids, afresh);
    let statuses: Vec<_> = touched.into_iter().filter_map(|id| changed_status(view, ledger, id)).collect();
    changed |= !old_ids.is_empty() || !statuses.is_empty();
    if changed {
        let fill = |side: usize| {
            // A reader that sees any store below must also see that the state word has moved on from its side.
            fence(Ordering::Release);
            statuses.iter().for_each(|(node, status)| node.statuses[side].store(status.byte(), Ordering::Relaxed));
            old_ids.iter().for_each(|(sides, target)| sides[side].store(*target, Ordering::Relaxed));
        };
        fill(view.side() ^ 1);
        let generation = (view.state >> GENERATION_SHIFT) + 1;
        view.registry.state.store(generation << GENERATION_SHIFT | u64::from(flags(ledger)), Ordering::Release);
        fill(view.side());
    }
    changed
}

fn flags(ledger: &Ledger) -> u8 {
    let counts = &ledger.counts;
    let flags = [
        (counts.hidden, flag::HIDDEN),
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

/// Adds tags as not yet registered, so that readers pass over them.
fn add_nodes(view: View<'_>, ledger: &mut Ledger, newcomers: Vec<Newcomer>) {
    // How many of them are still to come below each tag.
    let mut waiting = IdMap::<u64>::default();
    for newcomer in newcomers.iter().rev().filter(|newcomer| view.node(newcomer.id).is_none()) {
        *waiting.entry(newcomer.parent).or_default() += 1 + waiting.get(&newcomer.id).copied().unwrap_or(0);
    }
    for Newcomer { id, parent, name } in newcomers {
        let added = view.node(id).unwrap_or_else(|| {
            let size = 1 + waiting.get(&id).copied().unwrap_or(0);
            let siblings = waiting.entry(parent).or_default();
            *siblings -= size;
            add_node(view, ledger, id, parent, |room| room.take(size, *siblings + size))
        });
        if let Some(name) = name {
            added.name.get_or_init(|| name);
        }
    }
}

fn add_node(
    view: View<'_>,
    ledger: &mut Ledger,
    id: u64,
    parent_id: u64,
    take: impl FnOnce(&mut Room) -> Option<OrdinalRange>,
) -> &'static Node {
    let (overlay, parent) = (&view.registry.overlay, node(view, parent_id));
    let (link, mut room) = match (ledger.children.get(&parent_id), parent) {
        (Some(&(last, room)), _) => (&last.next_sibling, room),
        (None, Some(parent)) => (&parent.first_child, Room::under(parent.range)),
        (None, None) => (&overlay.first_root, Room::FOR_ROOTS),
    };
    let shared = OrdinalRange { start: parent.map_or(ordinals::CROWDED_ROOT, |parent| parent.range.start), len: 0 };
    let added = overlay.add_node(Node::new(id, take(&mut room).unwrap_or(shared), parent, Status::default()));
    link.get_or_init(|| added);
    ledger.children.insert(parent_id, (added, room));
    ledger.counts.retired += 1;
    added
}

fn changed_status(view: View<'_>, ledger: &mut Ledger, id: u64) -> Option<(&'static Node, Status)> {
    let old = view.status(id);
    let new = Status {
        live: ledger.is_live(view.tables(), id, ledger.account(id)),
        named: view.identity(id)?.1.is_some(),
        value_type: ledger.types.get(&id).map(|(_, ty)| *ty).unwrap_or_default(),
    };
    if new == old {
        return None;
    }
    let recount = |count: &mut usize, counts: &dyn Fn(Status) -> bool| {
        *count = *count + usize::from(counts(new)) - usize::from(counts(old));
    };
    if let Some(slot) = view.slot(id) {
        recount(&mut ledger.counts.hidden, &|status| !status.live);
        recount(&mut ledger.counts.retyped, &|status| status.value_type != slot.value_type());
    } else {
        recount(&mut ledger.counts.retired, &|status| !status.live);
        recount(&mut ledger.counts.added, &|status| status.live);
    }
    Some((node(view, id)?, new))
}

fn changed_old_ids(
    view: View<'_>,
    ledger: &mut Ledger,
    mut targets: IdMap<u64>,
    afresh: bool,
) -> Vec<(&'static [AtomicU64; 2], u64)> {
    let table = &view.registry.overlay.old_ids;
    ledger.old_ids = targets.len() + if afresh { 0 } else { ledger.old_ids };
    if afresh {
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
