//! What all changes of meaning share: writing histories, and listing the uses that a person must look at.

use super::facts::{history_entry, join};
use super::meanings::Appended;
use super::open_file::HISTORY;
use super::{Edit, check_valid};
use crate::{Error, ErrorKind, Workspace};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::file::TagFile;
use gptags_format::history::{Earlier, Histories, Loader, Meaning, Resolver};
use gptags_format::merge;
use gptags_format::redirects::Redirects;
use gptags_format::value::ValueType;
use gptags_format::vocabulary::Vocabulary;
use gptags_scan::Use;

/// Tag files that are compiled together: the registered ones, or the one file of a library.
pub(super) struct Unit<'a> {
    /// What they make up now.
    pub vocabulary: &'a Vocabulary,
    pub files: Vec<&'a TagFile>,
}

impl Workspace {
    /// The game, and each library whose file is one of the project's. A library's file is compiled without the others,
    /// so it needs redirects and histories of its own.
    pub(super) fn units(&self) -> impl Iterator<Item = Unit<'_>> {
        let libraries = self.search().libraries.iter().filter_map(|library| {
            Some(Unit { vocabulary: &library.vocabulary, files: vec![self.file(&library.path).ok()?] })
        });
        let files = self.files().iter().filter(|file| file.registered).collect();
        std::iter::once(Unit { vocabulary: self.vocabulary(), files }).chain(libraries)
    }

    /// The units that have a tag.
    pub(super) fn units_with<'a>(&'a self, tag: &str) -> Vec<Unit<'a>> {
        self.units().filter(|unit| unit.vocabulary.find(tag).is_some()).collect()
    }

    /// The file of a unit for new facts about a tag, which may be given by an old name.
    pub(super) fn home_in<'a>(&'a self, unit: &Unit<'a>, name: &str) -> Result<&'a str, Error> {
        match unit.files[..] {
            [only] => Ok(only.path()),
            _ => self.home_of(self.tags().resolve(name).map_or(name, |tag| tag.name)),
        }
    }

    /// Refuses while it is unclear what old saves load as, since a new entry would be based on that.
    pub(super) fn check_saves_are_clear(&self) -> Result<(), Error> {
        let mut errors = self.tags().errors.clone();
        errors.retain(|error| matches!(error.kind, Kind::Redirect | Kind::History));
        if errors.is_empty() {
            return Ok(());
        }
        Err(Error::new(ErrorKind::Broken, "a redirect or a history has an error", "repair it first").with(errors))
    }

    /// A warning at each use for which `question` gives a message and a help.
    pub(super) fn to_review(&self, question: impl Fn(&Use) -> Option<(String, String)>) -> Vec<Diagnostic> {
        let warnings = self.uses_for(|_| true).filter_map(|(path, found)| {
            let (message, help) = question(found)?;
            let warning = Diagnostic::warning(Kind::Meaning, message).help(help);
            Some((path, warning.at_span(found.span.clone()).about(&found.name)))
        });
        self.with_places(warnings.collect())
    }
}

/// Refuses an entry that drops the saved values of `tag`, unless that is `allowed`.
pub(super) fn check_drop(tag: &str, entry: &Earlier, to: ValueType, allowed: bool) -> Result<(), Error> {
    let Some(from) = entry.value_type.filter(|_| entry.drops && !allowed) else { return Ok(()) };
    let message = format!("the saved values of `{tag}` mean nothing after a change from {from} to {to}");
    Err(Error::new(ErrorKind::DropsValues, message, "drop them with --drop, or add another tag instead"))
}

fn has_history(file: &TagFile, name: &str) -> bool {
    file.history.iter().any(|(key, _)| key.value == name)
}

impl Edit<'_> {
    /// Appends entries to the histories of a unit: in each file that has the name's history, or else with its tag.
    pub(super) fn extend_histories(&mut self, unit: &Unit<'_>, entries: Appended) -> Result<(), Error> {
        let (workspace, mut histories) = (self.workspace, Histories::new());
        for (name, entry) in entries {
            let known = || unit.vocabulary.history.get(&name).cloned().unwrap_or_default();
            histories.entry(name.clone()).or_insert_with(known).push(entry);
        }
        for (name, entries) in &histories {
            // A history that cannot be read may have more entries than the new one would follow.
            workspace.broken_files_naming(name).try_for_each(check_valid)?;
            let mut paths = Vec::from_iter(unit.files.iter().filter(|it| has_history(it, name)).map(|it| it.path()));
            if paths.is_empty() {
                paths.push(workspace.home_in(unit, name)?);
            }
            for path in paths {
                self.check_history_is_read(path, name)?;
                let entry = history_entry(name, entries);
                self.file(path)?.edit(HISTORY, |list| list.merge([entry], |old, new| join(HISTORY, old, new, None)));
            }
        }
        Ok(())
    }

    /// Refuses if a file has something under a name in `history` that the build ignores.
    fn check_history_is_read(&self, path: &str, name: &str) -> Result<(), Error> {
        let file = self.workspace.file(path)?;
        let written = super::OpenFile::open(&file.text).edit(HISTORY, |list| list.take(|key| key == name));
        let is_empty = |value: &str| value.split_whitespace().collect::<String>() == "[]";
        if has_history(file, name) || written.iter().all(|entry| is_empty(&entry.value)) {
            return Ok(());
        }
        let message = format!("in {path}, the history of `{name}` cannot be read, and would be lost");
        Err(Error::new(ErrorKind::Broken, message, "repair it first").with(file.diagnostics.clone()))
    }

    /// Marks each earlier meaning that led to a removed tag. Its entry must stay, since it numbers those after it.
    pub(super) fn retire_meanings(&mut self) -> Result<(), Error> {
        let before = self.workspace.vocabulary();
        if before.history.is_empty() {
            return Ok(());
        }
        let files = self.files_now();
        let ((after, _), loader) = (merge::project(files.iter().map(|file| &**file), None), Loader::new(before));
        let redirects = Redirects::new(after.redirects.clone());
        let mut resolver = Resolver::new(&after.history, &redirects);
        let mut ends_at_no_tag = |meaning: &Meaning| {
            resolver.load(meaning, |_| ValueType::U64).is_ok_and(|outcome| after.find(&outcome.tag).is_none())
        };
        let mut changed = Histories::new();
        for (meaning, entry) in after.earlier_meanings() {
            let tag = loader.load(&meaning).map(|destination| before.name(destination.tag));
            let Some(gone) = tag.filter(|tag| after.find(tag).is_none()) else { continue };
            let name = &meaning.name;
            let entries = changed.entry(name.clone()).or_insert_with(|| after.history[name].clone());
            // It keeps its successor, which also says what its family is, unless that went with the removed tag's history.
            let next = entry.became.clone().unwrap_or_else(|| Meaning::new(name, meaning.number + 1));
            let successor = [next.clone(), after.current(&next.name)].into_iter().find(&mut ends_at_no_tag);
            entries[meaning.number] = Earlier::retired(successor.unwrap_or_else(|| after.current(gone)));
            self.note(name, format!("saves that hold `{meaning}` loaded as `{gone}`, and will lose it"), "");
        }
        for (name, entries) in &changed {
            for file in files.iter().filter(|file| file.registered && has_history(file, name)) {
                self.file(file.path())?.edit(HISTORY, |list| list.replace([history_entry(name, entries)]));
            }
        }
        Ok(())
    }
}
