//! The errors of the public API. Inside, gptags has one `Diagnostic`; it becomes one of these on its way out.

use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::name::{self, NameError, quoted};
use gptags_format::{rule, suggest, validity};
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

/// Why a text does not name a registered tag.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseTagError {
    /// No tag could have this name.
    #[non_exhaustive]
    Illegal {
        /// The text.
        name: String,
        /// The rule that it breaks.
        error: NameError,
    },
    /// The name is legal, but not registered.
    #[non_exhaustive]
    Unknown {
        /// The text.
        name: String,
        /// Up to three registered names like it, best first.
        suggestions: Vec<&'static str>,
    },
}

impl fmt::Display for ParseTagError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Illegal { name, error } => name::illegal(name, error).fmt(f),
            Self::Unknown { name, suggestions } => {
                let advice = suggest::did_you_mean(suggestions);
                let advice = advice.as_deref().unwrap_or("list it in a .gptags file, or register it first");
                write!(f, "unknown tag {}; {advice}", quoted(name))
            }
        }
    }
}

impl std::error::Error for ParseTagError {}

/// One fault in the text of a `.gptags` file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileFault {
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// What is wrong and what to do.
    pub message: String,
}

/// Why a vocabulary could not be read, or the registry refused a change. The registry is then as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RegistryError {
    /// A line of a name list is not a legal name.
    #[non_exhaustive]
    Name {
        /// The line, from 1.
        line: usize,
        /// Its text.
        name: String,
        /// The rule that it breaks.
        error: NameError,
    },
    /// A `.gptags` file has faults.
    #[non_exhaustive]
    Gptags {
        /// All of them, in reading order.
        faults: Vec<FileFault>,
    },
    /// A `.tagbin` is damaged, or of a version that this release cannot read.
    #[non_exhaustive]
    Tagbin {
        /// The byte offset of the damage.
        offset: usize,
        /// What is wrong and what to do.
        message: String,
    },
    /// Two names have one id, or a name has the id 0.
    #[non_exhaustive]
    Collision {
        /// The id.
        id: u64,
        /// The names that have it.
        names: Vec<String>,
    },
    /// The change contradicts what is registered, as when a tag would have two types.
    #[non_exhaustive]
    Conflict {
        /// What is wrong and what to do.
        message: String,
    },
    /// A type or a redirect names a tag that no source declares. Adding that source first, or along with it, helps.
    #[non_exhaustive]
    Missing {
        /// What is wrong and what to do.
        message: String,
    },
    /// A limit would be passed.
    #[non_exhaustive]
    Limit {
        /// Which one.
        message: String,
    },
    /// A file or folder could not be read.
    #[non_exhaustive]
    Io {
        /// Its path.
        path: PathBuf,
        /// The kind of failure.
        kind: std::io::ErrorKind,
        /// The system's words for it.
        message: String,
    },
    /// One file of a folder is faulty.
    #[non_exhaustive]
    File {
        /// Its path.
        path: PathBuf,
        /// Its fault.
        error: Box<RegistryError>,
    },
}

/// The error for a change that breaks a rule of [`validity`].
pub(crate) fn refusal(error: Diagnostic) -> RegistryError {
    let message = error.advice_text();
    match error.kind {
        Kind::Missing => RegistryError::Missing { message },
        Kind::Limit => RegistryError::Limit { message },
        _ => RegistryError::Conflict { message },
    }
}

/// The error for a `.gptags` file.
pub(crate) fn in_tag_file(errors: &[Diagnostic]) -> RegistryError {
    let fault = |error: &Diagnostic| {
        let (line, column) = error.place.as_ref().map_or((1, 1), |place| (place.line, place.column));
        FileFault { line, column, message: error.advice_text() }
    };
    RegistryError::Gptags { faults: errors.iter().map(fault).collect() }
}

impl fmt::Display for RegistryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name { line, name, error } => write!(f, "line {line}: {}", name::illegal(name, error)),
            Self::Gptags { faults } => faults.iter().enumerate().try_for_each(|(nth, fault)| {
                let start = if nth == 0 { "" } else { "\n" };
                write!(f, "{start}line {}, column {}: {}", fault.line, fault.column, fault.message)
            }),
            Self::Tagbin { offset, message } => write!(f, "at byte {offset}: {message}"),
            Self::Collision { id, names } => validity::collision(*id, names).fmt(f),
            Self::Conflict { message } | Self::Missing { message } | Self::Limit { message } => f.write_str(message),
            Self::Io { path, message, .. } => {
                write!(f, "{} cannot be read: {message}; check that it exists and that you may read it", path.display())
            }
            Self::File { path, error } => write!(f, "{}: {error}", path.display()),
        }
    }
}

impl std::error::Error for RegistryError {}

/// What is wrong in the text of a rule, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextFault {
    /// The byte offsets of the faulty part.
    pub span: Range<usize>,
    /// What is wrong and what to do.
    pub message: String,
    /// The text around the fault, and a second line that points at it.
    pub excerpt: String,
}

/// Why a text is not a query, a formula, an operation or an action.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum QueryError {
    /// It is not in the grammar.
    Syntax(TextFault),
    /// It names a tag that is not registered, or a scope that is not declared.
    UnknownTag(TextFault),
    /// It asks of a tag what its type does not allow.
    Type(TextFault),
    /// It is too long, has too many statements, or is nested too deep.
    Limit(TextFault),
}

impl QueryError {
    /// The place and the message, whatever the kind.
    pub fn fault(&self) -> &TextFault {
        let (Self::Syntax(fault) | Self::UnknownTag(fault) | Self::Type(fault) | Self::Limit(fault)) = self;
        fault
    }

    pub(crate) fn new(error: Diagnostic, text: &str) -> Self {
        let excerpt = rule::excerpt(text, error.span.clone());
        let fault = TextFault { message: error.advice_text(), span: error.span, excerpt };
        match error.kind {
            Kind::UnknownTag => Self::UnknownTag(fault),
            Kind::Type => Self::Type(fault),
            Kind::Limit => Self::Limit(fault),
            _ => Self::Syntax(fault),
        }
    }
}

impl fmt::Display for QueryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.fault().message, self.fault().excerpt)
    }
}

impl std::error::Error for QueryError {}
