//! Converts between byte offsets and the protocol's positions, which count lines and UTF-16 code units.

use lsp_types::{Position, Range};
use ropey::Rope;

/// A text and its lines. A conversion takes logarithmic time, also in a file that is one huge line.
#[derive(Clone, Default)]
pub(crate) struct Lines(Rope);

impl Lines {
    pub fn new(text: &str) -> Self {
        Self(Rope::from_str(text))
    }

    pub fn text(&self) -> String {
        String::from(&self.0)
    }

    /// The workspace's offsets count from after a byte order mark, but an editor that sends one counts it as a character.
    pub fn start(&self) -> usize {
        self.0.get_char(0).filter(|&first| first == '\u{feff}').map_or(0, char::len_utf8)
    }

    /// The index of a character. A position past the end of its line or of the text means that end.
    fn index(&self, Position { line, character }: Position) -> usize {
        let Some(text) = self.0.get_line(line as usize) else { return self.0.len_chars() };
        let ending = text.chars_at(text.len_chars()).reversed().take_while(|last| matches!(last, '\r' | '\n')).count();
        let units = (character as usize).min(text.len_utf16_cu() - ending);
        self.0.line_to_char(line as usize) + text.utf16_cu_to_char(units)
    }

    fn indexes(&self, range: Range) -> std::ops::Range<usize> {
        let (start, end) = (self.index(range.start), self.index(range.end));
        start.min(end)..start.max(end)
    }

    pub fn span(&self, range: Range) -> std::ops::Range<usize> {
        let (indexes, offset) = (self.indexes(range), |index| self.0.char_to_byte(index).saturating_sub(self.start()));
        offset(indexes.start)..offset(indexes.end)
    }

    fn position(&self, offset: usize) -> Position {
        let index = self.0.byte_to_char((self.start() + offset).min(self.0.len_bytes()));
        let line = self.0.char_to_line(index);
        let units = self.0.char_to_utf16_cu(index) - self.0.char_to_utf16_cu(self.0.line_to_char(line));
        Position::new(line as u32, units as u32)
    }

    pub fn range(&self, span: &std::ops::Range<usize>) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    /// Makes an editor's change.
    pub fn replace(&mut self, range: Range, new: &str) {
        let indexes = self.indexes(range);
        self.0.remove(indexes.clone());
        self.0.insert(indexes.start, new);
    }
}
