//! What a plan does to one file.

use crate::workspace::SourceText;
use gptags_format::text::{Text, span_in};
use gptags_scan::Replacement;
use similar::{DiffTag, TextDiff};
use std::time::Duration;

/// What happens to one file: a list of [`replacements`](Self::replacements) in its text.
///
/// It also holds the bytes before and after, so that writing can tell whether the file has changed, and undo is exact.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// Its path from the root.
    pub path: String,
    /// What it held when it was read; `None` if it is created.
    pub before: Option<Vec<u8>>,
    /// What it will hold; `None` if it is deleted.
    pub after: Option<Vec<u8>>,
    /// `None` if the change was given as whole contents.
    replacements: Option<Vec<Replacement>>,
}

impl Change {
    /// Gives a file new contents.
    pub(crate) fn new(path: &str, before: Option<Vec<u8>>, after: Option<Vec<u8>>) -> Self {
        Self { path: path.to_owned(), before, after, replacements: None }
    }

    /// Replaces ranges that do not overlap, and keeps the file's encoding.
    pub(crate) fn replace(source: SourceText, mut replacements: Vec<Replacement>) -> Self {
        replacements.sort_by_key(|replacement| replacement.span.start);
        let old = source.text.as_str();
        let after = Some(source.encode(&Replacement::apply(&replacements, old, 0..old.len())));
        Self { replacements: Some(replacements), ..Self::new(source.text.path(), Some(source.bytes), after) }
    }

    /// The text before and after, which is empty where there is no file. `None` for a binary file.
    pub fn texts(&self) -> Option<(Text, Text)> {
        let decode = |bytes: &Option<Vec<u8>>| SourceText::decode(&self.path, bytes.clone().unwrap_or_default());
        let text = |bytes| decode(bytes).map(|source| source.text).filter(|text| !text.as_str().contains('\0'));
        Some((text(&self.before)?, text(&self.after)?))
    }

    /// The ranges of the text that change, in order. In a tag file they are whole lines.
    pub fn replacements(&self) -> Vec<Replacement> {
        if let Some(replacements) = &self.replacements {
            return replacements.clone();
        }
        let (before, after) = self.texts().unwrap_or_default();
        let (old, diff) = (before.as_str(), line_diff(&before, &after));
        let offset = |line: usize| diff.old_slices().get(line).map_or(old.len(), |line| span_in(old, line).start);
        let changed = diff.ops().iter().filter(|step| step.tag() != DiffTag::Equal);
        let replacements = changed.map(|step| Replacement {
            span: offset(step.old_range().start)..offset(step.old_range().end),
            text: diff.new_slices()[step.new_range()].concat(),
        });
        replacements.collect()
    }

    /// A unified diff of the text.
    pub fn diff(&self) -> String {
        let label =
            |bytes: &Option<_>, side| bytes.as_ref().map_or("/dev/null".into(), |_| format!("{side}/{}", self.path));
        let length = |bytes: &Option<Vec<u8>>| bytes.as_ref().map_or(0, Vec::len);
        let body = match self.texts() {
            Some((before, after)) => line_diff(&before, &after).unified_diff().to_string(),
            None => format!("Binary file: {} bytes before, {} after\n", length(&self.before), length(&self.after)),
        };
        format!("--- {}\n+++ {}\n{body}", label(&self.before, "a"), label(&self.after, "b"))
    }
}

/// Compares two texts line by line. After a time limit the diff is still right, only longer than it need be.
pub fn line_diff<'a>(before: &'a Text, after: &'a Text) -> TextDiff<'a, 'a, 'a, str> {
    TextDiff::configure().timeout(Duration::from_millis(300)).diff_lines(before.as_str(), after.as_str())
}
