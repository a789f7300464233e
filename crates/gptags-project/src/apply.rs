//! The one place that writes files: a plan is written whole or not at all.

use crate::workspace::holds_tags;
use crate::{Change, Error, ErrorKind, Plan, Workspace, has_errors};
use gptags_format::file::TagFile;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use tempfile::TempPath;

impl Workspace {
    /// Writes a plan, as [`Plan::apply`] does, and takes in the files that it changed.
    pub fn apply(&mut self, plan: &Plan) -> Result<(), Error> {
        plan.apply()?;
        self.files_changed(&plan.changes.iter().map(|change| plan.root.join(&change.path)).collect::<Vec<_>>())
    }

    /// Why no edit can change this file, if there is a reason. It lets a tool say so before an edit is tried.
    pub fn why_not_editable(&self, file: &TagFile) -> Option<&'static str> {
        let path = self.root().join(file.path());
        if has_errors(&file.diagnostics) {
            Some("This file has an error, so the editor leaves it untouched. Repair it in a text editor.")
        } else if self.leads_outside(file.path()) {
            Some("A link leads to this file, which lies outside the project. Edit it in its own project.")
        } else {
            is_read_only(&path).then_some("This file is read-only. Check it out, or make it writable.")
        }
    }

    /// Whether a link on this path leads out of the project.
    pub(crate) fn leads_outside(&self, path: &str) -> bool {
        dunce::canonicalize(self.root()).is_ok_and(|root| inside(&root, path).is_err())
    }
}

fn is_read_only(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.permissions().readonly())
}

impl Plan {
    /// Writes every file or none.
    ///
    /// It is refused if a file is no longer as it was read ([`ErrorKind::Conflict`]), is read-only, or lies outside the
    /// root once links are followed ([`ErrorKind::Outside`]). All new contents are on the disk before the first file is
    /// replaced, each by a rename; if one of those fails, the earlier ones are put back.
    pub fn apply(&self) -> Result<(), Error> {
        // Two tools must not both pass the checks before either writes. Not every system can lock a folder.
        let _lock = File::open(&self.root).and_then(|root| root.lock().map(|()| root));
        let targets = self.targets()?;
        let mut folders = Vec::new();
        let written = (targets.iter().map(|(change, path)| Staged::new(change, path, &mut folders)))
            .collect::<Result<Vec<_>, _>>()
            .and_then(|files| sync(&files).and_then(|()| commit(files)));
        if written.is_err() {
            for folder in folders.iter().rev() {
                let _ = fs::remove_dir(folder);
            }
        } else if self.changes.iter().any(|change| change.before.is_none() && holds_tags(&change.path)) {
            // The build cannot be watching a new file yet. This fails for a mod's folder of tags, which has no build.
            let _ = gptags_build::watch::touch_manifest(&self.root);
        }
        written
    }

    /// Makes the checks of [`apply`](Self::apply) and writes nothing.
    pub fn check_writable(&self) -> Result<(), Error> {
        self.targets().map(drop)
    }

    /// Each change with the real path of its file.
    fn targets(&self) -> Result<Vec<(&Change, PathBuf)>, Error> {
        let root = dunce::canonicalize(&self.root).map_err(|cause| Error::io("open", self.root.display(), &cause))?;
        let mut targets: Vec<(&Change, PathBuf)> = Vec::new();
        for change in &self.changes {
            let name = &change.path;
            let path = inside(&root, name)?;
            let now = match fs::read(&path) {
                Ok(bytes) => Some(bytes),
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
                Err(cause) => return Err(Error::io("read", name, &cause)),
            };
            if now != change.before {
                let what = match (&change.before, now) {
                    (None, _) => "was created",
                    (_, None) => "was deleted",
                    _ => "has changed",
                };
                return Err(Error::conflict(name, what));
            }
            if is_read_only(&path) {
                let message = format!("{name} is read-only, so nothing was written");
                return Err(Error::new(ErrorKind::Io, message, "check it out, or make it writable"));
            }
            match targets.iter().find(|(_, other)| *other == path) {
                None => targets.push((change, path)),
                Some((same, _)) if same.after == change.after => {}
                Some((same, _)) => {
                    let message = format!("{name} and {} are one file, through a link", same.path);
                    return Err(Error::new(
                        ErrorKind::Invalid,
                        message,
                        "remove the link; the build reads the file twice",
                    ));
                }
            }
        }
        Ok(targets)
    }
}

/// The real path of `name`, if that is under the real path `root`.
pub(crate) fn inside(root: &Path, name: &str) -> Result<PathBuf, Error> {
    let plain = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    let path = resolve(&root.join(name)).map_err(|cause| Error::io("write", name, &cause))?;
    if plain && path.starts_with(root) {
        return Ok(path);
    }
    let message = format!("{name} leads out of the project, to {}, so nothing was written", path.display());
    Err(Error::new(ErrorKind::Outside, message, "edit it in the project that it belongs to"))
}

