//! One `.gptags` file, read on its own.

mod reader;

use crate::diagnostic::{self, Diagnostic};
use crate::history::Earlier;
use crate::notes::Note;
use crate::text::Text;
use crate::value::ValueType;
use std::ops::Range;

/// The fields that gptags reads. Any other is allowed, and tools keep it.
pub const FIELDS: [&str; 8] = ["registered", "tags", "comments", "types", "redirects", "scopes", "meta", "history"];

/// A value from a file, with its position there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spanned<T = String> {
    /// The value.
    pub value: T,
    /// Its byte offsets in the decoded text, quotes included.
    pub span: Range<usize>,
}

/// A `.gptags` file. It holds what could be read, and a diagnostic for all that could not. Every name in it is legal.
#[derive(Clone, Debug, Default)]
pub struct TagFile {
    /// The decoded text; empty if it could not be decoded.
    pub text: Text,
    /// False for a draft. A file too broken to tell counts as registered, so that its errors are reported.
    pub registered: bool,
    /// The listed tags, in the file's order, repeats included.
    pub tags: Vec<Spanned>,
    /// Tag and comment.
    pub comments: Vec<(Spanned, Spanned)>,
    /// Tag and type.
    pub types: Vec<(Spanned, Spanned<ValueType>)>,
    /// Old name and new name.
    pub redirects: Vec<(Spanned, Spanned)>,
    /// Tag and family, for each type such as `tag:Classes`. The family's span is that of its name, without quotes. Such
    /// a tag is in `types` too, as a `tag`.
    pub families: Vec<(Spanned, Spanned)>,
    /// The scopes that rules may name, repeats included.
    pub scopes: Vec<Spanned>,
    /// Tag, key and value.
    pub meta: Vec<(Spanned, Spanned, Spanned)>,
    /// Names and their earlier meanings, oldest first. No list is empty.
    pub history: Vec<(Spanned, Vec<Spanned<Earlier>>)>,
    /// What is wrong with it that shows without looking at other files, in reading order.
    pub diagnostics: Vec<Diagnostic>,
}

impl TagFile {
    /// Reads a file's bytes. Diagnostics call it `path`.
    pub fn parse(path: &str, bytes: &[u8]) -> Self {
        match Text::decode(path, bytes) {
            Ok(text) => Self::from_text(text),
            Err(error) => Self { registered: !says_draft(&String::from_utf8_lossy(bytes)), ..Self::unreadable(error) },
        }
    }

    /// Reads a file that is decoded already.
    pub fn from_text(text: Text) -> Self {
        let mut file = reader::read(&text);
        diagnostic::sort(&mut file.diagnostics);
        Self { text, ..file }
    }

    /// A file of which nothing is known but why it could not be read.
    pub fn unreadable(error: Diagnostic) -> Self {
        let text = Text::new(error.path().unwrap_or_default(), String::new());
        Self { text, registered: true, diagnostics: vec![error], ..Self::default() }
    }

    /// The name that diagnostics give the file.
    pub fn path(&self) -> &str {
        self.text.path()
    }

    /// Its comments and metadata.
    pub fn notes(&self) -> impl Iterator<Item = Note<'_>> {
        let comments = self.comments.iter().map(|(tag, text)| (tag, None, text));
        let all = comments.chain(self.meta.iter().map(|(tag, key, text)| (tag, Some(key.value.as_str()), text)));
        all.map(|(tag, key, text)| Note { tag: &tag.value, key, text: &text.value })
    }
}

/// Whether a text that is not JSON plainly means to be a draft.
fn says_draft(text: &str) -> bool {
    let says = |word| {
        (text.split("\"registered\"").skip(1))
            .any(|rest| rest.trim_start().strip_prefix(':').is_some_and(|rest| rest.trim_start().starts_with(word)))
    };
    says("false") && !says("true")
}
