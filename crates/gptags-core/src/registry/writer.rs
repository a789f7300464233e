//! What only writers know, and how a draft becomes the next snapshot.

use super::View;
use super::draft::{Draft, Texts};
use super::merge::{Merged, merge};
use super::moves::{Move, Transition};
use super::shared_map::{IdMap, IdSet, SharedMap};
use super::snapshot::Snapshot;
use super::source::{Source, SourceKind};
use gptags_format::diagnostic::Diagnostic;
use gptags_format::history::Resolver;
use gptags_format::history::table::{OwnedTable, Table};
use gptags_format::redirects::Redirects;
use gptags_format::{name, order};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Writer {
    pub(super) sources: Vec<Source>,
    pub(super) merged: Merged,
    /// The snapshot's `changed_at`, in the order of generations.
    pub(super) changed: BTreeSet<(u64, u64)>,
    old_id_count: usize,
    texts: Texts,
    /// Each table of histories that has been made `'static`.
    history_tables: HashMap<OwnedTable, Table>,
}

impl Writer {
    /// The writer for a registry that is as baked, and a snapshot that answers as the tables do.
    pub(super) fn new(view: View<'_>) -> (Self, Snapshot) {
        let sources = Vec::from_iter(view.tables.sources.iter().map(|file| Source::baked(view.tables, file)));
        let mut writer = Self::default();
        let mut draft = draft(view, &mut writer.texts, 0);
        // The build has checked these files.
        let (merged, _) = merge(&mut draft, &Vec::from_iter(&sources), 0);
        let Draft { snapshot, old_id_count, .. } = draft;
        (Self { sources, merged, old_id_count, ..writer }, snapshot)
    }

