//! The one place where an edit is judged, by what `check` would say afterwards. Every plan for a workspace comes from
//! here, an undo too.
//!
//! | Afterwards | The plan |
//! |---|---|
//! | a tag file, the lock or a library's file has a new error | is refused |
//! | a shipped meaning would load wrong | is refused |
//! | source or data names a tag that is no longer there | lists each place, as [`Plan::breaks`] |
//! | a rule or a value there no longer fits its tags' types or the scopes | does the same |
//! | a tag has another comment, type or metadata as a side effect | says so in a note |

use crate::workspace::holds_tags;
use crate::{Change, Error, ErrorKind, Plan, Tag, Tags, Workspace, rewrite};
use gptags_build::idents::Idents;
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::file::TagFile;
use gptags_format::lock::{FILE_NAME as LOCK, Lock};
use gptags_format::vocabulary::Vocabulary;
use gptags_scan::{Form, Use};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

/// What an edit of the tag files means for source and data files.
#[derive(Clone, Copy)]
pub(crate) enum Effect<'a> {
    /// No listing goes away. Source changes only if a constant gets another name, as `Hp` does when `HP` joins it.
    KeepsTags,
    /// Listings go, move, or leave or join the build. No tag that stays is meant to change.
    RemovesTags,
    /// The old name and the new one.
    Renames(&'a str, &'a str),
}

impl Workspace {
    /// Checks a plan for the tag files and the lock, and adds the changes that source and data files need.
    pub(crate) fn complete(&self, mut plan: Plan, effect: Effect<'_>) -> Result<Plan, Error> {
        let after = self.validate(&mut plan, &[])?;
        plan.notes.extend(self.broken_rules(&after.tags, !matches!(effect, Effect::KeepsTags), &HashSet::new()));
        match effect {
            Effect::KeepsTags if !renames_a_constant(self.vocabulary(), &after.tags.built) => {}
            Effect::KeepsTags => rewrite::extend(&mut plan, self, &after.tags.built, None)?,
            Effect::RemovesTags => {
                plan.notes.extend(self.tags().iter().filter_map(|tag| side_effect(tag, after.tags.get(tag.name)?)));
                rewrite::extend(&mut plan, self, &after.tags.built, None)?;
            }
            Effect::Renames(old, new) => rewrite::extend(&mut plan, self, &after.tags.built, Some((old, new)))?,
        }
        // The rewrite for a rename lists what it leaves.
        if !matches!(effect, Effect::Renames(..)) {
            plan.notes.extend(self.broken_uses(&after, &HashSet::new()));
        }
        Ok(plan)
    }

    /// The plan that takes back one that was applied, byte for byte.
    ///
    /// It is refused if one of the files has changed since, or if the build would get an error that it had neither
    /// before that plan nor has now.
    pub fn undo(&self, applied: &Plan) -> Result<Plan, Error> {
        let back = |change: &Change| Change::new(&change.path, change.after.clone(), change.before.clone());
        let mut plan = Plan::new(self.root(), applied.changes.iter().rev().map(back).collect(), Vec::new());
        plan.may_remove = applied.may_remove;
        plan.check_writable()?;
        let after = self.validate(&mut plan, &applied.errors_before)?;
        let restored = applied.changes.iter().map(|change| change.path.as_str()).collect();
        plan.notes.extend(self.broken_uses(&after, &restored));
        plan.notes.extend(self.broken_rules(&after.tags, true, &restored));
        Ok(plan)
    }

    /// The tags after a plan. It is refused if the compiler would find an error in a tag file or the lock that is new and
    /// not `tolerated`.
    fn validate(&self, plan: &mut Plan, tolerated: &[Diagnostic]) -> Result<After, Error> {
        let changes = plan.changes.iter().filter(|change| change.path != LOCK && holds_tags(&change.path));
        let written: HashMap<&str, Option<TagFile>> = changes
            .map(|change| (&*change.path, change.after.as_ref().map(|bytes| TagFile::parse(&change.path, bytes))))
            .collect();
        let kept = self.files().iter().filter(|file| !written.contains_key(file.path()));
        let mut files: Vec<&TagFile> = kept.chain(written.values().flatten()).collect();
        files.sort_by_key(|file| Path::new(file.path()));
        let new_lock = plan.changes.iter().find(|change| change.path == LOCK);
        let new_lock = new_lock.map(|change| change.after.as_deref().map(Lock::parse));
        let tags = Tags::new(files, new_lock.as_ref().map_or(self.lock(), Option::as_ref));

        refuse_new_errors(&tags.errors, &self.tags().errors, tolerated)?;
        self.check_saves(&tags.built, plan.may_remove)?;
        let libraries = self.libraries_after(&written, plan.may_remove)?;
        plan.errors_before.clone_from(&self.tags().errors);
        Ok(After { tags, libraries })
    }

