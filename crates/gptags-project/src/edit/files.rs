//! Edits of whole files, and moves between them.

use super::Edit;
use super::open_file::{COMMENTS, OpenFile, TAGS, TYPES};
use crate::validate::Effect;
use crate::workspace::is_skipped;
use crate::{Change, Error, ErrorKind, Plan, Workspace, apply};
use gptags_build::find;
use gptags_format::diagnostic::{Diagnostic, Severity};
use gptags_format::name;
use std::collections::HashSet;
use std::path::Path;

impl Workspace {
    /// Creates a tag file without tags, and its folders.
    pub fn create_file(&self, path: &str, registered: bool) -> Result<Plan, Error> {
        self.check_new_path(path)?;
        let mut edit = Edit::new(self);
        edit.files.insert(path.to_owned(), Some(OpenFile::new(registered)));
        edit.finish(Effect::KeepsTags)
    }

    /// Gives a tag file another path.
    pub fn move_file(&self, from: &str, to: &str) -> Result<Plan, Error> {
        self.check_valid(self.file(from)?)?;
        self.check_new_path(to)?;
        let bytes = self.bytes(from).map(<[u8]>::to_vec);
        let changes = vec![Change::new(to, None, bytes.clone()), Change::new(from, bytes, None)];
        self.complete(Plan::new(self.root(), changes, Vec::new()), Effect::KeepsTags)
    }

    /// Makes a file registered, or a draft.
    pub fn set_registered(&self, path: &str, registered: bool) -> Result<Plan, Error> {
        let mut edit = Edit::new(self);
        if self.file(path)?.registered != registered {
            edit.file(path)?.set("registered", registered.to_string());
        }
        edit.finish(Effect::KeepsTags)
    }

    /// Moves the listings of a tag and all under it, with their comments and types, from one file (or from all) to
    /// another, which is created if need be. No name changes.
    pub fn move_listing(&self, tag: &str, from: Option<&str>, to: &str) -> Result<Plan, Error> {
        self.check_listed_in(tag, from)?;
        let mut edit = Edit::new(self);
        let sources = self.files_naming(tag).map(|file| file.path());
        for source in sources.filter(|&path| path != to && from.is_none_or(|from| from == path)) {
            for field in [TAGS, COMMENTS, TYPES] {
                let mut moved = edit.file(source)?.edit(field, |list| list.take(|key| name::is_within(key, tag)));
                edit.file_or_new(to)?.edit(field, |list| {
                    let mut there: HashSet<_> =
                        list.entries.iter().map(|entry| (entry.key.clone(), entry.text())).collect();
                    moved.retain(|entry| there.insert((entry.key.clone(), entry.text())));
                    list.insert(moved);
                });
            }
        }
        edit.finish(Effect::KeepsTags)
    }

    /// Gives the named files, or all, their canonical form: sorted, without repeats, indented by two spaces. Unknown
    /// fields, the encoding and the line endings stay. A broken file is left, and its errors are the plan's notes.
    pub fn format(&self, paths: &[String]) -> Result<Plan, Error> {
        paths.iter().try_for_each(|path| self.file(path).map(drop))?;
        let mut edit = Edit::new(self);
        for file in self.files().iter().filter(|file| paths.is_empty() || paths.iter().any(|path| path == file.path()))
        {
            match edit.file(file.path()) {
                Ok(open) => open.format(),
                Err(error) => {
                    let severity = if file.registered { Severity::Error } else { Severity::Warning };
                    edit.notes.extend(error.problems.into_iter().map(|problem| Diagnostic { severity, ..problem }));
                }
            }
        }
        edit.finish(Effect::KeepsTags)
    }

    /// Refuses a tag that does not exist, or that `file` neither lists nor implies.
    pub(super) fn check_listed_in(&self, tag: &str, file: Option<&str>) -> Result<(), Error> {
        let Some(path) = file else { return self.tag(tag).map(drop) };
        self.check_valid(self.file(path)?)?;
        let holders: Vec<&str> = self.tag(tag)?.facts.files.iter().map(|&index| self.files()[index].path()).collect();
        if holders.contains(&path) {
            return Ok(());
        }
        Err(Error::new(
            ErrorKind::NotFound,
            format!("`{tag}` is not in {path}"),
            format!("it is in {}", holders.join(", ")),
        ))
    }

    /// Refuses a path where a new tag file cannot be, or where the build would not read it.
    pub(crate) fn check_new_path(&self, path: &str) -> Result<(), Error> {
        let invalid =
            |what: &str, help| Err(Error::new(ErrorKind::Invalid, format!("{} {what}", name::quoted(path)), help));
        if path.contains(|c: char| c.is_control() || c == '\\') || path.contains("//") {
            return invalid("is not a plain path", "write it from the root, like tags/items.gptags");
        }
        let root =
            dunce::canonicalize(self.root()).map_err(|cause| Error::io("open", self.root().display(), &cause))?;
        if apply::inside(&root, path)?.exists() {
            return Err(Error::new(ErrorKind::Exists, format!("{path} exists already"), "choose another name"));
        }
        if !find::is_tag_file(Path::new(path)) || path.ends_with('/') {
            return invalid("would not be read by the build", "end its name in .gptags");
        }
        if is_skipped(&root, path) {
            return invalid(
                "would not be read by the build",
                "it is hidden or in a folder that is skipped; put it in tags/",
            );
        }
        Ok(())
    }
}
