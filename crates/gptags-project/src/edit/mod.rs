//! Edits. Each is a method of [`Workspace`] that fills in an [`Edit`], which then becomes a [`Plan`].

mod add;
mod copy;
pub(crate) mod describe;
mod duplicate;
pub(crate) mod facts;
mod files;
mod history;
mod join;
pub(crate) mod list;
pub(crate) mod lock;
mod meanings;
mod moves;
mod new_path;
pub(crate) mod open_file;
mod redirects;
mod remove;
mod remove_redirect;
mod removed;
mod rename;
mod retype;
mod reuse;
mod split;

pub(crate) use add::FIRST_FILE;
pub use add::NewTag;
pub use files::formatted;
pub use join::join;
pub use moves::CommentChoice;
pub use new_path::{plain_path, spelled_as_on_disk};
pub use remove::RemoveOptions;
pub use rename::RenameOptions;

use crate::validate::Effect;
use crate::{Change, Error, ErrorKind, Plan, Tags, Workspace, has_errors};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::file::TagFile;
use gptags_format::lock::FILE_NAME as LOCK;
use gptags_format::name;
use gptags_format::text::Text;
use list::Entry;
use open_file::{OpenFile, TAGS};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, btree_map};
use std::path::Path;

/// The changes of one edit, while they are gathered.
struct Edit<'a> {
    workspace: &'a Workspace,
    files: BTreeMap<String, OpenFile>,
    deleted: BTreeSet<String>,
    /// The registered tags that a draft's tag is merged into, whose facts in drafts therefore count.
    joined: BTreeSet<String>,
    lock: Option<Vec<u8>>,
    /// The user has agreed that shipped tags go.
    may_remove: bool,
    notes: Vec<Diagnostic>,
}

impl<'a> Edit<'a> {
    fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            files: BTreeMap::new(),
            deleted: BTreeSet::new(),
            joined: BTreeSet::new(),
            lock: None,
            may_remove: false,
            notes: Vec::new(),
        }
    }

    /// A file to change; refused if it has an error.
    fn file(&mut self, path: &str) -> Result<&mut OpenFile, Error> {
        self.workspace.file(path).map_or(Ok(()), check_valid)?;
        match self.files.entry(path.to_owned()) {
            btree_map::Entry::Occupied(open) => Ok(open.into_mut()),
            btree_map::Entry::Vacant(slot) => Ok(slot.insert(OpenFile::open(&self.workspace.file(path)?.text))),
        }
    }

    /// A file to change, which is created if there is none.
    fn file_or_new(&mut self, path: &str) -> Result<&mut OpenFile, Error> {
        if !self.files.contains_key(path) && self.workspace.file(path).is_err() {
            self.workspace.check_new_path(path)?;
            self.files.insert(path.to_owned(), OpenFile::new(true));
        }
        self.file(path)
    }

    fn is_deleted(&self, path: &str) -> bool {
        self.deleted.contains(path)
    }

    /// All tag files, with the changes so far.
    fn files_now(&self) -> Vec<Cow<'a, TagFile>> {
        let kept = self.workspace.files().iter().filter(|file| !self.files.contains_key(file.path()));
        let changed = self.files.iter().map(|(path, file)| TagFile::from_text(Text::new(path, file.text())));
        let mut files: Vec<_> = kept.map(Cow::Borrowed).chain(changed.map(Cow::Owned)).collect();
        files.retain(|file| !self.is_deleted(file.path()));
        files.sort_by(|a, b| Path::new(a.path()).cmp(Path::new(b.path())));
        files
    }

    /// The tags of those files.
    fn tags_now(&self) -> Tags {
        Tags::new(self.files_now().iter().map(|file| &**file), None)
    }

    fn note(&mut self, tag: &str, message: String, help: &str) {
        self.notes.push(Diagnostic::note(Kind::SideEffect, message).help(help).about(tag));
    }

    /// Lists a parent that would vanish with its last child, but is still needed.
    fn keep_parent(&mut self, parent: &str, path: &str, reason: &str) -> Result<(), Error> {
        self.file(path)?.edit(TAGS, |tags| tags.insert([Entry::item(parent)]));
        self.note(parent, format!("`{parent}` loses its last child, and stays listed in {path} because {reason}"), "");
        Ok(())
    }

    /// Turns the gathered changes into a checked plan.
    fn finish(self, effect: Effect<'_>) -> Result<Plan, Error> {
        let workspace = self.workspace;
        self.files.iter().try_for_each(|(path, file)| file.check_own_fields(path))?;
        let tag_files = self.files.into_iter().map(|(path, file)| {
            let bytes = (!self.deleted.contains(&path)).then(|| file.bytes());
            (path, bytes)
        });
        let changes = (tag_files.chain(self.lock.map(|bytes| (LOCK.to_owned(), Some(bytes)))))
            .map(|(path, after)| Change::new(&path, workspace.bytes(&path).map(<[u8]>::to_vec), after));
        let plan = Plan::new(workspace.root(), changes.collect(), self.notes);
        workspace.complete(Plan { may_remove: self.may_remove, ..plan }, effect)
    }
}