    /// The vocabularies of the libraries whose files are written. `vocabulary!` compiles such a file by itself.
    fn libraries_after(
        &self,
        written: &HashMap<&str, Option<TagFile>>,
        may_remove: bool,
    ) -> Result<HashMap<String, Vocabulary>, Error> {
        // Finding the libraries reads all source, which adding a tag or a comment should not have to wait for.
        let may_break = |old: &TagFile| match written.get(old.path()) {
            Some(Some(new)) => {
                let may_spoil_saves =
                    !old.registered && (new.tags.len() == old.tags.len() || new.types.len() != old.types.len());
                may_spoil_saves || new.tags.len() < old.tags.len() || !families(new).eq(families(old))
            }
            changed => changed.is_some(),
        };
        let mut vocabularies = HashMap::new();
        if !self.files().iter().any(may_break) {
            return Ok(vocabularies);
        }
        for library in &self.search().libraries {
            let Some(file) = written.get(library.path.as_str()) else { continue };
            let Some(file) = file else {
                let message = format!("the edit would break the build: `vocabulary!` names {}", library.path);
                return Err(Error::new(
                    ErrorKind::WouldBreak,
                    message,
                    "change that macro and the file together, by hand",
                ));
            };
            let (vocabulary, mut errors) = crate::tags::of_library(file.clone());
            errors.retain(Diagnostic::is_error);
            refuse_new_errors(&errors, &library.errors, &[])?;
            self.check_saves_of(&library.path, [&library.vocabulary, &vocabulary], may_remove)?;
            vocabularies.insert(library.path.clone(), vocabulary);
        }
        Ok(vocabularies)
    }

    /// A warning for each use of a name that the build loses, or that goes altogether, outside the `skipped` files.
    fn broken_uses(&self, after: &After, skipped: &HashSet<&str>) -> Vec<Diagnostic> {
        let (before, built) = (self.tags(), &after.tags.built);
        let keeps_all = |old: &Vocabulary, new: &Vocabulary| {
            let mut names = new.names();
            old.names().all(|name| names.any(|other| other == name))
                && old.old_names.iter().all(|old| new.resolve(&old.name).is_some())
        };
        if keeps_all(&before.built, built) && keeps_all(before.tree(), after.tags.tree()) && after.libraries.is_empty()
        {
            return Vec::new();
        }
        let is_lost = |path: &str, found: &Use| {
            let name = found.name.as_str();
            match self.search().library_of(path).filter(|_| found.in_library_macro) {
                Some(library) => after
                    .libraries
                    .get(&library.path)
                    .is_some_and(|after| library.vocabulary.resolve(name).is_some() && after.resolve(name).is_none()),
                None if before.built.resolve(name).is_some() => built.resolve(name).is_none(),
                None => before.get(name).is_some() && after.tags.resolve(name).is_none(),
            }
        };
        let uses = self.uses_for(|found| is_lost("", found));
        let uses = uses.filter(|(path, found)| found.form != Form::Mention && !skipped.contains(path));
        let warnings = uses.filter(|(path, found)| is_lost(path, found)).map(|(path, found)| {
            // An old name is called by its tag's name, unless only its redirect goes.
            let name = Some(self.meaning(found)).filter(|tag| built.find(tag).is_none()).unwrap_or(&found.name);
            let message =
                format!("`{name}` {} used here", if found.is_certain() { "is still" } else { "may still be" });
            (path, Diagnostic::warning(Kind::StillUsed, message).at_span(found.span.clone()).about(&found.name))
        });
        self.with_places(warnings.collect())
    }
}

/// What the compiler would see after a plan.
struct After {
    tags: Tags,
    /// By path, the vocabulary of each library that may have lost something.
    libraries: HashMap<String, Vocabulary>,
}

fn families(file: &TagFile) -> impl Iterator<Item = &String> {
    file.families.iter().map(|(_, family)| &family.value)
}

fn refuse_new_errors(errors: &[Diagnostic], before: &[Diagnostic], tolerated: &[Diagnostic]) -> Result<(), Error> {
    // An old error's message can change with a name or a line in it, so errors are counted by kind.
    let count = |errors: &[Diagnostic], kind| errors.iter().filter(|error| error.kind == kind).count();
    let mut grown: HashSet<_> = errors.iter().map(|error| error.kind).collect();
    grown.retain(|&kind| count(errors, kind) > count(before, kind).max(count(tolerated, kind)));
    if grown.is_empty() {
        return Ok(());
    }
    let known: HashSet<&String> = before.iter().map(|error| &error.message).collect();
    let new = errors.iter().filter(|error| grown.contains(&error.kind) && !known.contains(&error.message));
    let why = new.clone().next().map_or(String::new(), |first| format!(": {}", first.message));
    Err(Error::new(ErrorKind::WouldBreak, format!("the edit would break the build{why}"), "").with(new.cloned()))
}

/// A warning if a tag is not described as it was, as when a draft that says something else of it is registered.
fn side_effect(before: Tag<'_>, after: Tag<'_>) -> Option<Diagnostic> {
    fn lines(tag: Tag<'_>) -> BTreeSet<&str> {
        tag.comment().into_iter().flat_map(str::lines).collect()
    }
    let [old, new] = [before, after].map(|tag| tag.declared().unwrap_or_default());
    let mut changes = Vec::from_iter((old != new).then(|| format!("the type {new} in place of {old}")));
    if lines(before) != lines(after) {
        changes.push("another comment".to_owned());
    }
    if !before.meta().eq(after.meta()) {
        changes.push("other metadata".to_owned());
    }
    let message = || format!("`{}` gets {}, since its files differ on it", before.name, changes.join(" and "));
    (!changes.is_empty()).then(|| Diagnostic::warning(Kind::SideEffect, message()).about(before.name))
}

fn renames_a_constant(before: &Vocabulary, after: &Vocabulary) -> bool {
    if before.tags == after.tags {
        return false;
    }
    let (old, new) = (Idents::new(before), Idents::new(after));
    (0..before.tags.len())
        .any(|tag| after.find(before.name(tag)).is_some_and(|now| new.constant(now) != old.constant(tag)))
}
