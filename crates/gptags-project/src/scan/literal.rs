//! A value in a file, unescaped, and the way back to where each part of it is written.

use std::borrow::Cow;
use std::ops::Range;

/// How a value is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quoting {
    /// In double quotes, with backslash escapes.
    Backslash,
    /// In double quotes, which are doubled inside.
    Doubled,
    /// With XML's entities.
    Entities,
    /// As it is, where a double quote may stand too.
    Verbatim,
    /// As it is, where no double quote may stand.
    Tight,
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
            Self::Tight | Self::Bare => None,
        }
    }

    /// The character that an escape at the start of `rest` stands for, if any, and the escape's length.
    fn escape(self, rest: &str) -> Option<(Option<char>, usize)> {
        const ENTITIES: [(&str, char); 5] =
            [("&quot;", '"'), ("&lt;", '<'), ("&gt;", '>'), ("&amp;", '&'), ("&apos;", '\'')];
        let code = |digits: &str| char::from_u32(u32::from_str_radix(digits, 16).ok()?);
        match (self, rest.as_bytes()) {
            (Self::Doubled, [b'"', b'"', ..]) => Some((Some('"'), 2)),
            (Self::Entities, [b'&', ..]) => {
                ENTITIES.iter().find(|(name, _)| rest.starts_with(name)).map(|(name, c)| (Some(*c), name.len()))
            }
            (Self::Backslash, [b'\\', b'\r' | b'\n', ..]) => Some((None, rest.len() - rest[1..].trim_start().len())),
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

#[derive(Debug)]
pub(crate) struct Literal<'a> {
    pub text: Cow<'a, str>,
    pub quoting: Quoting,
    /// After each escape, and at the start: the offset in `text` and the one in the file.
    marks: Vec<(usize, usize)>,
}

impl<'a> Literal<'a> {
    pub fn new(file: &'a str, span: Range<usize>, quoting: Quoting) -> Self {
        let (written, mut marks) = (&file[span.clone()], vec![(0, span.start)]);
        let (mut text, mut done) = (String::new(), 0);
        for (at, _) in written.match_indices(['\\', '"', '&']) {
            if let Some((character, length)) = quoting.escape(&written[at..]).filter(|_| at >= done) {
                text += &written[done..at];
                text.extend(character);
                done = at + length;
                marks.push((text.len(), span.start + done));
            }
        }
        let text = if done == 0 { Cow::Borrowed(written) } else { Cow::Owned(text + &written[done..]) };
        Self { text, quoting, marks }
    }

    /// Where a part of `text` stands in the file.
    pub fn in_file(&self, span: Range<usize>) -> Range<usize> {
        let from = |mark: usize, offset: usize| self.marks[mark].1 + offset - self.marks[mark].0;
        let start = self.marks.partition_point(|mark| mark.0 <= span.start) - 1;
        // A continued line right after the part is not in it.
        let end = self
            .marks
            .partition_point(|mark| mark.0 < span.end)
            .min(self.marks.partition_point(|mark| mark.0 <= span.end) - 1);
        from(start, span.start)..from(end.max(start), span.end)
    }
}
