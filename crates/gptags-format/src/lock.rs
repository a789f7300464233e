//! `gptags.lock`: the tags that have shipped, with their types.

use crate::document::Spanned;
use crate::fault::{self, Fault, Kind};
use crate::limits;
use crate::merge::Merged;
use crate::name::{self, quoted};
use crate::text::Text;
use crate::value::{self, ValueType};
use std::collections::BTreeMap;
use std::fmt::Write;

/// The lock's name, at the project root.
pub const FILE_NAME: &str = "gptags.lock";

const HEADER: &str = "# The tags that have shipped, and their types. `cargo gptags lock` adds to it.\n\
                      # Delete a line only to retire its tag for good.\n";

/// A lock file. It holds the lines that could be read, and a fault for each other one.
#[derive(Clone, Debug, Default)]
pub struct Lock {
    /// The decoded text.
    pub text: Text,
    /// The shipped tags, in the file's order.
    pub entries: Vec<(Spanned, ValueType)>,
    /// The faults of the file itself.
    pub faults: Vec<Fault>,
}

impl Lock {
    /// Reads lines of `Name type`. Blank lines and `#` comments are skipped, and a missing type is `u64`.
    pub fn parse(bytes: &[u8]) -> Self {
        let text = match Text::decode(FILE_NAME, bytes) {
            Ok(text) => text,
            Err(fault) => return Self { faults: vec![fault], ..Self::default() },
        };
        let (mut entries, mut faults) = (Vec::new(), Vec::new());
        for line in text.as_str().split(['\r', '\n']) {
            match entry(&text, line.split_once('#').map_or(line, |(before, _)| before)) {
                Ok(entry) => entries.extend(entry),
                Err(fault) => fault::add(&mut faults, || fault),
            }
            if faults.len() > limits::FAULTS {
                break;
            }
        }
        Self { text, entries, faults }
    }

    /// A fault for each shipped tag that vanished without a redirect or changed its type.
    pub fn check(&self, merged: &Merged) -> Vec<Fault> {
        let mut faults = Vec::new();
        for (tag, shipped) in &self.entries {
            let old = &tag.value;
            let (message, help) = match merged.resolve(old).map(|index| merged.vocabulary.name(index)) {
                None => (
                    format!("`{old}` has shipped but is gone, so saves that hold it would lose it"),
                    format!(
                        "if it was renamed, add \"redirects\": {{\"{old}\": \"Its.New.Name\"}} to a .gptags file; \
                         to retire it on purpose, delete this line"
                    ),
                ),
                Some(now) if merged.vocabulary.value_type(now) != *shipped => {
                    let subject = if now == old { "is".to_owned() } else { format!("its new name `{now}` is") };
                    let ty = merged.vocabulary.value_type(now);
                    (
                        format!(
                            "`{old}` shipped as {shipped} but {subject} now {ty}, so saved values would be misread"
                        ),
                        "restore the type and add a new tag for the new one; if no save holds it, delete this line"
                            .into(),
                    )
                }
                Some(_) => continue,
            };
            faults.push(self.text.place(tag.span.clone()).fault(Kind::Lock, message, help));
        }
        faults
    }
}

fn entry(text: &Text, line: &str) -> Result<Option<(Spanned, ValueType)>, Fault> {
    let fault = |word, message: String, help: &str| text.place(text.span_of(word)).fault(Kind::Syntax, message, help);
    let mut words = line.split_whitespace();
    let Some(tag) = words.next() else { return Ok(None) };
    if ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].contains(&tag) {
        return Err(fault(tag, "this is a merge conflict".into(), "keep the lines of both sides"));
    }
    name::validate(tag).map_err(|error| fault(tag, format!("{} is not a legal tag name: {error}", quoted(tag)), ""))?;
    let ty = match words.next() {
        Some(word) => ValueType::from_name(word)
            .ok_or_else(|| fault(word, format!("unknown type {}", quoted(word)), &value::type_advice()))?,
        None => ValueType::U64,
    };
    match words.next() {
        Some(extra) => Err(fault(extra, format!("unexpected {}", quoted(extra)), "write one tag and its type a line")),
        None => Ok(Some((Spanned { value: tag.to_owned(), span: text.span_of(tag) }, ty))),
    }
}

/// The text of a lock that holds `shipped`.
pub fn render(shipped: &BTreeMap<String, ValueType>) -> String {
    shipped.iter().fold(HEADER.to_owned(), |mut text, (tag, ty)| {
        let _ = writeln!(text, "{tag} {ty}");
        text
    })
}
