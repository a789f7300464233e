//! Why something was refused or failed.

use gptags_format::diagnostic::Diagnostic;
use std::{fmt, io};

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// There is no project here, or its root is set wrongly.
    NoProject,
    /// A name, a path or an input is not allowed.
    Invalid,
    /// No such tag or file.
    NotFound,
    /// The tag or file exists already. For a rename, [`RenameOptions::merge`](crate::RenameOptions::merge) goes ahead.
    Exists,
    /// The name is an old name, which a redirect keeps for another tag. For a new tag,
    /// [`NewTag::reuse`](crate::NewTag::reuse) goes ahead.
    OldName,
    /// The tag has shipped. For a removal, [`RemoveOptions::force`](crate::RemoveOptions::force) goes ahead.
    Shipped,
    /// Saves would load with a wrong value or a wrong tag.
    SpoilsSaves,
    /// A tag would move to a file that gives it another comment. A [`CommentChoice`](crate::CommentChoice) goes ahead.
    CommentsDiffer,
    /// Saved values would mean nothing in the new type. With `may_drop` it goes ahead.
    DropsValues,
    /// A file that is needed has an error.
    Broken,
    /// The build would find a new error afterwards.
    WouldBreak,
    /// A file is no longer as it was when the plan was made.
    Conflict,
    /// A path leads out of the project.
    Outside,
    /// The file system refused.
    Io,
}

/// Why a request was refused, and the diagnostics that show it. Nothing was written, unless the message says so.
#[derive(Clone, Debug)]
pub struct Error {
    /// Its kind.
    pub kind: ErrorKind,
    /// What is wrong.
    pub message: String,
    /// What to do; empty when the message says so.
    pub help: String,
    /// The places that caused it.
    pub problems: Vec<Diagnostic>,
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

    /// A file is not as it was read. `what` happened to it, such as "has changed".
    pub(crate) fn conflict(path: &str, what: &str) -> Self {
        let message = format!("{path} {what} since it was read, so nothing was written");
        Self::new(ErrorKind::Conflict, message, "look at it, and make the edit again")
    }

    pub(crate) fn with(self, problems: impl IntoIterator<Item = Diagnostic>) -> Self {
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

/// Whether any of these is an error. A file that has only warnings builds, and can be edited.
pub fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(ErrorKind::Invalid, diagnostic.message, diagnostic.help)
    }
}
