//! What may be typed at some place in a rule or a file.

mod names;
mod rule;
mod source;
mod tag_file;

use crate::Workspace;
use gptags_format::name;
use std::ops::Range;

/// No list of completions is longer than this.
const MOST_ITEMS: usize = 200;

/// What a [`Completion`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    /// A tag without children.
    Tag,
    /// A tag with children.
    Family,
    /// A scope.
    Scope,
    /// A word of the rule language.
    Keyword,
    /// A function of the rule language.
    Function,
    /// A field of a tag file, or a key of metadata.
    Field,
    /// The type of a tag's value.
    Type,
}

impl CompletionKind {
    /// One word for it, in lower case.
    pub fn name(self) -> &'static str {
        ["tag", "family", "scope", "keyword", "function", "field", "type"][self as usize]
    }
}

/// One thing that may be typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// What a list shows.
    pub label: String,
    /// What takes the place of [`Completions::span`].
    pub text: String,
    /// What it is.
    pub kind: CompletionKind,
    /// A tag's declared type, or nothing.
    pub detail: String,
    /// A tag's comment, or nothing.
    pub comment: String,
}

impl Completion {
    /// A word, and what follows it when it is written.
    fn word(kind: CompletionKind, word: &str, after: &str) -> Self {
        let (label, text) = (word.to_owned(), [word, after].concat());
        Self { label, text, kind, detail: String::new(), comment: String::new() }
    }
}

/// What fits at one place. Ask again after each key, since a longer word has other matches.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// The byte offsets of the word that is being typed.
    pub span: Range<usize>,
    /// Best first.
    pub items: Vec<Completion>,
    /// Whether nothing but the typed letters suggests that a tag belongs here.
    pub is_guess: bool,
}

impl Completions {
    fn new(span: Range<usize>, mut items: Vec<Completion>) -> Self {
        items.truncate(MOST_ITEMS);
        Self { span, items, is_guess: false }
    }
}

impl Workspace {
    /// What fits at a byte offset in a query, a formula or an action, which may be half typed.
    pub fn complete_rule(&self, text: &str, offset: usize) -> Completions {
        rule::complete(self.vocabulary(), text, offset, &rule::ANY_FORM).unwrap_or_default()
    }

    /// What fits at a byte offset in a file's `text`. `None` where no tag can stand.
    ///
    /// The workspace must have that text, unless this is one of its tag [`files`](Self::files). So an editor can answer
    /// there before a large vocabulary is made anew.
    pub fn complete_in_file(&self, path: &str, text: &str, offset: usize) -> Option<Completions> {
        let found = match self.file(path) {
            _ if !text.is_char_boundary(offset) => None,
            Ok(_) => self.complete_in_tag_file(path, text, offset),
            Err(_) => self.complete_in_source(path, text, offset),
        };
        found.filter(|found| !found.items.is_empty())
    }
}

/// The span of the name at an offset, which ends with the segment there, and the part of it before the offset.
fn word_at(text: &str, offset: usize) -> Option<(Range<usize>, &str)> {
    let (before, after) = text.split_at_checked(offset)?;
    let start = offset - before.bytes().rev().take_while(|&byte| name::is_name_byte(byte)).count();
    let end = offset + after.bytes().take_while(|&byte| name::is_name_byte(byte) && byte != b'.').count();
    Some((start..end, &before[start..]))
}

/// Whether `word` starts with what was typed, in any case.
fn starts_like(word: &str, typed: &str) -> bool {
    word.get(..typed.len()).is_some_and(|start| start.eq_ignore_ascii_case(typed))
}
