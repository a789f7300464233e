//! Edits. Each is a method of [`Project`] that fills in an [`Edit`], which checks the outcome and makes the plan.

mod add;
mod describe;
mod duplicate;
pub(crate) mod file;
mod files;
pub(crate) mod list;
mod lock;
mod remove;
mod rename;
mod rewire;

pub(crate) use add::FIRST_FILE;
pub use add::NewTag;
pub use remove::RemoveOptions;
pub use rename::RenameOptions;

use crate::error::{Error, ErrorKind};
use crate::plan::{Change, Plan};
use crate::problem::{Problem, ProblemKind, Severity};
use crate::project::{Project, faults_in};
use crate::rewrite::Rewrite;
use crate::scan::Usages;
use file::{TAGS, TagFile};
use gptags_build::idents::Idents;
use gptags_build::load::Loaded;
use gptags_format::document::Document;
use gptags_format::fault::Fault;
use gptags_format::lock::{FILE_NAME as LOCK, Lock};
use gptags_format::name;
use list::Entry;
use std::collections::{BTreeMap, HashSet};

/// The changes of one edit, while they are gathered.
struct Edit<'a> {
    project: &'a Project,
    /// `None` deletes the file.
    files: BTreeMap<String, Option<TagFile>>,
    lock: Option<Vec<u8>>,
    notes: Vec<Problem>,
}

impl<'a> Edit<'a> {
    fn new(project: &'a Project) -> Self {
        Self { project, files: BTreeMap::new(), lock: None, notes: Vec::new() }
    }

    /// A file to change; refused if it has a fault.
    fn file(&mut self, path: &str) -> Result<&mut TagFile, Error> {
        if let Ok(document) = self.project.file(path) {
            self.project.whole(document)?;
        }
        let slot = self.files.entry(path.to_owned()).or_default();
        match slot {
            Some(file) => Ok(file),
            None => Ok(slot.insert(TagFile::open(&self.project.file(path)?.text))),
        }
    }

    /// A file to change, which is created if there is none.
    fn file_or_new(&mut self, path: &str) -> Result<&mut TagFile, Error> {
        if !self.files.contains_key(path) && self.project.file(path).is_err() {
            self.project.vacant(path)?;
            self.files.insert(path.to_owned(), Some(TagFile::new(true)));
        }
        self.file(path)
    }

    fn note(&mut self, tag: &str, message: String, help: &str) {
        self.notes.push(Problem::new(Severity::Note, ProblemKind::SideEffect, message, help).about(tag));
    }

    /// Lists a parent that would vanish with its last child, though something still holds on to it.
    fn keep_parent(&mut self, parent: &str, path: &str, reason: &str) -> Result<(), Error> {
        self.file(path)?.edit(TAGS, |tags| tags.insert([Entry::item(parent)]));
        self.note(parent, format!("`{parent}` loses its last child, and stays listed in {path} because {reason}"), "");
        Ok(())
    }

    fn plan(self) -> Plan {
        let project = self.project;
        let tag_files = self.files.into_iter().map(|(path, file)| (path, file.map(|file| file.bytes())));
        let changes = (tag_files.chain(self.lock.map(|bytes| (LOCK.to_owned(), Some(bytes)))))
            .map(|(path, after)| Change { before: project.bytes(&path).map(<[u8]>::to_vec), path, after });
        Plan::new(project.root(), changes.collect(), self.notes)
    }

    /// As [`finish`](Self::finish), with the changes that source and data files need.
    fn finish_with(self, usages: &Usages, renaming: Option<(&str, &str)>) -> Result<Plan, Error> {
        let (project, mut plan) = (self.project, self.plan());
        let after = project.outcome(&plan)?;
        Rewrite::extend(&mut plan, project, usages, &after.merged.vocabulary, renaming);
        Ok(plan)
    }

    /// The plan of an edit that takes no tag away.
    fn finish(self) -> Result<Plan, Error> {
        self.project.admit(self.plan())
    }
}

