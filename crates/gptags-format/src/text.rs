//! Text files as people save them, and positions in them.

use crate::diagnostic::{Diagnostic, Excerpt, Kind, Place};
use crate::limits;
use std::ops::Range;
use std::sync::OnceLock;

/// How a file's text is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    /// UTF-8.
    #[default]
    Utf8,
    /// UTF-8 after a byte order mark.
    Utf8Bom,
    /// UTF-16 after a byte order mark.
    Utf16 {
        /// Whether the high byte comes first.
        big_endian: bool,
    },
}

impl Encoding {
    /// The bytes of `text` in this encoding, so that an edited file is saved as it was.
    #[inline]
    pub fn encode(self, text: &str) -> Vec<u8> {
        let marked = || ["\u{feff}", text].concat();
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8Bom => marked().into(),
            Self::Utf16 { big_endian: true } => marked().encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Self::Utf16 { big_endian: false } => marked().encode_utf16().flat_map(u16::to_le_bytes).collect(),
        }
    }
}

/// A decoded text file.
#[derive(Clone, Debug, Default)]
pub struct Text {
    path: String,
    text: String,
    encoding: Encoding,
    /// The position at every [`CHECKPOINT_BYTES`]. It is filled on first use, so a clean file does not pay for it.
    checkpoints: OnceLock<Vec<Position>>,
}

/// A line and a column, both from 0.
#[derive(Clone, Copy, Debug, Default)]
struct Position {
    line: usize,
    column: usize,
}

/// Finding a position reads at most this many bytes, even in a file that is one huge line.
const CHECKPOINT_BYTES: usize = 256;

/// A line that goes on for this many bytes before or after a place is not copied into an excerpt.
const EXCERPT_REACH: usize = 400;

impl Text {
    /// Text that is decoded already. Diagnostics call the file `path`.
    pub fn new(path: &str, text: String) -> Self {
        Self { path: path.to_owned(), text, ..Self::default() }
    }

    /// Decodes UTF-8, or UTF-16 after its byte order mark.
    pub fn decode(path: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        if bytes.len() > limits::FILE_BYTES {
            let message = format!("the file is larger than the limit of {} MiB", limits::FILE_BYTES >> 20);
            return Err(Diagnostic::error(Kind::Limit, message).help("split it").in_file(path));
        }
        let text = |decoded: &str, encoding| Self {
            encoding,
            ..Self::new(path, decoded.trim_start_matches('\u{feff}').to_owned())
        };
        let error = |what: &str, likely: &str, valid: &str| {
            let help = format!("save it as UTF-8, or convert it, as with `cargo gptags fmt --encoding {likely}`");
            let valid = text(valid, Encoding::Utf8);
            let end = valid.text.len();
            Diagnostic::error(Kind::Unreadable, format!("the file {what}")).help(help).at(&valid, end..end)
        };
        let unmarked = "looks like UTF-16 without a byte order mark";
        match *bytes {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
                let big_endian = bytes[0] == 0xfe;
                let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
                let units = Vec::from_iter(bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])));
                let decoded = String::from_utf16(&units).ok().filter(|_| bytes.len() % 2 == 0);
                let damaged =
                    || Diagnostic::error(Kind::Unreadable, "the file is not valid UTF-16").help("save it as UTF-8");
                Ok(text(&decoded.ok_or_else(|| damaged().in_file(path))?, Encoding::Utf16 { big_endian }))
            }
            [0, ..] => Err(error(unmarked, "utf-16be", "")),
            [_, 0, ..] => Err(error(unmarked, "utf-16le", "")),
            _ => match std::str::from_utf8(bytes) {
                Ok(decoded) if decoded.starts_with('\u{feff}') => Ok(text(decoded, Encoding::Utf8Bom)),
                Ok(decoded) => Ok(text(decoded, Encoding::Utf8)),
                Err(invalid) => {
                    let valid = String::from_utf8_lossy(&bytes[..invalid.valid_up_to()]);
                    Err(error("is not valid UTF-8 here", "windows-1252", &valid))
                }
            },
        }
    }

    /// The name that diagnostics give the file.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The text, without a byte order mark and with its own line endings.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// How the file was stored.
    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// The line and column at which a span of byte offsets starts.
    pub fn place(&self, span: Range<usize>) -> Place {
        let start = span.start.min(self.text.len());
        let checkpoint = self.checkpoints.get_or_init(|| self.find_checkpoints())[start / CHECKPOINT_BYTES];
        let Position { line, column } = self.advance(checkpoint, start - start % CHECKPOINT_BYTES..start);
        Place { path: self.path.clone(), line: line + 1, column: column + 1, excerpt: self.excerpt(span) }
    }

    fn find_checkpoints(&self) -> Vec<Position> {
        let mut checkpoints = vec![Position::default()];
        for nth in 0..self.text.len() / CHECKPOINT_BYTES {
            checkpoints.push(self.advance(checkpoints[nth], nth * CHECKPOINT_BYTES..(nth + 1) * CHECKPOINT_BYTES));
        }
        checkpoints
    }

    fn advance(&self, mut position: Position, over: Range<usize>) -> Position {
        let bytes = self.text.as_bytes();
        for at in over {
            match bytes[at] {
                b'\r' if bytes.get(at + 1) == Some(&b'\n') => {}
                b'\r' | b'\n' => position = Position { line: position.line + 1, column: 0 },
                // The later bytes of a character.
                0x80..=0xbf => {}
                _ => position.column += 1,
            }
        }
        position
    }

    fn excerpt(&self, span: Range<usize>) -> Option<Excerpt> {
        let (before, after) = self.text.split_at_checked(span.start).filter(|_| !self.text.is_empty())?;
        let in_line = |byte: &u8| !matches!(byte, b'\r' | b'\n');
        let back = before.bytes().rev().take(EXCERPT_REACH).take_while(in_line).count();
        let ahead = after.bytes().take(EXCERPT_REACH).take_while(in_line).count();
        (back < EXCERPT_REACH && ahead < EXCERPT_REACH).then(|| Excerpt {
            line: self.text[span.start - back..span.start + ahead].to_owned(),
            span: back..back + span.len().min(ahead),
        })
    }

    /// The byte offsets of `part`, which must be a slice of this text.
    pub fn span_of(&self, part: &str) -> Range<usize> {
        span_in(&self.text, part)
    }
}

/// The byte offsets of `part`, which must be a slice of `whole`.
pub fn span_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr() as usize - whole.as_ptr() as usize;
    start..start + part.len()
}
