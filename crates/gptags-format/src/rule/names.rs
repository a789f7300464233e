//! How a rule's text names tags and scopes, and how those names are looked up.

use crate::name::quoted;
use crate::suggest;
use crate::value::ValueType;
use std::fmt;
use std::ops::Range;

/// The two ways to write a tag or a scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling<'a> {
    /// By name.
    Name(&'a str),
    /// As `id(123)`.
    Id(u64),
}

/// As a message shows it, in backticks.
impl fmt::Display for Spelling<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => f.write_str(&quoted(name)),
            Self::Id(id) => write!(f, "`id({id})`"),
        }
    }
}

/// A tag or a scope in a rule's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    /// How it is written.
    pub spelling: Spelling<'a>,
    /// Its byte offsets, with any quotes.
    pub span: Range<usize>,
}

/// A tag in a rule's text, with the scope that is written before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention<'a> {
    /// The scope, unless it is a bare tag.
    pub scope: Option<Word<'a>>,
    /// The tag.
    pub tag: Word<'a>,
}

/// What a vocabulary says of a tag. Whatever is `None` is not checked.
#[derive(Clone, Copy, Debug)]
pub struct Known<'v> {
    /// The id that it has today.
    pub id: u64,
    /// The name that it has today.
    pub name: Option<&'v str>,
    /// Its type.
    pub value_type: Option<ValueType>,
    /// The family that its value must be in, if its type is `tag:Family`.
    pub family: Option<&'v str>,
}

impl Known<'_> {
    /// A tag of which only the id is known.
    pub fn id(id: u64) -> Self {
        Self { id, name: None, value_type: None, family: None }
    }
}

/// A vocabulary, as far as a rule needs one. An error says why a name is unknown, and what to do.
pub trait Names<'v> {
    /// Looks a tag up.
    fn tag(&mut self, spelling: Spelling<'_>) -> Result<Known<'v>, String>;
    /// Checks that a scope is declared.
    fn scope(&mut self, name: &str) -> Result<(), String>;
    /// Whether a rule that does not fit its tags' types is refused. One from a save is not, since types may have changed.
    fn checks_types(&self) -> bool {
        true
    }
}

/// The message for a scope that is not among those `declared`.
pub fn unknown_scope<'a>(name: &str, declared: impl IntoIterator<Item = &'a str>) -> String {
    let advice = suggest::advice(name, declared, "add it to \"scopes\" in a .gptags file");
    format!("unknown scope {}; {advice}", quoted(name))
}
