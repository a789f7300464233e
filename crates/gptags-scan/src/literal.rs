//! Resolves the escapes in a value, and remembers where each part of it stands in the file.

use gptags_format::rule::Local;
use std::ops::Range;

/// How a value is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quoting {
    /// In double quotes, with backslash escapes.
    Backslash,
    /// In double quotes, which are doubled inside.
    Doubled,
    /// With XML's entities.
    Entities,
    /// Without escapes. It may hold a double quote.
    Verbatim,
    /// Without escapes. It cannot hold a double quote.
    #[default]
    NoQuotesInside,
    /// Without quotes, so that `true` or `1.5` would not be text at all.
    Bare,
}

impl Quoting {
    /// How to write a double quote.
    pub fn quote(self) -> Option<&'static str> {
        match self {
            Self::Backslash => Some("\\\""),
            Self::Doubled => Some("\"\""),
            Self::Entities => Some("&quot;"),
            Self::Verbatim => Some("\""),
            Self::NoQuotesInside | Self::Bare => None,
        }
    }

    /// The character that an escape at the start of `rest` stands for, if any, and the escape's length.
    fn escape(self, rest: &str) -> Option<(Option<char>, usize)> {
        const ENTITIES: [(&str, char); 5] =
            [("&quot;", '"'), ("&lt;", '<'), ("&gt;", '>'), ("&amp;", '&'), ("&apos;", '\'')];
        let code = |digits: &str| char::from_u32(u32::from_str_radix(digits, 16).ok()?);
        match (self, rest.as_bytes()) {
            (Self::Doubled, [b'"', b'"', ..]) => Some((Some('"'), 2)),
            (Self::Entities, [b'&', b'#', digits @ ..]) => {
                let number = &rest[2..2 + digits.iter().take(9).position(|&byte| byte == b';')?];
                let character = number.strip_prefix('x').map_or_else(|| char::from_u32(number.parse().ok()?), code);
                Some((Some(character?), number.len() + 3))
            }
            (Self::Entities, [b'&', ..]) => {
                ENTITIES.iter().find(|(name, _)| rest.starts_with(name)).map(|(name, c)| (Some(*c), name.len()))
            }
            (Self::Backslash, [b'\\', b'\r' | b'\n', ..]) => Some((None, rest.len() - rest[1..].trim_start().len())),
            (Self::Backslash, [b'\\', b'z', ..]) => Some((None, rest.len() - rest[2..].trim_ascii_start().len())),
            (Self::Backslash, [b'\\', b'n' | b'r', ..]) => Some((Some('\n'), 2)),
            (Self::Backslash, [b'\\', b't', ..]) => Some((Some('\t'), 2)),
            (Self::Backslash, [b'\\', b'x', ..]) => Some((Some(code(rest.get(2..4)?)?), 4)),
            (Self::Backslash, [b'\\', b'u', b'{', digits @ ..]) => {
                let length = digits.iter().take(7).position(|&byte| byte == b'}')?;
                Some((Some(code(&rest[3..3 + length])?), length + 4))
            }
            (Self::Backslash, [b'\\', b'u', ..]) => Some((Some(code(rest.get(2..6)?)?), 6)),
            (Self::Backslash, [b'\\', byte @ (b'"' | b'\'' | b'\\' | b'/'), ..]) => Some((Some(char::from(*byte)), 2)),
            _ => None,
        }
    }
}

/// A value with its escapes resolved.
#[derive(Debug)]
pub(crate) struct Literal {
    pub text: String,
    pub quoting: Quoting,
    /// The names that `let` has given before it, in a list of statements.
    pub locals: Vec<Local>,
    /// The offset in the file at which it starts.
    start: usize,
    marks: Vec<Mark>,
}

/// Where an escape ends.
#[derive(Debug)]
struct Mark {
    in_text: usize,
    in_file: usize,
    /// False for a backslash and a line break, which stand for nothing.
    is_character: bool,
}

impl Literal {
    pub fn new(file: &str, span: Range<usize>, quoting: Quoting) -> Self {
        let (written, mut marks) = (&file[span.clone()], Vec::new());
        let (mut text, mut done) = (String::new(), 0);
        for (at, _) in written.match_indices(['\\', '"', '&']) {
            if let Some((character, length)) = quoting.escape(&written[at..]).filter(|_| at >= done) {
                text += &written[done..at];
                text.extend(character);
                done = at + length;
                marks.push(Mark { in_text: text.len(), in_file: span.start + done, is_character: character.is_some() });
            }
        }
        text += &written[done..];
        Self { text, quoting, locals: Vec::new(), start: span.start, marks }
    }

    pub fn with_locals(self, locals: &[Local]) -> Self {
        Self { locals: locals.to_vec(), ..self }
    }

    /// Where all of `text` stands in the file.
    pub fn span(&self) -> Range<usize> {
        self.in_file(0..self.text.len())
    }

    /// All that stands between its quotes. Unlike [`span`](Self::span), this counts escaped line breaks at its ends.
    pub fn written_span(&self) -> Range<usize> {
        let end = |mark: &Mark| mark.in_file + self.text.len() - mark.in_text;
        self.start..self.marks.last().map_or(self.start + self.text.len(), end)
    }

    /// Where a part of `text` stands in the file.
    pub fn in_file(&self, span: Range<usize>) -> Range<usize> {
        let after = |marks: usize, offset: usize| {
            self.marks[..marks].last().map_or(self.start + offset, |mark| mark.in_file + offset - mark.in_text)
        };
        let before_start = self.marks.partition_point(|mark| mark.in_text <= span.start);
        // An escape that ends the part belongs to it, but a backslash and line break right after the part do not.
        let before_end = self.marks.partition_point(|mark| mark.in_text < span.end);
        let ends_in_escape =
            self.marks.get(before_end).is_some_and(|mark| mark.in_text == span.end && mark.is_character);
        after(before_start, span.start)..after((before_end + usize::from(ends_in_escape)).max(before_start), span.end)
    }
}
