//! A fault in a file that people write: what, where, and what to do.

use crate::limits;
use std::cmp::Ordering;
use std::fmt;
use std::ops::Range;

/// The kinds of fault, for tools that treat some of them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The file cannot be read, or is not text.
    Unreadable,
    /// The file is not JSON, or not in its format.
    Syntax,
    /// A field has the wrong type or spelling, or stands twice.
    Field,
    /// A name breaks the naming rules.
    Name,
    /// Two names have one id.
    Collision,
    /// A limit is passed.
    Limit,
    /// A type is unknown, contradicts another, or is given to no tag.
    Type,
    /// A comment is given to no tag.
    Comment,
    /// A redirect loops, leads nowhere, contradicts another or hides a tag.
    Redirect,
    /// A shipped tag vanished or changed its type.
    Lock,
}

/// Where a fault is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The file, as its reader was told to call it.
    pub path: String,
    /// Byte offsets in the decoded text.
    pub span: Range<usize>,
    /// The line of the span's start, from 1.
    pub line: usize,
    /// Its column in characters, from 1.
    pub column: usize,
}

impl Place {
    /// The start of a file, for faults of the file as a whole.
    pub fn start_of(path: &str) -> Self {
        Self { path: path.to_owned(), span: 0..0, line: 1, column: 1 }
    }

    /// A fault here.
    pub fn fault(self, kind: Kind, message: impl Into<String>, help: impl Into<String>) -> Fault {
        Fault { kind, place: Box::new(self), message: message.into(), help: help.into() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.as_str() {
            "" => write!(f, "line {}, column {}", self.line, self.column),
            path => write!(f, "{path}:{}:{}", self.line, self.column),
        }
    }
}

/// One fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Its kind.
    pub kind: Kind,
    /// Where it is.
    pub place: Box<Place>,
    /// What is wrong.
    pub message: String,
    /// What to do; empty when the message says so.
    pub help: String,
}

impl Fault {
    /// The message and the help as one sentence.
    pub fn text(&self) -> String {
        if self.help.is_empty() { self.message.clone() } else { format!("{}; {}", self.message, self.help) }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.text())
    }
}

impl std::error::Error for Fault {}

/// Adds a fault to those of one file, up to the limit: a large file of the wrong kind could fill the memory with them.
pub(crate) fn add(faults: &mut Vec<Fault>, make: impl FnOnce() -> Fault) {
    match faults.len().cmp(&limits::FAULTS) {
        Ordering::Less => faults.push(make()),
        Ordering::Equal => {
            let message = format!("the file has more faults than the {} that are shown", limits::FAULTS);
            faults.push(make().place.fault(Kind::Limit, message, "mend those to see the rest"));
        }
        Ordering::Greater => {}
    }
}

/// Puts faults in reading order: by file, then by position.
pub fn sort(faults: &mut [Fault]) {
    faults.sort_by(|a, b| (&a.place.path, a.place.span.start).cmp(&(&b.place.path, b.place.span.start)));
}
