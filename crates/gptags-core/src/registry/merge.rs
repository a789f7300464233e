//! Merges all sources afresh, each time that one comes or goes. So the result never depends on their order.
//!
//! The rules are those of [`validity`], which the build applies to the game's files. The registry adds three of its own:
//!
//! - The names of a mod follow the redirects of all sources, since it may be older than they are.
//! - A mod cannot give one of the game's tags another type or a longer history.
//! - A tag from a `.tagbin` may have no name, and then follows redirects by its id.
//!
//! The work grows with the run-time tags and with what is declared about tags, but not with the baked tags themselves,
//! unless one of their files has been replaced.

use super::draft::{Draft, follow};
use super::shared_map::{IdMap, IdSet, SharedMap};
use super::snapshot::Node;
use super::source::{Source, SourceKind};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::history::{Meaning, Resolver};
use gptags_format::notes::{Note, Notes};
use gptags_format::redirects::{KnownEnds, Redirects};
use gptags_format::validity::{self, Declaration, Tags};
use gptags_format::value::ValueType;
use gptags_format::vocabulary::Vocabulary;
use gptags_format::{limits, name, order, suggest};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

/// All that the sources declare about tags.
#[derive(Default)]
pub(super) struct Merged {
    /// It has no tags, which are in the snapshot.
    pub(super) facts: Vocabulary,
    pub(super) redirects: Redirects,
}

/// Brings a draft in line with `sources`, of which the last `new` are being added. It does what it can in spite of
/// errors, since a change that only removes sources is never refused.
pub(super) fn merge(draft: &mut Draft<'_>, sources: &[&Source], new: usize) -> (Merged, Vec<Diagnostic>) {
    let (staying, new) = sources.split_at(sources.len() - new);
    let mut merger = Merger { draft, sources, merged: Merged::default(), in_game: None, errors: Vec::new() };
    merger.join_redirects_and_histories();
    merger.place_tags(staying.len());
    merger.join_types();
    merger.join_scopes_and_notes();
    for source in new {
        let in_source =
            |error: Diagnostic| Diagnostic { message: format!("in {}: {}", source.name, error.message), ..error };
        merger.errors.extend(merger.check(source).map_err(in_source).err());
    }
    if merger.resolver().all(|_| ValueType::U64).is_err() {
        merger.errors.push(validity::too_many_old_ids());
    }
    (merger.merged, merger.errors)
}

struct Merger<'a, 'd> {
    draft: &'a mut Draft<'d>,
    sources: &'a [&'a Source],
    merged: Merged,
    /// For each baked tag, whether the game's files still list it. `None` if they are all as baked.
    in_game: Option<Vec<bool>>,
    errors: Vec<Diagnostic>,
}

