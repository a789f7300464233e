//! Why something was refused or failed.

use crate::problem::Problem;
use gptags_format::name::{self, quoted};
use std::{fmt, io};

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// There is no project here, or its root is set wrongly.
    NoProject,
    /// A name, a path or an input is not allowed.
    Invalid,
    /// No such tag or file.
    NotFound,
    /// The tag or file exists already. For a rename, [`RenameOptions::merge`](crate::RenameOptions::merge) goes ahead.
    Exists,
    /// The name is an old name, which a redirect keeps for another tag.
    OldName,
    /// The tag is in the lock. For a removal, [`RemoveOptions::force`](crate::RemoveOptions::force) goes ahead.
    Shipped,
    /// A file that is needed has a fault.
    Broken,
    /// The build would find a new fault afterwards.
    WouldBreak,
    /// A file is no longer as it was when the plan was made.
    Conflict,
    /// A path leads out of the project.
    Outside,
    /// The file system refused.
    Io,
}

/// What went wrong and what to do. Nothing was written, unless the message says so.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Error {
    /// Its kind.
    pub kind: ErrorKind,
    /// What is wrong.
    pub message: String,
    /// What to do; empty when the message says so.
    pub help: String,
    /// The places that caused it.
    pub problems: Vec<Problem>,
}

impl Error {
    /// An error that points at no place.
    pub fn new(kind: ErrorKind, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { kind, message: message.into(), help: help.into(), problems: Vec::new() }
    }

    /// The file system refused to `verb` a path.
    pub fn io(verb: &str, path: impl fmt::Display, cause: &io::Error) -> Self {
        Self::new(ErrorKind::Io, format!("cannot {verb} {path}: {cause}"), "")
    }

    pub(crate) fn with(self, problems: impl IntoIterator<Item = Problem>) -> Self {
        Self { problems: problems.into_iter().collect(), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        if self.help.is_empty() { Ok(()) } else { write!(f, "; {}", self.help) }
    }
}

impl std::error::Error for Error {}

/// Refuses a text that is no tag name.
pub fn legal(text: &str) -> Result<(), Error> {
    name::validate(text).map_err(|error| {
        Error::new(ErrorKind::Invalid, format!("{} is not a legal tag name: {error}", quoted(text)), "")
    })
}
