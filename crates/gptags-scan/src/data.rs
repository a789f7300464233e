//! Finds the values in data files and scripts. It need not understand their structure, only where text stands.

use crate::literal::Quoting;
use crate::rust::lex::{self, Kind, Token};
use crate::syntax::Syntax;
use std::ops::Range;

/// The span of a value without its quotes, and how it is written.
pub(crate) type Value = (Range<usize>, Quoting);

/// The value of a Rust or RON token, if it is a string.
pub(crate) fn string_value(token: &Token) -> Option<Value> {
    let quoting = match token.kind {
        Kind::Str => Quoting::Backslash,
        Kind::RawStr(true) => Quoting::Verbatim,
        Kind::RawStr(false) => Quoting::NoQuotesInside,
        _ => return None,
    };
    Some((token.span.clone(), quoting))
}

pub(crate) fn values(text: &str, syntax: Syntax) -> Vec<Value> {
    let mut reader = Reader { text, at: 0, values: Vec::new() };
    match syntax {
        Syntax::Prose => {}
        Syntax::Rust | Syntax::Ron => return lex::tokens(text).iter().filter_map(string_value).collect(),
        Syntax::Braces | Syntax::Hashes | Syntax::Lua | Syntax::Unknown => reader.strings(syntax),
        Syntax::Yaml | Syntax::Lines => reader.lines(syntax),
        Syntax::Table => reader.table(),
        Syntax::Xml => reader.xml(),
    }
    reader.values
}

