//! Converts between byte offsets and the protocol's positions, which count lines and UTF-16 code units.

use crate::protocol::{Position, Range};

/// The lines of a text. Offsets count from after a byte order mark, as the workspace's do.
pub(crate) struct Lines<'a> {
    text: &'a str,
    /// The offset of each line.
    starts: Vec<usize>,
    /// How many byte order marks were before the text. An editor that sends one counts it as a character.
    marks: usize,
    /// If so, a column is just a number of bytes, also in a file that is one huge line.
    is_ascii: bool,
}

impl<'a> Lines<'a> {
    pub fn new(whole: &'a str) -> Self {
        let text = whole.trim_start_matches('\u{feff}');
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\r', b'\n', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        let starts = std::iter::once(0).chain(ends.map(|end| end + 1)).collect();
        Self { text, starts, marks: whole[..whole.len() - text.len()].chars().count(), is_ascii: text.is_ascii() }
    }

    /// The text that the offsets are in.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// A position past the end of its line or of the text means that end.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(&start) = self.starts.get(line) else { return self.text.len() };
        let end = self.starts.get(line + 1).copied().unwrap_or(self.text.len());
        let mut left = character.saturating_sub(if line == 0 { self.marks } else { 0 });
        let passed = self.text[start..end].trim_end_matches(['\r', '\n']).chars().map_while(|character| {
            left = left.checked_sub(character.len_utf16())?;
            Some(character.len_utf8())
        });
        start + passed.sum::<usize>()
    }

    pub fn span(&self, range: Range) -> std::ops::Range<usize> {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        start.min(end)..start.max(end)
    }

    fn position(&self, offset: usize) -> Position {
        let offset = (0..=offset.min(self.text.len())).rfind(|&at| self.text.is_char_boundary(at)).unwrap_or(0);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let before = &self.text[self.starts[line]..offset];
        let units = if self.is_ascii { before.len() } else { before.encode_utf16().count() };
        Position { line, character: units + if line == 0 { self.marks } else { 0 } }
    }

    pub fn range(&self, span: &std::ops::Range<usize>) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }
}

/// Makes an editor's change to a text.
pub(crate) fn replace(text: &mut String, range: Range, new: &str) {
    // With a character in its place, a byte order mark can be edited like any other.
    let marks = text.len() - text.trim_start_matches('\u{feff}').len();
    let stand_in = (marks > 0).then(|| "\u{fffd}".repeat(marks / 3) + &text[marks..]);
    let span = Lines::new(stand_in.as_ref().unwrap_or(text)).span(range);
    text.replace_range(span, new);
}
