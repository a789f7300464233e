//! Edits of whole files.

use super::open_file::OpenFile;
use super::{Edit, check_valid, plain_path};
use crate::validate::Effect;
use crate::{Change, Error, ErrorKind, Plan, Workspace};
use gptags_format::diagnostic::{Diagnostic, Severity};
use gptags_format::file::TagFile;
use gptags_format::lock::FILE_NAME as LOCK;
use gptags_format::text::Text;

/// The bytes of a file in the form that [`Workspace::format`] gives it.
pub fn formatted(file: &TagFile) -> Result<Vec<u8>, Error> {
    check_valid(file)?;
    let mut open = OpenFile::open(&file.text);
    open.format();
    Ok(open.bytes())
}

impl Workspace {
    /// Creates a tag file without tags, and its folders.
    pub fn create_file(&self, path: &str, registered: bool) -> Result<Plan, Error> {
        let path = plain_path(path);
        self.check_new_path(&path)?;
        let mut edit = Edit::new(self);
        edit.files.insert(path, OpenFile::new(registered));
        edit.finish(Effect::KeepsTags)
    }

    /// Gives a tag file another path.
    pub fn move_file(&self, from: &str, to: &str) -> Result<Plan, Error> {
        check_valid(self.file(from)?)?;
        self.check_not_linked(from)?;
        let to = &plain_path(to);
        self.check_path_in_place_of(to, Some(from))?;
        let bytes = self.bytes(from).map(<[u8]>::to_vec);
        let changes = vec![Change::new(to, None, bytes.clone()), Change::new(from, bytes, None)];
        self.complete(Plan::new(self.root(), changes, Vec::new()), Effect::RemovesTags)
    }

    /// Makes a file registered, or a draft. What it says of tags that stay in the build goes to their files too.
    pub fn set_registered(&self, path: &str, registered: bool) -> Result<Plan, Error> {
        let mut edit = Edit::new(self);
        if self.file(path)?.registered != registered {
            edit.file(path)?.set("registered", registered.to_string());
            edit.carry_facts(None)?;
        }
        edit.finish(Effect::RemovesTags)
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

    /// Converts to UTF-8 those of the named files, or of all, that are in the encoding with this label and in no other that
    /// the build reads.
    pub fn convert(&self, paths: &[String], label: &str) -> Result<Plan, Error> {
        let unknown = || {
            Error::new(
                ErrorKind::Invalid,
                format!("unknown encoding `{label}`"),
                "name one such as windows-1252 or utf-16le",
            )
        };
        let encoding = encoding_rs::Encoding::for_label(label.as_bytes()).ok_or_else(unknown)?;
        let all = self.files().iter().map(|file| file.path()).chain([LOCK]);
        let mut changes = Vec::new();
        for path in all.filter(|path| paths.is_empty() || paths.iter().any(|named| named == path)) {
            let Some(bytes) = self.bytes(path).filter(|bytes| Text::decode(path, bytes).is_err()) else { continue };
            let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
            let text = text.filter(|text| !text.contains('\0')).ok_or_else(|| {
                Error::new(ErrorKind::Invalid, format!("{path} is not in {}", encoding.name()), "name its encoding")
            })?;
            changes.push(Change::new(path, Some(bytes.to_vec()), Some(text.into_owned().into())));
        }
        Ok(Plan::new(self.root(), changes, Vec::new()))
    }

    /// Refuses a tag that does not exist, or that `file` neither lists nor implies.
    pub(super) fn check_listed_in(&self, tag: &str, file: Option<&str>) -> Result<(), Error> {
        let Some(path) = file else { return self.tag(tag).map(drop) };
        check_valid(self.file(path)?)?;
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

    /// Refuses a file that is a link, or that another tag file links to. Moving or deleting it would break the link.
    pub(super) fn check_not_linked(&self, path: &str) -> Result<(), Error> {
        let real = |path: &str| dunce::canonicalize(self.root().join(path)).ok();
        let mut links = self.files().iter().map(|file| file.path()).filter(|it| self.root().join(it).is_symlink());
        let Some(link) = links.find(|link| real(link) == real(path)) else { return Ok(()) };
        let message = if link == path { format!("{path} is a link") } else { format!("{link} is a link to {path}") };
        Err(Error::new(ErrorKind::Invalid, message, "move or delete the link by hand"))
    }
}
