//! Checks the histories of sources, and works out the table that saves are read and written with.

use super::facts::{Facts, SourceKind, Types};
use super::id_map::IdSet;
use super::transaction::Transaction;
use super::writer::{Reasons, Writer};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::history::table::{OwnedTable, Table};
use gptags_format::history::{Meaning, Resolver};
use gptags_format::tables::Tables;
use gptags_format::value::ValueType;
use gptags_format::{name, validity};

fn type_in(types: &Types, tag: &str) -> ValueType {
    types.get(&name::id(tag)).map(|(_, ty)| *ty).unwrap_or_default()
}

impl Transaction<'_> {
    fn resolver(&self) -> Resolver<'_> {
        Resolver::new(self.history(), self.redirects())
    }

    /// Whether a baked file that has not been replaced lists a tag.
    fn is_baked(&self, tag: &str) -> bool {
        let (id, tables) = (name::id(tag), self.view.tables());
        self.writer.is_default(
            tables,
            id,
            Reasons { removed_files: self.reasons(id).removed_files, ..Reasons::default() },
        )
    }

    /// Whether histories lead an old name to a tag.
    pub(super) fn history_leads_on(&self, old: &str) -> bool {
        let mut resolver = self.resolver();
        let outcome = (!self.history().is_empty()).then(|| resolver.load(&resolver.latest(old), |_| ValueType::U64));
        matches!(outcome, Some(Ok(outcome)) if outcome.family != old && self.is_declared(name::id(&outcome.family)))
    }

    /// An old mod may repeat the type that one of the game's tags had then. That is no conflict.
    pub(super) fn drop_outdated_types(&self, facts: &mut Facts) {
        let had_type =
            |tag: &str, ty| self.history().get(tag).into_iter().flatten().any(|it| it.value_type == Some(ty));
        let is_outdated =
            |tag: &str, ty| had_type(tag, ty) && self.is_baked(tag) && type_in(&self.writer.types, tag) != ty;
        facts.types.retain(|(tag, ty)| !is_outdated(tag, *ty));
        facts.families.retain(|(tag, _)| !is_outdated(tag, ValueType::Tag));
    }

    /// Checks the histories of a source that is being added.
    pub(super) fn check_history(&self, facts: &Facts, source: &str, kind: SourceKind) -> Result<(), Diagnostic> {
        let (mut resolver, types) = (self.resolver(), self.edits.joined.types.as_ref().unwrap_or(&self.writer.types));
        let checked = facts.history.iter().try_for_each(|(name, entries)| {
            let known = self.writer.history.get(name).map_or(0, Vec::len);
            if kind != SourceKind::GameFile && entries.len() > known && self.is_baked(name) {
                let message = format!("`{name}` is one of the game's tags, so saves would lose it without this source");
                return Err(
                    Diagnostic::error(Kind::History, message).help("give it a history only in the game's files")
                );
            }
            validity::check_last_entry(name, &resolver, self.redirects())?;
            entries.iter().enumerate().rev().try_for_each(|(number, entry)| {
                let meaning = Meaning::new(name, number);
                validity::check_earlier(&meaning, entry, &mut resolver, self, |tag| Some(type_in(types, tag)))
            })
        });
        checked.map_err(|error| Diagnostic { message: format!("in {source}: {}", error.message), ..error })
    }

    pub(super) fn check_history_size(&self) -> Result<(), Diagnostic> {
        let may_grow = self.edits.history.is_some() || self.edits.redirects.is_some();
        if may_grow && self.resolver().all(|_| ValueType::U64).is_err() {
            Err(validity::too_many_old_ids())
        } else {
            Ok(())
        }
    }
}

impl Writer {
    /// The table for the writer's state, which takes the place of `before`.
    ///
    /// It keeps what `before` says of tags that are no longer declared. Collections still hold such tags, in their latest
    /// meaning, and must not save them under the id of an earlier one.
    pub(super) fn history_table(&mut self, tables: &Tables, before: Table) -> OwnedTable {
        let mut resolver = Resolver::new(&self.history, &self.redirects);
        // Only a change that removes sources can get here with too many.
        let mut table =
            OwnedTable::new(&mut resolver, |tag| type_in(&self.types, tag)).unwrap_or_else(|_| before.into());
        let is_gone = |id| !self.is_declared(tables, id, self.reasons(id));
        let mut kept = OwnedTable::from(before);
        kept.loaded.retain(|row| is_gone(row.saved) && (is_gone(row.tag) || before.saved_as(row.saved).is_some()));
        kept.saved_as.retain(|row| is_gone(row.id));
        let ids = kept.loaded.iter().flat_map(|row| [row.saved, row.tag]).chain(kept.saved_as.iter().map(|row| row.id));
        let remembered: IdSet = ids.filter(|&id| is_gone(id)).collect();

        // The first row of an id stays. No source gives a type to a tag that is gone, so its new row would be wrong.
        let (of_gone_tags, of_declared_tags): (Vec<_>, Vec<_>) =
            table.loaded.into_iter().partition(|row| is_gone(row.tag));
        table.loaded = [of_declared_tags, kept.loaded, of_gone_tags].concat();
        table.sort();
        kept.saved_as.retain(|row| table.loaded.binary_search_by_key(&row.saved, |loaded| loaded.saved).is_ok());
        table.saved_as.splice(..0, kept.saved_as);
        table.sort();
        self.remembered = remembered;
        table
    }
}