    /// The snapshot after a change to single tags.
    pub(super) fn edit(
        &mut self,
        before: View<'_>,
        change: impl FnOnce(&mut Draft<'_>, &Redirects) -> Result<(), Diagnostic>,
    ) -> Result<Snapshot, Diagnostic> {
        let mut draft = draft(before, &mut self.texts, self.old_id_count);
        change(&mut draft, &self.merged.redirects)?;
        // A tag that comes back may have another type than the one that it was retired with.
        for id in Vec::from_iter(draft.touched.iter().copied().filter(|&id| !before.is_declared(id))) {
            let (facts, baked) = (&self.merged.facts, before.tables.slot(id).map(|_| Default::default()));
            draft.edit(id, |node| node.value_type = node.name.and_then(|tag| facts.types.get(tag).copied()).or(baked));
        }
        let Draft { mut snapshot, mut touched, old_id_count, .. } = draft;
        self.old_id_count = old_id_count;
        if touched.iter().any(|&id| before.history().load(id).is_some()) {
            self.update_history(before, &mut snapshot, &mut touched);
        }
        Ok(self.finish(before, snapshot, touched, false, None))
    }

    /// The state without the sources that `is_gone`, and with `new` ones. It is not published.
    pub(super) fn merge(
        &mut self,
        before: View<'_>,
        is_gone: impl Fn(&Source) -> bool,
        new: &[Source],
    ) -> Result<(Draft<'_>, Merged), Diagnostic> {
        let sources = Vec::from_iter(self.sources.iter().filter(|source| !is_gone(source)).chain(new));
        let mut draft = draft(before, &mut self.texts, 0);
        let (merged, errors) = merge(&mut draft, &sources, new.len());
        errors.into_iter().next().filter(|_| !new.is_empty()).map_or(Ok((draft, merged)), Err)
    }

    /// The snapshot after the sources with some names have gone, and `new` ones have come.
    pub(super) fn update(&mut self, before: View<'_>, gone: &[&str], new: Vec<Source>) -> Result<Snapshot, Diagnostic> {
        let reload = self.reload(gone, &new);
        // What joins the defaults for a second time takes the place of the first.
        let is_repeated = |old: &Source| {
            let is_same = |new: &Source| new.vocabulary == old.vocabulary && new.vocabulary.meta == old.vocabulary.meta;
            old.kind == SourceKind::Permanent && new.iter().any(|new| new.kind == old.kind && is_same(new))
        };
        let is_gone = |old: &Source| gone.iter().any(|name| old.is_named(name)) || is_repeated(old);
        let (Draft { mut snapshot, mut touched, old_id_count, .. }, merged) = self.merge(before, is_gone, &new)?;
        self.sources.retain(|old| !is_gone(old));
        self.sources.extend(new);

        let (old, new) = (&self.merged.facts, &merged.facts);
        let differs = old != new || old.comments != new.comments || old.meta != new.meta;
        (self.merged, self.old_id_count) = (merged, old_id_count);
        let after = View { snapshot: &snapshot, ..before };
        let old_ids =
            [before, after].map(|view| view.snapshot.old_ids.as_ref().map(SharedMap::ids).unwrap_or_default());
        touched.extend(old_ids.concat().into_iter().filter(|&old| before.target(old) != after.target(old)));
        self.update_history(before, &mut snapshot, &mut touched);
        Ok(self.finish(before, snapshot, touched, differs, reload.as_ref()))
    }

    /// If a change edits a source, the tags that it does not edit, although they gain or lose a type by another that comes or goes.
    fn reload(&self, gone: &[&str], new: &[Source]) -> Option<IdSet> {
        let old = self.sources.iter().filter(|old| gone.iter().any(|name| old.is_named(name)));
        let (mut is_reload, mut typed, mut edited) = (false, IdSet::default(), IdSet::default());
        for (source, is_new) in old.map(|it| (it, false)).chain(new.iter().map(|it| (it, true))) {
            let others = if is_new { &self.sources[..] } else { new };
            let Source { name, vocabulary, .. } = source;
            match others.iter().find(|other| other.is_named(name)) {
                None => typed.extend(vocabulary.types.keys().map(|tag| name::id(tag))),
                Some(other) => {
                    is_reload = true;
                    if other.vocabulary != *vocabulary {
                        edited.extend(vocabulary.tags.iter().map(|tag| tag.id));
                    }
                }
            }
        }
        is_reload.then(|| &typed - &edited)
    }

    /// Works out the table that saves are read and written with.
    ///
    /// It keeps what it said of tags that are no longer declared. The game may still hold such tags, in their latest
    /// meaning, and must not save them under the id of an earlier one.
    fn update_history(&mut self, before: View<'_>, snapshot: &mut Snapshot, touched: &mut IdSet) {
        let (old, after) = (before.history(), View { snapshot, ..before });
        let mut resolver = Resolver::new(&self.merged.facts.history, &self.merged.redirects);
        // Only a change that removes sources can get here with too many.
        let mut table = OwnedTable::new(&mut resolver, |tag| after.value_type(name::id(tag))).unwrap_or(old.into());
        let is_gone = |id| !after.is_declared(id);
        let mut kept = OwnedTable::from(old);
        kept.loaded.retain(|row| is_gone(row.saved) && (is_gone(row.tag) || old.saved_as(row.saved).is_some()));
        // The first row of an id stays.
        let (of_gone, of_declared): (Vec<_>, Vec<_>) = table.loaded.into_iter().partition(|row| is_gone(row.tag));
        table.loaded = [of_declared, kept.loaded, of_gone].concat();
        table.sort();
        let is_loaded = |saved| table.loaded.binary_search_by_key(&saved, |row| row.saved).is_ok();
        kept.saved_as.retain(|row| is_gone(row.id) && is_loaded(row.saved));
        table.saved_as.splice(..0, kept.saved_as);
        table.sort();

        let new = *self.history_tables.entry(table).or_insert_with_key(|table| table.clone().leak());
        let [old_rows, new_rows] = [old, new].map(|table| HashSet::<_>::from_iter(table.loaded));
        touched.extend(old_rows.symmetric_difference(&new_rows).flat_map(|row| [row.saved, row.tag]));
        snapshot.history = Some(new);
    }

    /// Gives a snapshot the next generation if a reader could tell it from `before`, and notes what has changed and moved.
    fn finish(
        &mut self,
        before: View<'_>,
        mut snapshot: Snapshot,
        touched: IdSet,
        differs: bool,
        reload: Option<&IdSet>,
    ) -> Snapshot {
        let after = View { snapshot: &snapshot, ..before };
        let mut changed = IdSet::from_iter(touched.into_iter().filter(|&id| !looks_same(before, after, id)));
        // An old id leads only to a tag that is live.
        for name in Vec::from_iter(changed.iter().filter_map(|&id| after.node(id)?.name)) {
            let mut budget = usize::MAX;
            _ = self.merged.redirects.old_names(name, &mut budget, |old| _ = changed.insert(name::id(old)));
        }
        if changed.is_empty() && !differs {
            return snapshot;
        }
        let transition = Transition { before, after, reload };
        let mut moves = IdMap::from_iter(changed.iter().filter_map(|&id| Some((id, transition.of(id)?))));
        // Of several tags that had been merged into one, the lowest id gets the value back.
        let mut ascending = Vec::from_iter(changed.iter().copied());
        order::sort_by(&mut ascending, &Ord::cmp);
        moves.extend(ascending.into_iter().rev().filter_map(|old| transition.back_to(old)));
        changed.extend(moves.iter().flat_map(|(&id, step)| [id, step.tag]));

        snapshot.generation += 1;
        let generation = snapshot.generation;
        for id in changed {
            self.changed.remove(&(snapshot.changed_at.get(id).copied().unwrap_or(0), id));
            self.changed.insert((generation, id));
            snapshot.changed_at.set(id, Some(generation));
        }
        // A mod that comes again makes the same moves again. Those of last time can then be put off until now.
        let is_repeat = |id, step: &Move, &(at, last): &(u64, Move)| {
            last == *step
                && step.tag != id
                && before.next_move(at, step.tag).is_none()
                && !moves.contains_key(&step.tag)
        };
        for (&id, step) in &moves {
            snapshot.moves.update(id, |earlier| {
                let mut all = Arc::unwrap_or_clone(earlier.unwrap_or_default());
                all.truncate(all.len() - usize::from(all.last().is_some_and(|last| is_repeat(id, step, last))));
                all.push((generation, *step));
                Some(Arc::new(all))
            });
        }
        snapshot
    }
}

fn draft<'a>(view: View<'_>, texts: &'a mut Texts, old_id_count: usize) -> Draft<'a> {
    Draft { tables: *view.tables, snapshot: view.snapshot.clone(), texts, touched: IdSet::default(), old_id_count }
}

/// Whether no reader could tell a difference in an id.
fn looks_same(before: View<'_>, after: View<'_>, id: u64) -> bool {
    let look = |view: View<'_>| {
        let (node, history) = (view.node(id), view.history());
        let tag = (view.is_live(id), view.name(id), node.and_then(|it| it.value_type), view.value_family(id));
        (tag, view.target(id), history.load(id), history.saved_id(id))
    };
    look(before) == look(after)
}
