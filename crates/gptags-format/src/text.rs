//! Text files as people save them, and positions in them.

use crate::fault::{Fault, Kind, Place};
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
    /// UTF-16.
    Utf16 {
        /// Whether the high byte comes first.
        big_endian: bool,
        /// Whether the file starts with a byte order mark.
        bom: bool,
    },
}

impl Encoding {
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
    /// Made at the first fault, so that a clean file does not pay for it.
    marks: OnceLock<Vec<Cursor>>,
}

/// The line and column, from 0, at some offset.
#[derive(Clone, Copy, Debug, Default)]
struct Cursor {
    line: usize,
    column: usize,
}

/// Bytes between two remembered positions. It keeps a place cheap in a file that is one huge line.
const STRIDE: usize = 256;

impl Text {
    /// Text that is decoded already. `path` is what faults call the file.
    pub fn new(path: &str, text: String) -> Self {
        Self { path: path.to_owned(), text, ..Self::default() }
    }

    /// Decodes UTF-8 or UTF-16, with or without a byte order mark.
    pub fn decode(path: &str, bytes: &[u8]) -> Result<Self, Fault> {
        let whole = |kind, message: &str, help| Err(Place::start_of(path).fault(kind, message, help));
        if bytes.len() > limits::FILE_BYTES {
            let message = format!("the file is larger than the limit of {} MiB", limits::FILE_BYTES >> 20);
            return whole(Kind::Limit, &message, "split it");
        }
        let utf16 = |big_endian, bom| Encoding::Utf16 { big_endian, bom };
        let (encoding, body) = match bytes {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
                return whole(Kind::Unreadable, "the file is UTF-32", "save it as UTF-8");
            }
            [0xef, 0xbb, 0xbf, body @ ..] => (Encoding::Utf8Bom, body),
            [0xff, 0xfe, body @ ..] => (utf16(false, true), body),
            [0xfe, 0xff, body @ ..] => (utf16(true, true), body),
            [1..=0x7f, 0, ..] => (utf16(false, false), bytes),
            [0, 1..=0x7f, ..] => (utf16(true, false), bytes),
            _ => (Encoding::Utf8, bytes),
        };
        let decoded = match encoding {
            Encoding::Utf16 { big_endian, .. } => decode_utf16(body, big_endian),
            _ => decode_utf8(body),
        };
        match decoded {
            // Joining or converting files can leave a second mark.
            Ok(text) if text.starts_with('\u{feff}') => {
                Ok(Self { encoding, ..Self::new(path, text.trim_start_matches('\u{feff}').to_owned()) })
            }
            Ok(text) => Ok(Self { encoding, ..Self::new(path, text) }),
            Err((readable, message)) => {
                let end = readable.len();
                Err(Self::new(path, readable).place(end..end).fault(Kind::Unreadable, message, "save it as UTF-8"))
            }
        }
    }

    /// What faults call the file.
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

    /// The place of a span of byte offsets.
    pub fn place(&self, span: Range<usize>) -> Place {
        let len = self.text.len();
        let marks = self.marks.get_or_init(|| {
            let mut cursor = Cursor::default();
            (0..=len / STRIDE)
                .map(|mark| {
                    let here = cursor;
                    cursor = self.advance(cursor, mark * STRIDE..len.min((mark + 1) * STRIDE));
                    here
                })
                .collect()
        });
        let start = span.start.min(len);
        let cursor = self.advance(marks[start / STRIDE], start - start % STRIDE..start);
        Place { path: self.path.clone(), span, line: cursor.line + 1, column: cursor.column + 1 }
    }

    fn advance(&self, mut cursor: Cursor, over: Range<usize>) -> Cursor {
        let bytes = self.text.as_bytes();
        for at in over {
            match bytes[at] {
                b'\r' if bytes.get(at + 1) == Some(&b'\n') => {}
                b'\r' | b'\n' => cursor = Cursor { line: cursor.line + 1, column: 0 },
                0x80..=0xbf => {}
                _ => cursor.column += 1,
            }
        }
        cursor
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

/// On failure: the text before the fault, and what the fault is.
type Decoded = Result<String, (String, String)>;

fn decode_utf8(bytes: &[u8]) -> Decoded {
    std::str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
        let (good, bad) = bytes.split_at(error.valid_up_to());
        let message = format!("the file is not UTF-8: byte 0x{:02X} may be from a Windows code page", bad[0]);
        (String::from_utf8_lossy(good).into_owned(), message)
    })
}

fn decode_utf16(bytes: &[u8], big_endian: bool) -> Decoded {
    let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
    let mut text = String::with_capacity(bytes.len() / 2);
    for character in char::decode_utf16(bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]))) {
        match character {
            Ok(character) => text.push(character),
            Err(_) => return Err((text, "the file is damaged UTF-16: half of a character is missing".into())),
        }
    }
    if bytes.len() % 2 == 1 { Err((text, "the file is UTF-16 that is cut short".into())) } else { Ok(text) }
}
