//! Adds, replaces and removes whole vocabularies.

use super::id_map::IdSet;
use super::transaction::Transaction;
use super::writer::{self, Facts, Members, Source, Types, Writer};
use crate::error::{RegistryError, refusal};
use gptags_format::diagnostic::Diagnostic;
use gptags_format::redirects::{KnownEnds, Redirects};
use gptags_format::validity::{self, Declaration, Tags};
use gptags_format::value::ValueType;
use gptags_format::vocabulary::Vocabulary;
use gptags_format::{limits, name, suggest};
use std::collections::BTreeMap;

pub(super) struct Change<'a> {
    pub(super) name: &'a str,
    /// It joins the defaults permanently, and its name is used only in errors.
    pub(super) permanent: bool,
    /// `None` removes the source.
    pub(super) vocabulary: Option<&'a Vocabulary>,
}

/// A vocabulary that is being added, with the tags and facts that it has once redirects are followed.
struct NewSource<'a> {
    name: &'a str,
    permanent: bool,
    vocabulary: &'a Vocabulary,
    members: IdSet,
    facts: Facts,
}

impl<'a> Transaction<'a> {
    pub(super) fn update(&mut self, changes: Vec<Change<'_>>) -> Result<(), RegistryError> {
        let writer = self.writer;
        let named = changes.iter().filter(|change| !change.permanent);
        let removed: BTreeMap<&str, &Source> =
            named.filter_map(|change| Some((change.name, writer.sources.get(change.name)?))).collect();
        let mut added: Vec<NewSource<'_>> = Vec::new();
        for Change { name, permanent, vocabulary } in changes {
            let Some(vocabulary) = vocabulary else { continue };
            let facts = Facts { types: Vec::new(), redirects: vocabulary.redirects.clone() };
            added.push(NewSource { name, permanent, vocabulary, members: IdSet::default(), facts });
        }
        let touches = |added: &[NewSource<'_>], has: fn(&Facts) -> bool| {
            removed.values().map(|source| &source.facts).chain(added.iter().map(|new| &new.facts)).any(has)
        };
        if touches(&added, |facts| !facts.redirects.is_empty()) {
            let (redirects, error) = join_redirects(all_facts(writer, &removed, &added));
            // A change that only removes sources is never refused.
            if let Some(error) = error.filter(|_| !added.is_empty()) {
                return Err(refusal(error));
            }
            self.edits.redirects = Some(redirects).filter(|new| new.as_map() != writer.redirects.as_map());
        }
        removed.iter().for_each(|(name, source)| self.remove_source(name, source));
        added.iter_mut().try_for_each(|new| self.add_named(new))?;
        self.check_count()?;
        let found = self.find_old_ids(added.iter().flat_map(|new| &new.members).copied().collect());
        if !added.is_empty() {
            found?;
        }
        added.iter_mut().try_for_each(|new| self.add_nameless(new))?;
        self.check_count()?;
        added.iter().try_for_each(|new| self.check_facts(new)).map_err(refusal)?;
        if touches(&added, |facts| !facts.types.is_empty()) {
            self.edits.types = Some(join_types(all_facts(writer, &removed, &added)).map_err(refusal)?);
        }
        for NewSource { name, permanent, members, facts, .. } in added {
            match permanent {
                true => self.edits.permanent.push(facts),
                false => {
                    self.edits.sources.push((name.into(), Some(Source { members: Members::Added(members), facts })))
                }
            }
        }
        Ok(())
    }

    fn remove_source(&mut self, name: &str, source: &Source) {
        let tables = self.view.tables();
        match &source.members {
            Members::Baked(file) => writer::baked_members(tables, file)
                .into_iter()
                .for_each(|index| self.edit(tables.id(index), |reasons| reasons.removed_files += 1)),
            Members::Added(ids) => ids.iter().for_each(|&id| self.edit(id, |reasons| reasons.sources -= 1)),
        }
        self.edits.sources.push((name.to_owned(), None));
    }

    fn declare(&mut self, id: u64, permanent: bool) {
        self.edit(id, |reasons| {
            reasons.unregistered = false;
            reasons.permanent |= permanent;
            reasons.sources += u32::from(!permanent);
        });
    }

    fn add_named(&mut self, new: &mut NewSource<'_>) -> Result<(), RegistryError> {
        new.vocabulary.names().try_for_each(|name| self.add_name(name, &mut new.members))?;
        new.members.iter().for_each(|&id| self.declare(id, new.permanent));
        for (name, &ty) in &new.vocabulary.types {
            new.facts.types.push((self.follow(name)?.into_owned(), ty));
        }
        Ok(())
    }

