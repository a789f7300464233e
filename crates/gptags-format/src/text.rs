//! Text files as people save them, and positions in them.

use crate::diagnostic::{Diagnostic, Excerpt, Kind, Place};
use crate::limits;
use std::borrow::Cow;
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
    /// UTF-16.
    Utf16 {
        /// Whether the high byte comes first.
        big_endian: bool,
        /// Whether the file starts with a byte order mark.
        bom: bool,
    },
}

impl Encoding {
    /// The encoding of a file, and its bytes after any byte order mark.
    fn of(bytes: &[u8]) -> (Self, &[u8]) {
        let utf16 = |big_endian, bom| Self::Utf16 { big_endian, bom };
        match bytes {
            [0xef, 0xbb, 0xbf, body @ ..] => (Self::Utf8Bom, body),
            [0xff, 0xfe, body @ ..] => (utf16(false, true), body),
            [0xfe, 0xff, body @ ..] => (utf16(true, true), body),
            // Our files start with an ASCII character, which has a zero byte in UTF-16.
            [1..=0x7f, 0, ..] => (utf16(false, false), bytes),
            [0, 1..=0x7f, ..] => (utf16(true, false), bytes),
            _ => (Self::Utf8, bytes),
        }
    }

    /// The text up to the first invalid byte, and whether that is all of it.
    fn decode(self, body: &[u8]) -> (String, bool) {
        let Self::Utf16 { big_endian, .. } = self else {
            let valid =
                std::str::from_utf8(body).unwrap_or_else(|_| body.utf8_chunks().next().map_or("", |it| it.valid()));
            return (valid.to_owned(), valid.len() == body.len());
        };
        let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let units = body.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]));
        let text: String = char::decode_utf16(units).map_while(Result::ok).collect();
        let is_whole = 2 * text.encode_utf16().count() == body.len();
        (text, is_whole)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Utf8 | Self::Utf8Bom => "UTF-8",
            Self::Utf16 { big_endian: true, .. } => "UTF-16BE",
            Self::Utf16 { big_endian: false, .. } => "UTF-16LE",
        }
    }

    /// The bytes of `text` in this encoding, so that an edited file is saved as it was.
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8Bom => ["\u{feff}", text].concat().into(),
            Self::Utf16 { big_endian, bom } => (bom.then_some(0xfeff).into_iter().chain(text.encode_utf16()))
                .flat_map(if big_endian { u16::to_be_bytes } else { u16::to_le_bytes })
                .collect(),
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

    /// Decodes UTF-8 or UTF-16, with or without a byte order mark.
    pub fn decode(path: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        if bytes.len() > limits::FILE_BYTES {
            let message = format!("the file is larger than the limit of {} MiB", limits::FILE_BYTES >> 20);
            return Err(Diagnostic::error(Kind::Limit, message).help("split it").in_file(path));
        }
        let (encoding, body) = Encoding::of(bytes);
        let (mut decoded, is_whole) = encoding.decode(body);
        // Joining or converting files can leave a second mark.
        decoded.drain(..decoded.len() - decoded.trim_start_matches('\u{feff}').len());
        let (end, text) = (decoded.len(), Self { encoding, ..Self::new(path, decoded) });
        if is_whole {
            return Ok(text);
        }
        let message = format!("the file is not valid {} here", encoding.name());
        Err(Diagnostic::error(Kind::Unreadable, message).help("save it as UTF-8").at(&text, end..end))
    }

    /// Decodes a file in a code page, unless it is too large or a byte order mark says that it is in none.
    ///
    /// The caller brings the decoder, since its tables would make every game 200 KB larger.
    pub fn from_code_page<'a>(
        path: &str,
        bytes: &'a [u8],
        decode: impl FnOnce(&'a [u8]) -> Option<Cow<'a, str>>,
    ) -> Option<Self> {
        let has_bom = Encoding::of(bytes).1.len() < bytes.len();
        if has_bom || bytes.len() > limits::FILE_BYTES {
            return None;
        }
        Some(Self::new(path, decode(bytes)?.into_owned()))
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