/// The items of one field of some sources, each with its source's name.
fn declarations<'a, T: 'a, V>(
    sources: &[&'a Source],
    field: fn(&Vocabulary) -> &BTreeMap<String, T>,
    value: fn(&'a T) -> V,
) -> Vec<Declaration<'a, V, &'a str>> {
    let of = |&Source { name: origin, vocabulary, .. }: &&'a Source| {
        field(vocabulary).iter().map(move |(name, item)| Declaration { name, value: value(item), origin: &**origin })
    };
    sources.iter().flat_map(of).collect()
}

impl<'a> Merger<'a, '_> {
    fn resolver(&self) -> Resolver<'_> {
        Resolver::new(&self.merged.facts.history, &self.merged.redirects)
    }

    /// A name of a source as it is today. One that leads into a loop stays, and is refused elsewhere.
    fn today<'n>(&self, name: &'n str) -> Cow<'n, str> {
        follow(&self.merged.redirects, name).unwrap_or(name.into())
    }

    /// Whether a tag is baked, and one of the game's files still lists it.
    fn is_games(&self, tag: &str) -> bool {
        let index = self.draft.tables.index(name::id(tag));
        index.is_some_and(|index| self.in_game.as_ref().is_none_or(|listed| listed[index]))
    }

    fn game_files(&self) -> impl Iterator<Item = &'a Source> + use<'a> {
        self.sources.iter().copied().filter(|source| source.kind == SourceKind::GameFile)
    }

    fn join_redirects_and_histories(&mut self) {
        let mut redirects = declarations(self.sources, |it| &it.redirects, String::as_str);
        // Of two ways that meet, the first counts.
        order::sort_by(&mut redirects, &|a, b| a.origin.cmp(b.origin));
        self.merged.redirects = validity::join_redirects(redirects, |_, error| self.errors.push(error));
        self.merged.facts.redirects = self.merged.redirects.as_map().clone();
        let histories = declarations(self.sources, |it| &it.history, Vec::as_slice);
        self.merged.facts.history = validity::join_histories(histories, |_, error| self.errors.push(error));
    }

    /// Declares the tags that the sources list, retires the others, and finds the old ids.
    fn place_tags(&mut self, staying: usize) {
        self.in_game = self.list_baked_tags();
        let mut members = Vec::from_iter(self.sources.iter().map(|source| self.add_names(source)));
        self.move_registered_tags();
        self.declare(&members);
        self.find_old_ids();
        if self.sources.iter().any(|source| source.vocabulary.tags.iter().any(|tag| tag.name.is_none())) {
            self.sources.iter().zip(&mut members).for_each(|(source, ids)| self.add_nameless(source, ids));
            self.declare(&members);
            self.find_old_ids();
        }
        // A source that is set again brings back what `unregister` took away.
        members[staying..].iter().flatten().for_each(|&id| self.draft.edit(id, |it| it.reasons.unregistered = false));
        // So does a redirect, for the parents of a tag that it moves.
        let view = self.draft.view();
        let live = self.draft.touched.iter().filter(|&&id| view.is_live(id));
        for id in Vec::from_iter(live.flat_map(|&id| view.lineage(id)).filter(|&id| !view.is_live(id))) {
            self.draft.edit(id, |it| it.reasons.unregistered = false);
        }
        self.errors.extend(self.draft.check_count().err());
    }

    fn list_baked_tags(&self) -> Option<Vec<bool>> {
        let tables = self.draft.tables;
        if self.game_files().filter(|file| file.baked.is_some()).count() == tables.sources.len() {
            return None;
        }
        let mut listed = vec![false; tables.count()];
        for file in self.game_files() {
            let baked = file.baked.into_iter().flat_map(|baked| tables.members(baked.listed.clone()));
            for index in baked.chain(file.vocabulary.tags.iter().filter_map(|tag| tables.index(tag.id))) {
                let mut next = Some(index);
                while let Some(index) = next.filter(|&index| !listed[index]) {
                    (listed[index], next) = (true, tables.parent(index));
                }
            }
        }
        Some(listed)
    }

    /// The named tags of a source, with their parents.
    fn add_names(&mut self, source: &Source) -> IdSet {
        let (vocabulary, redirects, mut members) = (&source.vocabulary, &self.merged.redirects, IdSet::default());
        members.reserve(vocabulary.tags.len());
        for (index, tag) in vocabulary.tags.iter().enumerate() {
            let Some(listed) = &tag.name else { continue };
            let added = match redirects.covering(listed) {
                None => self
                    .draft
                    .add_tag(tag.id, vocabulary.parent_id(index), Some(listed))
                    .map(|()| _ = members.insert(tag.id)),
                Some(_) if source.kind == SourceKind::GameFile => Err(validity::redirected_tag(listed)),
                Some(_) => follow(redirects, listed).and_then(|new| self.draft.add_name(&new, &mut members)).map(drop),
            };
            self.errors.extend(added.err());
        }
        members
    }

    fn add_nameless(&mut self, source: &Source, members: &mut IdSet) {
        for (index, tag) in source.vocabulary.tags.iter().enumerate().filter(|(_, tag)| tag.name.is_none()) {
            let today = |id| self.draft.view().target(id).unwrap_or(id);
            let (id, parent) = (today(tag.id), today(source.vocabulary.parent_id(index)));
            if id == tag.id {
                self.errors.extend(self.draft.add_tag(id, parent, None).err());
            }
            let lineage = Vec::from_iter(self.draft.view().lineage(id));
            if lineage.len() > limits::SEGMENTS {
                let message = format!("redirects put the tag {id} deeper than the limit of {}", limits::SEGMENTS);
                return self
                    .errors
                    .push(Diagnostic::error(Kind::Limit, message).help("build its .tagbin again, with names"));
            }
            members.extend(lineage);
        }
    }

    /// Gives their new names to the tags from `register` and `register_defaults` that a redirect covers.
    fn move_registered_tags(&mut self) {
        let redirects = &self.merged.redirects;
        for id in self.draft.edited_tags() {
            let Some(Node { name: Some(name), reasons: old, .. }) = self.draft.view().node(id) else { continue };
            if (old.permanent || old.temporary) && redirects.covering(name).is_some() {
                let mut moved = IdSet::default();
                self.errors.extend(follow(redirects, name).and_then(|new| self.draft.add_name(&new, &mut moved)).err());
                self.draft.edit(id, |Node { reasons, .. }| (reasons.permanent, reasons.temporary) = (false, false));
                for new in moved {
                    self.draft.edit(new, |Node { reasons, .. }| {
                        reasons.permanent |= old.permanent;
                        reasons.temporary |= old.temporary;
                    });
                }
            }
        }
    }

    fn declare(&mut self, members: &[IdSet]) {
        let (tables, in_game) = (self.draft.tables, self.in_game.as_deref());
        let members = IdSet::from_iter(members.iter().flatten().copied());
        let dropped = in_game.into_iter().flatten().enumerate().filter(|(_, listed)| !**listed);
        let all = self.draft.edited_tags().into_iter().chain(dropped.map(|(index, _)| tables.id(index)));
        for id in all.filter(|id| !members.contains(id)) {
            let listed = tables.index(id).is_some_and(|index| in_game.is_none_or(|listed| listed[index]));
            self.draft.edit(id, |node| node.reasons.listed = listed);
        }
        members.iter().for_each(|&id| self.draft.edit(id, |node| node.reasons.listed = true));
    }

    /// Only a tag within the target of a redirect has old ids. A target without a name gets that of the redirect.
    fn find_old_ids(&mut self) {
        let (view, redirects) = (self.draft.view(), &self.merged.redirects);
        let mut open = Vec::from_iter(redirects.as_map().values().map(|new| (name::id(new), Some(new.as_str()))));
        let (mut seen, mut named) = (IdSet::default(), Vec::new());
        open.reverse();
        while let Some((id, target)) = open.pop() {
            let Some(node) = view.node(id).filter(|node| node.reasons.is_declared()) else { continue };
            named.extend(node.name.or(target).map(|name| (id, name)));
            if seen.insert(id) {
                view.any_child(id, &mut |child| {
                    open.push((child, None));
                    false
                });
            }
        }
        order::sort_by(&mut named, &Ord::cmp);
        named.dedup();
        (self.draft.snapshot.old_ids, self.draft.old_id_count) = (Some(SharedMap::new()), 0);
        self.errors.extend(self.draft.add_old_ids(redirects, named).err());
    }

    /// Whether the type that a source gives a tag counts. The game's code was compiled with the type of its own files.
    fn counts(&mut self, source: &Source, tag: &str, ty: ValueType) -> bool {
        if source.kind == SourceKind::GameFile || !self.is_games(tag) {
            return true;
        }
        let in_game = self.game_files().find_map(|file| file.vocabulary.types.get(tag)).copied();
        // An old mod may repeat the type that the tag had then.
        let is_outdated = self.merged.facts.history.get(tag).into_iter().flatten().any(|it| it.value_type == Some(ty));
        if in_game.is_none() && ty != ValueType::U64 && !is_outdated {
            let declared = |value, origin| Declaration { name: tag, value, origin };
            self.errors.push(validity::two_types(&declared(ty, &*source.name), &declared(ValueType::U64, "the game")));
        }
        in_game.is_some_and(|in_game| in_game == ty || !is_outdated)
    }

    fn join_types(&mut self) {
        let mut typed = Vec::new();
        for &source in self.sources {
            for (listed, &ty) in &source.vocabulary.types {
                let tag = self.today(listed);
                if self.counts(source, &tag, ty) {
                    typed.push((tag, ty, source.vocabulary.families.get(listed), source.name.as_str()));
                }
            }
        }
        let (Merged { facts, redirects }, errors) = (&mut self.merged, &mut self.errors);
        let types = typed.iter().map(|(name, ty, _, origin)| Declaration { name, value: *ty, origin });
        facts.types = validity::join_types(types, |_, error| errors.push(error));
        let families = typed
            .iter()
            .filter_map(|(name, _, family, origin)| Some(Declaration { name, value: (*family)?.as_str(), origin }));
        facts.families = validity::join_families(families, redirects, |_, error| errors.push(error));

        let family_of = |tag| facts.families.get(tag).map(|family| name::id(family));
        let declared = IdMap::from_iter(facts.types.iter().map(|(tag, &ty)| (name::id(tag), (ty, family_of(tag)))));
        let tables = self.draft.tables;
        let baked =
            tables.sources.iter().flat_map(|file| tables.members(file.typed.clone())).map(|index| tables.id(index));
        let retired = Vec::from_iter(self.draft.touched.iter().copied());
        for id in self.draft.edited_tags().into_iter().chain(baked).chain(retired).chain(declared.keys().copied()) {
            let (ty, family) = declared.get(&id).copied().unzip();
            self.draft.edit(id, |node| {
                node.value_family = family.flatten();
                if node.reasons.is_declared() {
                    node.value_type = ty.or(tables.slot(id).map(|_| ValueType::U64));
                }
            });
        }
    }

    fn join_scopes_and_notes(&mut self) {
        let mut sorted = self.sources.to_vec();
        let rank =
            |source: &'a Source| (source.kind, Some(&source.name).filter(|_| source.kind != SourceKind::Permanent));
        order::sort_by(&mut sorted, &|a, b| rank(a).cmp(&rank(b)));
        let notes = sorted.iter().flat_map(|source| source.vocabulary.notes());
        let notes = Vec::from_iter(notes.map(|note| (self.today(note.tag), note)));
        let (facts, draft) = (&mut self.merged.facts, &mut *self.draft);
        Notes { comments: facts.comments, meta: facts.meta } =
            notes.iter().map(|(tag, note)| Note { tag, ..*note }).collect();
        draft.snapshot.notes =
            Some(Arc::new(facts.notes().map(|note| (note.id(), draft.texts.keep(note.text))).collect()));

        facts.scopes = self.sources.iter().flat_map(|source| &source.vocabulary.scopes).cloned().collect();
        let scopes = Vec::from_iter(facts.scopes.iter().map(String::as_str)).join(" ");
        draft.snapshot.scopes = Some(draft.texts.keep(&scopes));
    }

    /// Checks that all which a new source declares is about tags that exist. An older source may have lost its tags.
    fn check(&self, source: &Source) -> Result<(), Diagnostic> {
        let (vocabulary, redirects, mut known_ends) = (&source.vocabulary, &self.merged.redirects, KnownEnds::new());
        vocabulary.types.keys().try_for_each(|tag| validity::check_is_tag(&self.today(tag), "a type", self))?;
        vocabulary.families.iter().try_for_each(|(tag, family)| validity::check_family(tag, family, self))?;
        vocabulary
            .redirects
            .keys()
            .try_for_each(|old| validity::check_redirect(old, redirects, &mut known_ends, self))?;

        let (mut resolver, type_of) = (self.resolver(), |tag: &str| Some(self.merged.facts.value_type(tag)));
        for (name, entries) in &vocabulary.history {
            let is_in = |file: &Source| file.vocabulary.history.get(name).is_some_and(|it| it.len() >= entries.len());
            if self.is_games(name) && !self.game_files().any(is_in) {
                let message = format!("`{name}` is one of the game's tags, so saves would lose it without this source");
                return Err(
                    Diagnostic::error(Kind::History, message).help("give it a history only in the game's files")
                );
            }
            validity::check_last_entry(name, &resolver, redirects)?;
            for (number, entry) in entries.iter().enumerate().rev() {
                validity::check_earlier(&Meaning::new(name, number), entry, &mut resolver, self, type_of)?;
            }
        }
        Ok(())
    }
}

impl Tags for Merger<'_, '_> {
    fn has(&self, name: &str) -> bool {
        self.draft.view().is_declared(name::id(name))
    }

    fn has_old_name(&self, old: &str) -> bool {
        let through_history = || {
            let mut resolver = self.resolver();
            let outcome = resolver.load(&resolver.latest(old), |_| ValueType::U64);
            outcome.is_ok_and(|outcome| outcome.family != old && self.has(&outcome.family))
        };
        self.draft.view().target(name::id(old)).is_some() || !self.merged.facts.history.is_empty() && through_history()
    }

    fn advice(&self, name: &str) -> String {
        let nearest = suggest::did_you_mean(&self.draft.view().nearest(name));
        nearest.unwrap_or_else(|| "list that name, or first add the source that does".to_owned())
    }
}