/// An absolute path with its links followed. Its last parts need not exist, but a dangling link is an error.
pub(crate) fn resolve(path: &Path) -> io::Result<PathBuf> {
    match (dunce::canonicalize(path), path.parent().zip(path.file_name())) {
        (Err(cause), Some((parent, name))) if cause.kind() == io::ErrorKind::NotFound && !path.is_symlink() => {
            Ok(resolve(parent)?.join(name))
        }
        (resolved, _) => resolved,
    }
}

/// A file's new and old contents, in hidden files beside it. Putting the old back then needs no room on the disk.
struct Staged<'a> {
    name: &'a str,
    path: &'a Path,
    new: Option<TempPath>,
    old: Option<TempPath>,
}

impl<'a> Staged<'a> {
    fn new(change: &'a Change, path: &'a Path, created: &mut Vec<PathBuf>) -> Result<Self, Error> {
        let mut stage = || {
            let folder = path.parent().unwrap_or(path);
            let missing: Vec<&Path> = folder.ancestors().take_while(|folder| !folder.exists()).collect();
            for folder in missing.into_iter().rev() {
                fs::create_dir(folder)?;
                created.push(folder.to_owned());
            }
            let copy =
                |bytes: &Option<Vec<u8>>| bytes.as_ref().map(|bytes| write_beside(path, folder, bytes)).transpose();
            // Not every file system has hard links.
            let link = |_| hidden().make_in(folder, |link| fs::hard_link(path, link)).ok();
            let linked = change.before.as_ref().and_then(link).map(|link| Some(link.into_temp_path()));
            let old = linked.map_or_else(|| copy(&change.before), Ok)?;
            Ok(Self { name: &change.path, path, new: copy(&change.after)?, old })
        };
        stage().map_err(|cause| Error::io("write", &change.path, &cause))
    }
}

fn hidden() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".gptags-");
    builder
}

fn write_beside(path: &Path, folder: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    // `create_new` gives a new file the usual permissions, where a temporary file would be private.
    let mut file = hidden().make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    if let Ok(original) = path.metadata() {
        file.as_file().set_permissions(original.permissions())?;
    }
    Ok(file.into_temp_path())
}

/// Waits until all new contents are on the disk. Several at once, since one after the other takes seconds.
fn sync(files: &[Staged<'_>]) -> Result<(), Error> {
    const THREADS: usize = 32;
    let sync_one = |file: &Staged<'_>| {
        let synced = file.new.iter().try_for_each(|new| File::options().write(true).open(new)?.sync_data());
        synced.map_err(|cause| Error::io("write", file.name, &cause))
    };
    std::thread::scope(|scope| {
        let shares = files.chunks(files.len().div_ceil(THREADS).max(1));
        let threads: Vec<_> = shares.map(|share| scope.spawn(move || share.iter().try_for_each(sync_one))).collect();
        threads
            .into_iter()
            .try_for_each(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Replaces a file, or without `contents` deletes it.
fn put(contents: Option<TempPath>, path: &Path) -> io::Result<()> {
    let attempt = || contents.as_ref().map_or_else(|| fs::remove_file(path), |contents| fs::rename(contents, path));
    // A virus scanner or an indexer often has a file open for just a moment.
    for _ in 0..20 {
        match attempt() {
            Err(cause) if is_open_elsewhere(&cause) => std::thread::sleep(std::time::Duration::from_millis(50)),
            outcome => return outcome,
        }
    }
    attempt()
}

/// Whether Windows refuses to replace a file because another program has it open: access denied, or a sharing violation.
fn is_open_elsewhere(cause: &io::Error) -> bool {
    cfg!(windows) && matches!(cause.raw_os_error(), Some(5 | 32))
}

fn commit(mut files: Vec<Staged<'_>>) -> Result<(), Error> {
    for index in 0..files.len() {
        let Err(cause) = put(files[index].new.take(), files[index].path) else { continue };
        let mut error = Error::io("replace", files[index].name, &cause);
        let stuck: Vec<&str> =
            files.drain(..index).filter_map(|done| put(done.old, done.path).err().map(|_| done.name)).collect();
        error.help = match stuck.as_slice() {
            [] if is_open_elsewhere(&cause) => {
                "all files are as they were; close the program that has it open".to_owned()
            }
            [] => "all files are as they were".to_owned(),
            _ => format!("these files were changed and could not be put back: {}", stuck.join(", ")),
        };
        return Err(error);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_rename_puts_the_earlier_files_back() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["kept", "new", "blocked"].map(|name| folder.path().join(name));
        fs::write(&paths[0], "old").unwrap();
        let change = |before: Option<&str>| Change::new("f", before.map(Into::into), Some("x".into()));
        let changes = [change(Some("old")), change(None), change(None)];
        let staged =
            changes.iter().zip(&paths).map(|(change, path)| Staged::new(change, path, &mut Vec::new()).unwrap());
        let staged = staged.collect();
        fs::create_dir(&paths[2]).unwrap();

        assert_eq!(commit(staged).unwrap_err().help, "all files are as they were");
        assert_eq!(fs::read_to_string(&paths[0]).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