impl Project {
    /// The project after a plan for its tag files and lock; refused if the build would find a new fault.
    fn outcome(&self, plan: &Plan) -> Result<Loaded, Error> {
        let changed = |path: &str| plan.changes.iter().find(|change| change.path == path);
        let kept = self.files().iter().filter(|file| changed(file.path()).is_none()).cloned();
        let written = plan.changes.iter().filter(|change| change.path != LOCK);
        let written = written.filter_map(|change| Some(Document::parse(&change.path, change.after.as_ref()?)));
        let lock = changed(LOCK).and_then(|change| change.after.as_deref()).map(Lock::parse);
        let after = Loaded::new(kept.chain(written).collect(), lock.or_else(|| self.lock().cloned()));

        // An old fault's message can change with a name or a line in it, so faults are counted by kind.
        let (old, new) = (&self.merged().faults, &after.merged.faults);
        let count = |faults: &[Fault], kind| faults.iter().filter(|fault| fault.kind == kind).count();
        let mut kinds: Vec<_> = new.iter().map(|fault| fault.kind).collect();
        kinds.sort_unstable_by_key(|&kind| kind as u8);
        kinds.dedup();
        kinds.retain(|&kind| count(new, kind) > count(old, kind));
        if kinds.is_empty() {
            return Ok(after);
        }
        let known: HashSet<&str> = old.iter().map(|fault| fault.message.as_str()).collect();
        let fresh = new.iter().filter(|fault| kinds.contains(&fault.kind) && !known.contains(fault.message.as_str()));
        let problems = faults_in(&after, fresh);
        let why = problems.first().map_or(String::new(), |first| format!(": {}", first.message));
        Err(Error::new(ErrorKind::WouldBreak, format!("the edit would break the build{why}"), "").with(problems))
    }

    /// Checks a plan for the tag files and the lock. Source is read only if a constant changes its name.
    pub(crate) fn admit(&self, mut plan: Plan) -> Result<Plan, Error> {
        let after = self.outcome(&plan)?;
        let (before, after) = (&self.merged().vocabulary, &after.merged.vocabulary);
        if before.tags != after.tags {
            let (old, new) = (Idents::new(before), Idents::new(after));
            let differs =
                |index| after.find(before.name(index)).is_some_and(|now| new.constant(now) != old.constant(index));
            if (0..before.tags.len()).any(differs) {
                Rewrite::extend(&mut plan, self, &self.usages(), after, None);
            }
        }
        Ok(plan)
    }

    /// Refuses a file that has a fault.
    fn whole(&self, file: &Document) -> Result<(), Error> {
        if file.faults.is_empty() {
            return Ok(());
        }
        let message = format!("{} has a fault, so it is left untouched", file.path());
        Err(Error::new(ErrorKind::Broken, message, "repair it first").with(self.faults(&file.faults)))
    }

    /// The files that have anything to say of a family. A broken one is judged by its text.
    fn files_naming(&self, family: &str) -> impl Iterator<Item = &Document> {
        let forms = [format!("\"{family}\""), format!("\"{family}.")];
        self.files().iter().filter(move |file| {
            let keys = file.tags.iter().chain(file.comments.iter().map(|(tag, _)| tag));
            let keys =
                keys.chain(file.types.iter().map(|(tag, _)| tag)).chain(file.redirects.iter().map(|(_, new)| new));
            keys.into_iter().any(|tag| name::is_within(&tag.value, family))
                || (!file.faults.is_empty() && forms.iter().any(|form| file.text.as_str().contains(form)))
        })
    }

    /// The file where more about a tag belongs: a sound one before a broken one, a registered one before a draft, and
    /// one that lists it before one that implies it.
    fn home(&self, tag: &str) -> Option<&Document> {
        let node = self.hierarchy().get(tag)?;
        let files = node.listings.iter().map(|listing| listing.file).chain(node.files.iter().copied());
        files.map(|index| &self.files()[index]).min_by_key(|file| (!file.registered, !file.faults.is_empty()))
    }

    /// Why a tag must not vanish as a side effect, if there is a reason.
    fn anchor(&self, tag: &str, usages: &Usages) -> Option<&'static str> {
        let node = self.hierarchy().get(tag)?;
        let comments = self.files().iter().flat_map(|file| &file.comments);
        let reasons = [
            (node.shipped, "it has shipped"),
            (comments.into_iter().any(|(key, _)| key.value == tag), "it has a comment"),
            (node.value_type.is_some(), "it has a type"),
            (usages.is_used(tag), "source or data uses it"),
            (
                self.merged().vocabulary.redirects.keys().any(|old| node.old_names.contains(old)),
                "a redirect leads to it",
            ),
        ];
        reasons.into_iter().find(|(holds, _)| *holds).map(|(_, reason)| reason)
    }

    /// The error for a name that a redirect keeps for another tag.
    fn old_name(&self, old: &str) -> Error {
        let merged = self.merged();
        let now = merged
            .resolve(old)
            .map_or("another tag".to_owned(), |index| format!("`{}`", merged.vocabulary.name(index)));
        let places = self.files().iter().filter(|file| file.registered).flat_map(|file| {
            file.redirects.iter().filter(|(key, _)| key.value == old).map(|(key, _)| {
                let note =
                    Problem::new(Severity::Note, ProblemKind::OldName, format!("`{old}` is redirected here"), "");
                note.at(&file.text, key.span.clone()).about(old)
            })
        });
        let message = format!("`{old}` is an old name of {now}, so an old save that holds it would change its meaning");
        Error::new(ErrorKind::OldName, message, "choose another name, or delete the redirect if no save needs it")
            .with(places)
    }
}