    /// A tag without a name can follow a redirect only by its id, so this comes after the old ids are known.
    fn add_nameless(&mut self, new: &mut NewSource<'_>) -> Result<(), RegistryError> {
        let tags = new.vocabulary.tags.iter().enumerate();
        for (index, tag) in tags.filter(|(_, tag)| tag.name.is_none()) {
            let today = |id| self.target(id).unwrap_or(id);
            let (id, parent) = (today(tag.id), today(new.vocabulary.parent_id(index)));
            if id == tag.id {
                self.add_tag(id, parent, None)?;
            }
            let lineage =
                std::iter::successors(Some(id), |&id| Some(self.parent_and_name(id)?.0).filter(|&above| above != 0));
            let lineage: Vec<u64> = lineage.collect();
            if lineage.len() > limits::SEGMENTS {
                let message = format!("redirects put the tag {id} deeper than the limit of {}", limits::SEGMENTS);
                return Err(RegistryError::Limit { message });
            }
            lineage.into_iter().filter(|&id| new.members.insert(id)).for_each(|id| self.declare(id, new.permanent));
        }
        Ok(())
    }

    /// Checks that the types and redirects of a source are about tags that exist.
    fn check_facts(&self, new: &NewSource<'_>) -> Result<(), Diagnostic> {
        let in_source =
            |error: Diagnostic| Diagnostic { message: format!("in {}: {}", new.name, error.message), ..error };
        for (name, ty) in &new.facts.types {
            validity::check_is_tag(name, "type", self).map_err(in_source)?;
            if *ty != ValueType::U64 && self.is_compiled_as_u64(name::id(name)) && !self.is_reload(new) {
                let declared = |value, origin| Declaration { name, value, origin };
                return Err(validity::two_types(&declared(*ty, new.name), &declared(ValueType::U64, "the game")));
            }
        }
        let mut known_ends = KnownEnds::new();
        let mut olds = new.facts.redirects.keys();
        olds.try_for_each(|old| {
            validity::check_redirect(old, self.redirects(), &mut known_ends, self).map_err(in_source)
        })
    }

    /// Whether a tag is baked without a declared type. The game's code reads it as a `u64`, so a mod may not retype it.
    fn is_compiled_as_u64(&self, id: u64) -> bool {
        let tables = self.view.tables();
        tables.index(id).is_some()
            && self.writer.is_declared(tables, id, self.writer.reasons(id))
            && self.view.value_type(id) == ValueType::U64
    }

    /// Whether a source replaces one of the game's own files, as a hot reload does.
    fn is_reload(&self, new: &NewSource<'_>) -> bool {
        !new.permanent && self.view.tables().sources.iter().any(|baked| baked.path == new.name)
    }
}

impl Tags for Transaction<'_> {
    fn has(&self, name: &str) -> bool {
        self.is_declared(name::id(name))
    }

    fn has_old_name(&self, old: &str) -> bool {
        self.target(name::id(old)).is_some_and(|target| self.is_declared(target))
    }

    fn advice(&self, name: &str) -> String {
        let nearest = suggest::did_you_mean(&self.view.nearest(name));
        nearest.unwrap_or_else(|| "list that name, or first add the source that does".to_owned())
    }
}

/// The name and the facts of each source after a change.
fn all_facts<'r>(
    writer: &'r Writer,
    removed: &BTreeMap<&str, &Source>,
    added: &'r [NewSource<'_>],
) -> impl Iterator<Item = (&'r str, &'r Facts)> {
    let staying = writer.sources.iter().filter(|(name, _)| !removed.contains_key(name.as_str()));
    let staying = staying.map(|(name, source)| (name.as_str(), &source.facts));
    staying.chain([("the defaults", &writer.permanent)]).chain(added.iter().map(|new| (new.name, &new.facts)))
}

/// The redirects of all sources, and the first contradiction among them.
fn join_redirects<'r>(all: impl Iterator<Item = (&'r str, &'r Facts)>) -> (Redirects, Option<Diagnostic>) {
    let declarations = all.flat_map(|(origin, facts)| {
        facts.redirects.iter().map(move |(old, new)| Declaration { name: old, value: new.as_str(), origin })
    });
    let mut errors = Vec::new();
    let redirects = validity::join_redirects(declarations, |_, error| errors.push(error));
    (redirects, errors.into_iter().next())
}

/// The types of all sources, or the first contradiction among them.
fn join_types<'r>(all: impl Iterator<Item = (&'r str, &'r Facts)>) -> Result<Types, Diagnostic> {
    let declarations = all
        .flat_map(|(origin, facts)| facts.types.iter().map(move |(name, ty)| Declaration { name, value: *ty, origin }));
    let mut errors = Vec::new();
    let types = validity::join_types(declarations, |_, error| errors.push(error));
    match errors.into_iter().next() {
        Some(error) => Err(error),
        None => Ok(types.into_iter().map(|(name, ty)| (name::id(&name), (name, ty))).collect()),
    }
}