struct Reader<'a> {
    text: &'a str,
    /// The next byte, which may be in the middle of a character.
    at: usize,
    values: Vec<Value>,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at.min(self.text.len())..]
    }

    fn skip_line(&mut self) {
        self.at += self.rest().iter().take_while(|byte| !matches!(byte, b'\r' | b'\n')).count();
    }

    /// Passes `open` bytes, and then all up to and including `close`; returns what is between.
    fn until(&mut self, open: usize, close: &str) -> Range<usize> {
        let start = self.at + open;
        let end = self.text[start..].find(close).map_or(self.text.len(), |length| start + length);
        self.at = end + close.len();
        start..end
    }

    /// Takes the string that starts here, or only the quote if the line has no closing one.
    fn string(&mut self, quoting: Quoting) {
        let (rest, mut length) = (self.rest(), 1);
        while length < rest.len() && rest[length] != rest[0] && !matches!(rest[length], b'\r' | b'\n') {
            length += if rest[length] == b'\\' && quoting == Quoting::Backslash { 2 } else { 1 };
        }
        if rest.get(length) == Some(&rest[0]) {
            self.values.push((self.at + 1..self.at + length, quoting));
            self.at += length;
        }
        self.at += 1;
    }

    fn strings(&mut self, syntax: Syntax) {
        loop {
            match (self.rest(), syntax) {
                ([], _) => return,
                ([b'/', b'/', ..], Syntax::Braces) | ([b'#', ..], Syntax::Hashes) => self.skip_line(),
                ([b'/', b'*', ..], Syntax::Braces) => drop(self.until(2, "*/")),
                ([b'-', b'-', ..], Syntax::Lua) => {
                    self.at += 2;
                    if self.long_bracket().is_none() {
                        self.skip_line();
                    }
                }
                ([b'[', ..], Syntax::Lua) => match self.long_bracket() {
                    Some(span) => self.values.push((span, Quoting::Verbatim)),
                    None => self.at += 1,
                },
                ([b'"', b'"', b'"', ..], Syntax::Hashes) => {
                    let span = self.until(3, "\"\"\"");
                    self.values.push((span, Quoting::Backslash));
                }
                ([b'\'', b'\'', b'\'', ..], Syntax::Hashes) => {
                    let span = self.until(3, "'''");
                    self.values.push((span, Quoting::Verbatim));
                }
                ([b'\'', ..], Syntax::Hashes) => self.string(Quoting::Verbatim),
                ([b'"', ..], _) | ([b'\'' | b'`', ..], Syntax::Braces | Syntax::Lua) => self.string(Quoting::Backslash),
                _ => self.at += 1,
            }
        }
    }

    /// Takes Lua's `[[..]]` or `[==[..]==]`.
    fn long_bracket(&mut self) -> Option<Range<usize>> {
        let inner = self.rest().strip_prefix(b"[")?;
        let level = inner.iter().take_while(|&&byte| byte == b'=').count();
        (inner.get(level) == Some(&b'[')).then(|| self.until(level + 2, &format!("]{}]", "=".repeat(level))))
    }

    /// Takes a value without quotes, up to where `ends` holds or the line does.
    fn bare(&mut self, ends: impl Fn(&[u8], usize) -> bool) {
        let rest = self.rest();
        let length =
            (1..rest.len()).find(|&at| matches!(rest[at], b'\r' | b'\n') || ends(rest, at)).unwrap_or(rest.len());
        self.values.push((self.at..self.at + length, Quoting::Bare));
        self.at += length;
    }

    /// YAML's scalars, or the keys and values of an `.ini`.
    fn lines(&mut self, syntax: Syntax) {
        let spaced = |rest: &[u8], at: usize| rest.get(at).is_none_or(u8::is_ascii_whitespace);
        let (yaml, mut depth, mut keyed) = (syntax == Syntax::Yaml, 0usize, false);
        loop {
            let rest = self.rest();
            match rest {
                [] => return,
                [b'#', ..] => self.skip_line(),
                [b';', ..] | [b'/', b'/', ..] if !yaml => self.skip_line(),
                [b'"', ..] => self.string(Quoting::Backslash),
                [b'\'', ..] => self.string(Quoting::Verbatim),
                [b'|' | b'>', ..] if yaml => self.block_scalar(),
                [b'!' | b'&', ..] if yaml => self.at += (0..).take_while(|&at| !spaced(rest, at)).count(),
                [byte, ..] if byte.is_ascii_whitespace() || b"[]{},:-=".contains(byte) => {
                    depth =
                        (depth + usize::from(b"[{".contains(byte))).saturating_sub(usize::from(b"]}".contains(byte)));
                    keyed = (keyed || *byte == b'=') && !matches!(byte, b'\r' | b'\n');
                    self.at += 1;
                }
                _ => self.bare(|rest, at| match rest[at] {
                    b':' => spaced(rest, at + 1),
                    b'#' => spaced(rest, at - 1),
                    b',' | b']' | b'}' => depth > 0,
                    b';' => !yaml,
                    b'=' => !yaml && !keyed && !b"<>!=+-*/".contains(&rest[at - 1]) && rest.get(at + 1) != Some(&b'='),
                    b'"' => !yaml && rest[at - 1] == b'=',
                    _ => false,
                }),
            }
        }
    }

    /// Takes the lines after YAML's `|` or `>` that are indented further than its own.
    fn block_scalar(&mut self) {
        let indent = |line: &str| line.len() - line.trim_start_matches([' ', '-']).len();
        let own = indent(self.text[..self.at].rsplit(['\r', '\n']).next().unwrap_or_default());
        let is_item = self.text[..self.at].trim_end_matches(' ').ends_with('-');
        self.skip_line();
        let inside =
            |line: &&str| line.trim().is_empty() || line.len() - line.trim_start().len() + usize::from(is_item) > own;
        let length: usize = self.text[self.at..].split_inclusive('\n').take_while(inside).map(str::len).sum();
        self.values.push((self.at..self.at + length, Quoting::Verbatim));
        self.at += length;
    }

    fn table(&mut self) {
        loop {
            match self.rest() {
                [] => return,
                [b',' | b';' | b'\t' | b'\r' | b'\n' | b' ', ..] => self.at += 1,
                [b'"', ..] => {
                    let mut span = self.until(1, "\"");
                    while self.rest().starts_with(b"\"") {
                        span.end = self.until(1, "\"").end;
                    }
                    self.values.push((span, Quoting::Doubled));
                }
                _ => self.bare(|rest, at| matches!(rest[at], b',' | b';' | b'\t')),
            }
        }
    }

    fn xml(&mut self) {
        let mut in_tag = false;
        loop {
            match self.rest() {
                [] => return,
                [b'<', b'!', b'-', b'-', ..] => drop(self.until(4, "-->")),
                rest if rest.starts_with(b"<![CDATA[") => {
                    let span = self.until(9, "]]>");
                    self.values.push((span, Quoting::Verbatim));
                }
                [b'"' | b'\'', ..] if in_tag => self.string(Quoting::Entities),
                [b'>', ..] if in_tag => {
                    let span = self.until(1, "<");
                    (self.at, in_tag) = (span.end, false);
                    self.values.push((span, Quoting::Entities));
                }
                [byte, ..] => {
                    in_tag |= *byte == b'<';
                    self.at += 1;
                }
            }
        }
    }
}
