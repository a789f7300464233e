//! Something to tell about a place in a file.

use gptags_format::fault::{Fault, Kind, Place};
use gptags_format::text::Text;
use std::fmt;
use std::ops::Range;

/// How much a [`Problem`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The build fails, or the game will not find a tag.
    Error,
    /// Legal, but most likely a mistake.
    Warning,
    /// Worth knowing.
    Note,
}

/// The kinds of [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProblemKind {
    /// A fault that the build knows. It is only a warning in a draft.
    Fault(Kind),
    /// A tag is listed more than once.
    Duplicate,
    /// Two names differ only by case.
    Case,
    /// A source or data file names something that is no tag.
    UnknownTag,
    /// A source or data file uses a name that is redirected.
    OldName,
    /// A query does not parse, or does not fit its tags' types.
    Query,
    /// A removed tag is still used.
    StillUsed,
    /// Something may mean a renamed tag, but was left as it is.
    NotRewritten,
    /// A file or folder was not searched.
    NotSearched,
    /// An edit does something beyond what was asked.
    SideEffect,
    /// An import leaves out a name that breaks the naming rules.
    Rejected,
    /// An import changes the case of a name.
    Respelled,
    /// An import leaves out a redirect.
    DroppedRedirect,
    /// An import or export cannot carry something over.
    LeftOut,
}

/// The line that a problem is on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    /// The line, without its ending.
    pub line: String,
    /// The part that is meant, in bytes.
    pub span: Range<usize>,
}

/// A fault, a doubt or a remark.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// How much it matters.
    pub severity: Severity,
    /// Its kind.
    pub kind: ProblemKind,
    /// What is wrong.
    pub message: String,
    /// What to do; may be empty.
    pub help: String,
    /// Where it is, unless it is about the project as a whole.
    pub place: Option<Place>,
    /// Its line, unless that is too long to show.
    pub excerpt: Option<Excerpt>,
    /// The name that it is about, if any. That need not be a tag.
    pub tag: Option<String>,
}

impl Problem {
    pub(crate) fn new(
        severity: Severity,
        kind: ProblemKind,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self { severity, kind, message: message.into(), help: help.into(), place: None, excerpt: None, tag: None }
    }

    pub(crate) fn at(self, text: &Text, span: Range<usize>) -> Self {
        Self { excerpt: Excerpt::of(text, &span), place: Some(text.place(span)), ..self }
    }

    pub(crate) fn about(self, tag: &str) -> Self {
        Self { tag: Some(tag.to_owned()), ..self }
    }

    /// A fault as an error. `text` is the file that it is in.
    pub(crate) fn from_fault(fault: &Fault, text: Option<&Text>) -> Self {
        let written = text.and_then(|text| text.as_str().get(fault.place.span.clone()));
        let tag =
            written.map(|written| written.trim_matches('"')).filter(|name| gptags_format::name::validate(name).is_ok());
        Self {
            place: Some((*fault.place).clone()),
            excerpt: text.and_then(|text| Excerpt::of(text, &fault.place.span)),
            tag: tag.filter(|_| !matches!(fault.kind, Kind::Syntax | Kind::Field | Kind::Name)).map(str::to_owned),
            ..Self::new(Severity::Error, ProblemKind::Fault(fault.kind), &fault.message, &fault.help)
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.message)?;
        if self.help.is_empty() { Ok(()) } else { write!(f, "; {}", self.help) }
    }
}

impl Excerpt {
    /// A file that is one huge line must not be copied for each of its problems.
    const REACH: usize = 400;

    pub(crate) fn of(text: &Text, span: &Range<usize>) -> Option<Self> {
        let (before, after) = text.as_str().split_at_checked(span.start).filter(|_| !text.as_str().is_empty())?;
        let in_line = |byte: &u8| !matches!(byte, b'\r' | b'\n');
        let back = before.bytes().rev().take(Self::REACH).take_while(in_line).count();
        let ahead = after.bytes().take(Self::REACH).take_while(in_line).count();
        (back < Self::REACH && ahead < Self::REACH).then(|| Self {
            line: text.as_str()[span.start - back..span.start + ahead].to_owned(),
            span: back..back + span.len().min(ahead),
        })
    }
}

/// Puts problems in reading order.
pub(crate) fn sort(problems: &mut [Problem]) {
    fn key(problem: &Problem) -> Option<(&str, usize)> {
        problem.place.as_ref().map(|place| (place.path.as_str(), place.span.start))
    }
    problems.sort_by(|a, b| key(a).cmp(&key(b)));
}
