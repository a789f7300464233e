//! `gptags.lock`: the tags that have shipped, with their types.

use crate::diagnostic::{self, Diagnostic, Kind};
use crate::file::Spanned;
use crate::limits;
use crate::name::{self, quoted};
use crate::text::Text;
use crate::value::{self, ValueType};
use crate::vocabulary::Vocabulary;
use std::collections::BTreeMap;
use std::fmt::Write;

/// The lock's name, at the project root.
pub const FILE_NAME: &str = "gptags.lock";

const HEADER: &str = "# The tags that have shipped, and their types. `cargo gptags lock` adds to it.\n\
                      # Delete a line only to retire its tag for good.\n";

/// A lock file. It holds the lines that could be read, and a diagnostic for each other one.
#[derive(Clone, Debug, Default)]
pub struct Lock {
    /// The decoded text.
    pub text: Text,
    /// The shipped tags, in the file's order.
    pub entries: Vec<(Spanned, ValueType)>,
    /// What is wrong with the file itself.
    pub diagnostics: Vec<Diagnostic>,
}

impl Lock {
    /// Reads lines of `Name type`. Blank lines and `#` comments are skipped, and a missing type is `u64`.
    pub fn parse(bytes: &[u8]) -> Self {
        Text::decode(FILE_NAME, bytes).map_or_else(Self::unreadable, Self::from_text)
    }

    /// Reads a lock that is decoded already.
    pub fn from_text(text: Text) -> Self {
        let (mut entries, mut diagnostics) = (Vec::new(), Vec::new());
        for line in text.as_str().split(['\r', '\n']) {
            match entry(&text, line.split_once('#').map_or(line, |(before, _)| before)) {
                Ok(entry) => entries.extend(entry),
                Err(error) => diagnostic::add(&mut diagnostics, || error),
            }
            if diagnostics.len() > limits::DIAGNOSTICS {
                break;
            }
        }
        Self { text, entries, diagnostics }
    }

    /// A lock of which nothing is known but why it could not be read.
    pub fn unreadable(error: Diagnostic) -> Self {
        Self { diagnostics: vec![error], ..Self::default() }
    }

    /// An error for each shipped tag that vanished without a redirect or changed its type.
    pub fn check(&self, vocabulary: &Vocabulary) -> Vec<Diagnostic> {
        let broken = self.entries.iter().filter_map(|(tag, shipped)| {
            let error = check_entry(&tag.value, *shipped, vocabulary).err()?;
            Some(error.about(&tag.value).at(&self.text, tag.span.clone()))
        });
        broken.collect()
    }
}

fn check_entry(old: &str, shipped: ValueType, vocabulary: &Vocabulary) -> Result<(), Diagnostic> {
    let Some(now) = vocabulary.resolve(old).map(|index| vocabulary.name(index)) else {
        let message = format!("`{old}` has shipped but is gone, so saves that hold it would lose it");
        return Err(Diagnostic::error(Kind::Lock, message).help(format!(
            "if it was renamed, add \"redirects\": {{\"{old}\": \"Its.New.Name\"}} to a .gptags file; \
             to retire it on purpose, delete this line"
        )));
    };
    let ty = vocabulary.value_type(now);
    if ty == shipped {
        return Ok(());
    }
    let subject = if now == old { "is".to_owned() } else { format!("its new name `{now}` is") };
    let message = format!("`{old}` shipped as {shipped} but {subject} now {ty}, so saved values would be misread");
    Err(Diagnostic::error(Kind::Lock, message)
        .help("restore the type and add a new tag for the new one; if no save holds it, delete this line"))
}

fn entry(text: &Text, line: &str) -> Result<Option<(Spanned, ValueType)>, Diagnostic> {
    let at = |word, error: Diagnostic| error.at(text, text.span_of(word));
    let mut words = line.split_whitespace();
    let Some(tag) = words.next() else { return Ok(None) };
    if ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].contains(&tag) {
        return Err(at(
            tag,
            Diagnostic::error(Kind::Syntax, "this is a merge conflict").help("keep the lines of both sides"),
        ));
    }
    name::check(tag).map_err(|error| at(tag, error))?;
    let ty =
        words.next().map_or(Ok(ValueType::U64), |word| value::parse_type(word).map_err(|error| at(word, error)))?;
    if let Some(extra) = words.next() {
        let error = Diagnostic::error(Kind::Syntax, format!("unexpected {}", quoted(extra)));
        return Err(at(extra, error.help("write one tag and its type a line")));
    }
    Ok(Some((Spanned { value: tag.to_owned(), span: text.span_of(tag) }, ty)))
}

/// The text of a lock that holds `shipped`.
pub fn render(shipped: &BTreeMap<String, ValueType>) -> String {
    shipped.iter().fold(HEADER.to_owned(), |mut text, (tag, ty)| {
        let _ = writeln!(text, "{tag} {ty}");
        text
    })
}
