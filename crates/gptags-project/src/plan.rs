//! A change to some files, worked out but not yet written.

use crate::error::{Error, ErrorKind};
use crate::problem::{Problem, ProblemKind, Severity};
use crate::project::{Project, is_passed_over};
use crate::root::Root;
use gptags_build::find;
use gptags_format::lock::FILE_NAME as LOCK;
use gptags_format::text::Text;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// What happens to one file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// Its path from the root.
    pub path: String,
    /// What it held when it was read; `None` if it is created.
    pub before: Option<Vec<u8>>,
    /// What it will hold; `None` if it is deleted.
    pub after: Option<Vec<u8>>,
}

/// An edit, as the bytes of each file before and after. See [`apply`](Self::apply).
#[derive(Clone, Debug)]
#[must_use = "a plan changes nothing until it is applied"]
pub struct Plan {
    pub(crate) root: PathBuf,
    pub(crate) changes: Vec<Change>,
    pub(crate) notes: Vec<Problem>,
}

impl Plan {
    pub(crate) fn new(root: &Path, mut changes: Vec<Change>, notes: Vec<Problem>) -> Self {
        changes.retain(|change| change.before != change.after);
        Self { root: root.to_owned(), changes, notes }
    }

    /// Writes one file that the user named, wherever that is. Unless `overwrite` is set, it must not exist yet.
    ///
    /// If it is a tag file or the lock of a project, this is an edit of that project, and is checked like any other. The
    /// project is the one at `root`, or else the one that a build in the file's folder would use.
    pub fn write(path: &Path, bytes: Vec<u8>, overwrite: bool, root: Option<&Path>) -> Result<Self, Error> {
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
        let around = |root: &Path| root.canonicalize().ok().filter(|root| real.starts_with(root));
        let is_tag_file = find::is_tag_file(&real);
        let project = (is_tag_file || real.ends_with(LOCK))
            .then(|| root.and_then(around).or_else(|| around(&Root::locate(folder).ok()?.path)))
            .flatten();
        let root = project.clone().or_else(|| around(Path::new("."))).unwrap_or_else(|| folder.to_owned());
        let name = find::relative(&root, &real);
        let mut plan = Self::new(&root, vec![Change { path: name.clone(), before, after: Some(bytes) }], Vec::new());
        if project.is_none() || !(is_tag_file || name == LOCK) {
            return Ok(plan);
        }
        if !is_passed_over(&root, &name) {
            return Project::open(&root)?.admit(plan);
        }
        let message = format!("the build will not read {name}: it is hidden or in a folder that is skipped");
        plan.notes.push(Problem::new(Severity::Note, ProblemKind::SideEffect, message, ""));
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
    pub fn notes(&self) -> &[Problem] {
        &self.notes
    }

    /// The plan that undoes this one. Like any plan, it is refused if one of its files has changed since.
    pub fn inverse(&self) -> Self {
        let swap = |change: &Change| Change {
            path: change.path.clone(),
            before: change.after.clone(),
            after: change.before.clone(),
        };
        Self::new(&self.root, self.changes.iter().rev().map(swap).collect(), Vec::new())
    }

    /// A unified diff of all files.
    pub fn diff(&self) -> String {
        self.changes.iter().map(Change::diff).collect()
    }
}

impl Change {
    /// A unified diff of the decoded text.
    pub fn diff(&self) -> String {
        let label =
            |bytes: &Option<_>, side| bytes.as_ref().map_or("/dev/null".into(), |_| format!("{side}/{}", self.path));
        let mut out = format!("--- {}\n+++ {}\n", label(&self.before, "a"), label(&self.after, "b"));
        let bytes = [&self.before, &self.after].map(|bytes| bytes.as_deref().unwrap_or_default());
        match bytes.map(|bytes| Text::decode("", bytes).ok().filter(|text| !text.as_str().contains('\0'))) {
            [Some(before), Some(after)] => {
                // Past the time, the diff is still right, only longer than it need be.
                let diff = similar::TextDiff::configure()
                    .timeout(Duration::from_millis(300))
                    .diff_lines(before.as_str(), after.as_str());
                let _ = write!(out, "{}", diff.unified_diff());
            }
            _ => {
                let _ = writeln!(out, "Binary file: {} bytes before, {} after", bytes[0].len(), bytes[1].len());
            }
        }
        out
    }
}
