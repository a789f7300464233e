//! A change to some files, worked out but not yet written.

use crate::validate::Effect;
use crate::workspace::is_skipped;
use crate::{Change, Error, ErrorKind, Root, Workspace};
use gptags_build::find;
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::lock::FILE_NAME as LOCK;
use std::path::{Path, PathBuf};

/// An edit, as a [`Change`] for each file. See [`apply`](Self::apply).
#[derive(Clone, Debug, Default)]
#[must_use = "a plan changes nothing until it is applied"]
pub struct Plan {
    pub(crate) root: PathBuf,
    pub(crate) changes: Vec<Change>,
    pub(crate) notes: Vec<Diagnostic>,
    /// The build's errors before this plan. An undo may bring them back.
    pub(crate) errors_before: Vec<Diagnostic>,
    /// The user has agreed that shipped tags go.
    pub(crate) may_remove: bool,
    /// Where the journal goes, for a file that belongs to no project. Otherwise it is in the root.
    pub(crate) journal_folder: Option<PathBuf>,
}

impl Plan {
    pub(crate) fn new(root: &Path, mut changes: Vec<Change>, notes: Vec<Diagnostic>) -> Self {
        changes.retain(|change| change.before != change.after);
        Self { root: root.to_owned(), changes, notes, ..Self::default() }
    }

    /// Writes one file that the user named, wherever that is. Unless `overwrite` is set, it must not exist yet.
    ///
    /// If it is a tag file or the lock of a project, this is an edit of that project, and is checked like any other. The
    /// project is the one at `root`, or else the one that a build in the file's folder would use. For `is_unshipped`, see
    /// [`Workspace::assume_unshipped`].
    pub fn write(
        path: &Path,
        bytes: Vec<u8>,
        overwrite: bool,
        root: Option<&Path>,
        is_unshipped: bool,
    ) -> Result<Self, Error> {
        let failed = |cause| Error::io("write", path.display(), &cause);
        let real = crate::apply::resolve(&std::path::absolute(path).map_err(failed)?).map_err(failed)?;
        if real.exists() && !real.is_file() {
            return Err(Error::new(ErrorKind::Invalid, format!("{} is not a file", path.display()), "name a file"));
        }
        let before = real.exists().then(|| std::fs::read(&real)).transpose().map_err(failed)?;
        if !overwrite && before.is_some() {
            let message = format!("{} exists already", path.display());
            return Err(Error::new(ErrorKind::Exists, message, "name another file, or replace it with --force"));
        }
        let folder = real.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(&real);
        let around = |root: &Path| dunce::canonicalize(root).ok().filter(|root| real.starts_with(root));
        let is_tag_file = find::is_tag_file(&real);
        let project_root = (is_tag_file || real.ends_with(LOCK))
            .then(|| root.and_then(around).or_else(|| around(&Root::locate(folder).ok()?.path)))
            .flatten();
        let root = project_root.clone().or_else(|| around(Path::new("."))).unwrap_or_else(|| folder.to_owned());
        let name = find::relative(&root, &real);
        let mut plan = Self::new(&root, vec![Change::new(&name, before, Some(bytes))], Vec::new());
        if project_root.is_none() || !(is_tag_file || name == LOCK) {
            plan.journal_folder = Some(folder.to_owned());
            return Ok(plan);
        }
        if !is_skipped(&root, &name) {
            let mut workspace = Workspace::open(&root)?;
            workspace.baseline.is_waived = is_unshipped;
            return workspace.complete(plan, Effect::KeepsTags);
        }
        let message = format!("the build will not read {name}: it is hidden or in a folder that is skipped");
        plan.notes.push(Diagnostic::note(Kind::SideEffect, message));
        Ok(plan)
    }

    /// The folder that the paths start from.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The files that change, tag files first. Empty if all is as wanted already.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// What the user should hear: uses that remain, text that was not rewritten, side effects. Their places are in the
    /// files as they are before the change.
    pub fn notes(&self) -> &[Diagnostic] {
        &self.notes
    }

    /// The [`notes`](Self::notes) on what works now and will not afterwards, in source and data files. A tool should show
    /// these before it applies the plan.
    pub fn breaks(&self) -> impl Iterator<Item = &Diagnostic> {
        self.notes.iter().filter(|note| note.kind == Kind::StillUsed)
    }

    /// The [`notes`](Self::notes) on uses that still work but may mean something else, after a tag is retyped or split
    /// or a name is reused. A person must look at each.
    pub fn to_review(&self) -> impl Iterator<Item = &Diagnostic> {
        self.notes.iter().filter(|note| note.kind == Kind::Meaning)
    }

    /// A unified diff of all files.
    pub fn diff(&self) -> String {
        self.changes.iter().map(Change::diff).collect()
    }
}