impl Workspace {
    /// The files that name any tag of a family, or may.
    fn files_naming(&self, family: &str) -> impl Iterator<Item = &TagFile> {
        self.files().iter().filter(move |file| {
            let listed = file.tags.iter().chain(file.families.iter().map(|(_, family)| family));
            let mut names = listed.map(|tag| tag.value.as_str()).chain(facts::facts(file).map(|fact| fact.tag));
            names.any(|tag| name::is_within(tag, family)) || is_broken_and_names(file, family)
        })
    }

    /// The files with an error whose text names any tag of a family.
    fn broken_files_naming(&self, family: &str) -> impl Iterator<Item = &TagFile> {
        self.files().iter().filter(move |file| is_broken_and_names(file, family))
    }

    /// The file for a tag's comment, type or redirect. It prefers a registered file to a draft, then a valid one to a
    /// broken one, then one that lists the tag to one that implies it.
    fn home_file(&self, tag: &str) -> Option<&TagFile> {
        let found = self.tags().get(tag)?;
        let files = found.facts.listings.iter().map(|listing| listing.file).chain(found.facts.files.iter().copied());
        files.map(|index| &self.files()[index]).min_by_key(|file| (!file.registered, has_errors(&file.diagnostics)))
    }

    /// Why a tag must not vanish as a side effect, if there is a reason.
    fn reason_to_keep(&self, tag: &str) -> Option<&'static str> {
        // After a merge, a name may be both a parent and redirected. Saves then follow the redirect.
        let is_redirected = self.files().iter().flat_map(|file| &file.redirects).any(|(old, _)| old.value == tag);
        let found = self.tags().get(tag).filter(|_| !is_redirected)?;
        let comments = self.files().iter().flat_map(|file| &file.comments);
        let mut families = self.files().iter().flat_map(|file| &file.families);
        let reasons = [
            (self.is_shipped(found), "it has shipped"),
            (comments.into_iter().any(|(key, _)| key.value == tag), "it has a comment"),
            (found.value_type().is_some(), "it has a type"),
            (found.meta().next().is_some(), "it has metadata"),
            (families.any(|(_, family)| family.value == tag), "a type names it"),
            (self.is_used(found), "source or data uses it"),
            (
                self.vocabulary().redirects.keys().any(|old| found.facts.old_names.contains(old)),
                "a redirect leads to it",
            ),
            (self.vocabulary().saved_meanings().iter().any(|(_, to)| to.tag == tag), "a history leads to it"),
        ];
        reasons.into_iter().find(|(holds, _)| *holds).map(|(_, reason)| reason)
    }

    /// The error for a name that a redirect keeps for another tag.
    fn old_name_error(&self, old: &str) -> Error {
        let built = self.vocabulary();
        let now = built.resolve(old).map_or("another tag".to_owned(), |index| format!("`{}`", built.name(index)));
        let places = self.files().iter().filter(|file| file.registered).flat_map(|file| {
            file.redirects.iter().filter(|(key, _)| key.value == old).map(|(key, _)| {
                let note = Diagnostic::note(Kind::OldName, format!("`{old}` is redirected here"));
                note.at(&file.text, key.span.clone()).about(old)
            })
        });
        let message = format!("`{old}` is an old name of {now}, so an old save that holds it would change its meaning");
        let help = format!("choose another name, or give this one a new meaning with `cargo gptags add {old} --reuse`");
        Error::new(ErrorKind::OldName, message, help).with(places)
    }
}

/// Refuses a file that has an error.
fn check_valid(file: &TagFile) -> Result<(), Error> {
    if !has_errors(&file.diagnostics) {
        return Ok(());
    }
    let message = format!("{} has an error, so it is left untouched", file.path());
    Err(Error::new(ErrorKind::Broken, message, "repair it first").with(file.diagnostics.clone()))
}

fn is_broken_and_names(file: &TagFile, family: &str) -> bool {
    has_errors(&file.diagnostics)
        && ['"', '.'].iter().any(|end| file.text.as_str().contains(&format!("\"{family}{end}")))
}
