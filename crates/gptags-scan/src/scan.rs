//! What is kept of one file, and the uses of tags that it turns out to have.

use crate::candidates::{self, Candidate};
use crate::literal::{Literal, Quoting};
use crate::names::Names;
use crate::rust::outline::Outline;
use crate::rust::program::Program;
use crate::rust::{self, lex};
use crate::{Syntax, data};
use gptags_format::diagnostic::Diagnostic;
use gptags_format::text::{Text, span_in};
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

/// A string on a line that has this is neither checked nor rewritten.
const IGNORE_MARKER: &str = "gptags:ignore";

/// How a file names a tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// In `tag!`, `key!` or `query!`.
    Macro,
    /// By its constant in `gptags::tags`.
    Constant,
    /// As a string, a cell or an item of a list.
    Text,
    /// In a query or an operation that is written as text.
    Query,
    /// Anywhere else: in a comment, a sentence or a document.
    Mention,
}

impl Form {
    /// One word for it, in lower case.
    pub fn name(self) -> &'static str {
        ["macro", "constant", "text", "query", "mention"][self as usize]
    }
}

/// A name in a file that is a tag, or seems to be meant as one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Use {
    /// Its byte offsets in the file's text.
    pub span: Range<usize>,
    /// The name that is written, which may be an old or an unknown one.
    pub name: String,
    /// The tag that it means today, as an index into [`Names::all`].
    pub tag: Option<usize>,
    /// How it is written.
    pub form: Form,
    /// False if it may mean something else, like an ordinary word. A rename lists those and leaves them.
    pub certain: bool,
    /// How the string around it is quoted.
    pub quoting: Quoting,
    /// It stands in a query, without quotes of its own.
    pub in_query: bool,
    /// It is in a macro that a library's `vocabulary!` defined.
    pub in_library_macro: bool,
    /// It is a string on a line that says `gptags:ignore`.
    pub ignored: bool,
}

impl Use {
    pub(crate) fn new(span: Range<usize>, name: &str, form: Form, certain: bool) -> Self {
        let (name, quoting) = (name.to_owned(), Quoting::NoQuotesInside);
        Self { span, name, tag: None, form, certain, quoting, in_query: false, in_library_macro: false, ignored: false }
    }
}

/// What one file says about a project's tags.
#[derive(Debug, Default)]
pub struct Findings {
    /// The uses, in reading order.
    pub uses: Vec<Use>,
    /// The errors that the compiler would report in macros and constants. They have a span, but no place yet.
    pub errors: Vec<Diagnostic>,
    /// The Rust files that were looked into, as indexes into [`Program::files`]. A change to one outdates the findings.
    pub depends_on: BTreeSet<usize>,
}

/// Everything in one file that could be a tag. It does not keep the file's text.
#[derive(Debug)]
pub struct Scan {
    /// The kind of file.
    pub syntax: Syntax,
    /// For a Rust file, its scopes and paths.
    pub outline: Option<Arc<Outline>>,
    candidates: Vec<Candidate>,
    /// Each dotted word, wherever it stands.
    words: Vec<Range<usize>>,
    /// Those words, with a space after each. One string is much smaller than a string for each.
    word_text: String,
    /// The starts of the words that stand in `tag!("..")` or `key!("..")`, even in a comment.
    examples: Vec<usize>,
    ignored_lines: Vec<Range<usize>>,
}

impl Scan {
    /// Reads one file. Any text is accepted, also one that is half typed.
    pub fn new(file: &Text, syntax: Syntax) -> Self {
        let text = file.as_str();
        let mut candidates = Vec::new();
        let mut outline = None;
        if syntax == Syntax::Rust {
            let tokens = lex::tokens(text);
            for (span, quoting) in tokens.iter().filter_map(data::string_value) {
                let key = candidates::rust_context(text, &span);
                candidates::in_value(&Literal::new(text, span, quoting), key, &mut candidates);
            }
            outline = Some(Arc::new(Outline::new(file.path(), text, tokens)));
        } else {
            for (span, quoting) in data::values(text, syntax) {
                let key = candidates::data_context(&text[..span.start]);
                candidates::in_value(&Literal::new(text, span, quoting), key, &mut candidates);
            }
        }
        let words = candidates::dotted_words(text);
        let is_example = |word: &&Range<usize>| {
            let before = &text[..word.start];
            (before.ends_with("tag!(\"") || before.ends_with("key!(\"")) && text[word.end..].starts_with("\")")
        };
        let examples = words.iter().filter(is_example).map(|word| word.start).collect();
        let word_text = words.iter().flat_map(|word| [&text[word.clone()], " "]).collect();
        let mut ignored_lines = Vec::new();
        if text.contains(IGNORE_MARKER) {
            let lines = text.split(['\r', '\n']).filter(|line| line.contains(IGNORE_MARKER));
            ignored_lines.extend(lines.map(|line| span_in(text, line)));
        }
        Self { syntax, outline, candidates, words, word_text, examples, ignored_lines }
    }

    /// The uses of tags in this file, whose path from the root is `path`.
    pub fn findings(&self, path: &str, names: &Names<'_>, program: &Program) -> Findings {
        let mut findings = Findings::default();
        let macro_arguments = match program.find(path) {
            Some(file) => rust::uses::find(program, file, names, &mut findings),
            None => Vec::new(),
        };
        let uses = &mut findings.uses;
        for candidate in &self.candidates {
            if !overlaps(&macro_arguments, candidate.span()) {
                candidate.add_uses(names, uses);
            }
        }
        uses.sort_by_key(|found| found.span.start);
        let taken: Vec<_> = uses.iter().map(|found| found.span.clone()).collect();
        for (span, word) in self.words.iter().zip(self.word_text.split(' ')) {
            if names.has_root_of(word) && !overlaps(&taken, span) && names.is_known(word) && names.is_unambiguous(word)
            {
                // A macro in a comment is a documentation example, which is compiled too.
                uses.push(Use::new(
                    span.clone(),
                    word,
                    Form::Mention,
                    self.examples.binary_search(&span.start).is_ok(),
                ));
            }
        }
        uses.sort_by_key(|found| found.span.start);
        for found in uses {
            found.tag =
                names.all.find(names.built.resolve(&found.name).map_or(&found.name, |tag| names.built.name(tag)));
            found.ignored =
                matches!(found.form, Form::Text | Form::Query) && overlaps(&self.ignored_lines, &found.span);
        }
        findings
    }
}

/// Whether `span` overlaps one of some spans, which are in order.
fn overlaps(spans: &[Range<usize>], span: &Range<usize>) -> bool {
    let next = spans.partition_point(|other| other.end <= span.start);
    spans.get(next).is_some_and(|other| other.start < span.end)
}
