//! JSON values with their positions, for faults that point and for edits that leave the rest of a file alone.

use crate::fault::{self, Fault, Kind};
use crate::text::{Text, span_in};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::fmt;
use std::ops::Range;

/// A value in a text that is known to be JSON.
#[derive(Clone, Copy, Debug)]
pub struct Value<'a> {
    whole: &'a str,
    raw: &'a str,
}

impl<'a> Value<'a> {
    /// The one value that is all of `text`.
    pub fn parse(text: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str::<&RawValue>(text).map(|raw| Self { whole: text, raw: raw.get() })
    }

    /// The value as it is written.
    pub fn raw(self) -> &'a str {
        self.raw
    }

    /// Its byte offsets in the whole text, with a string's quotes.
    pub fn span(self) -> Range<usize> {
        span_in(self.whole, self.raw)
    }

    /// What it is, for a message: "a string", "a list".
    pub fn kind(self) -> &'static str {
        match self.raw.as_bytes().first() {
            Some(b'"') => "a string",
            Some(b'[') => "a list",
            Some(b'{') => "an object",
            Some(b't' | b'f') => "a boolean",
            Some(b'n') => "null",
            _ => "a number",
        }
    }

    /// The value, if it is `true` or `false`.
    pub fn as_bool(self) -> Option<bool> {
        self.raw.parse().ok()
    }

    /// The value, unescaped, if it is a string.
    pub fn as_string(self) -> Option<String> {
        let [b'"', inner @ .., b'"'] = self.raw.as_bytes() else { return None };
        if inner.contains(&b'\\') {
            serde_json::from_str(self.raw).ok()
        } else {
            Some(self.raw[1..=inner.len()].to_owned())
        }
    }

    /// The items, if it is a list.
    pub fn items(self) -> Option<Vec<Self>> {
        let items: Vec<&RawValue> = serde_json::from_str(self.raw).ok()?;
        Some(items.into_iter().map(|raw| self.inner(raw)).collect())
    }

    /// The keys and values in their order, repeats included, if it is an object.
    pub fn members(self) -> Option<Vec<(Self, Self)>> {
        let Members(members) = serde_json::from_str(self.raw).ok()?;
        Some(members.into_iter().map(|(key, value)| (self.inner(key), self.inner(value))).collect())
    }

    fn inner(self, raw: &'a RawValue) -> Self {
        Self { whole: self.whole, raw: raw.get() }
    }
}

#[derive(Default)]
struct Members<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

/// Reports each comment and trailing comma, and returns the text with spaces in their place, so that the faults
/// behind them are found in the same run.
pub(crate) fn blank_extensions(text: &Text, faults: &mut Vec<Fault>) -> String {
    let source = text.as_str();
    let mut bytes = source.as_bytes().to_vec();
    let mut comma = None;
    let mut at = 0;
    while at < bytes.len() {
        let mut end = at + 1;
        let comment_end = match bytes[at..] {
            [b'/', b'/', ..] | [b'#', ..] => Some(source[at..].find(['\r', '\n']).map_or(bytes.len(), |n| at + n)),
            [b'/', b'*', ..] => Some(source[at + 2..].find("*/").map_or(bytes.len(), |n| at + n + 4)),
            _ => None,
        };
        if let Some(comment_end) = comment_end {
            end = comment_end;
            let help = "remove it, or describe a tag in the \"comments\" field";
            fault::add(faults, || text.place(at..end).fault(Kind::Syntax, "JSON has no comments", help));
            bytes[at..end].fill(b' ');
        } else if !bytes[at].is_ascii_whitespace() {
            if let (Some(comma), b']' | b'}') = (comma, bytes[at]) {
                let place = || text.place(comma..comma + 1);
                fault::add(faults, || place().fault(Kind::Syntax, "JSON allows no trailing comma", "remove it"));
                bytes[comma] = b' ';
            }
            comma = (bytes[at] == b',').then_some(at);
            if bytes[at] == b'"' {
                while end < bytes.len() && !matches!(bytes[end], b'"' | b'\n') {
                    end += if bytes[end] == b'\\' { 2 } else { 1 };
                }
                end += 1;
            }
        }
        at = end;
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The fault for an error from parsing `parsed`, which has the offsets of `text`.
pub fn syntax_fault(text: &Text, parsed: &str, error: &serde_json::Error) -> Fault {
    let line_start: usize = parsed.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let mut at = if error.is_eof() { parsed.trim_end().len() } else { (line_start + error.column()).saturating_sub(1) };
    while !text.as_str().is_char_boundary(at) {
        at -= 1;
    }
    let found = text.as_str()[at..].chars().next().filter(|_| !error.is_eof());
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    let help = match found {
        None if parsed.trim().is_empty() => {
            "the file is empty; start it with {\"registered\": true, \"tags\": []}".into()
        }
        None => "the file is cut short, or a closing bracket or quote is missing".into(),
        Some(_) if cause == "invalid escape" => "write a backslash in a string as \\\\".into(),
        Some(_) if cause.starts_with("control character") => {
            "close the string's quote; inside one, write a line break as \\n and a tab as \\t".into()
        }
        Some(quote @ ('\'' | '\u{2018}' | '\u{2019}' | '\u{201c}' | '\u{201d}')) => {
            format!("write straight double quotes (\") instead of {quote}")
        }
        Some('<' | '=' | '>') if ["<<<<", "====", ">>>>"].iter().any(|mark| text.as_str()[at..].starts_with(mark)) => {
            "resolve this merge conflict".into()
        }
        Some('`') if text.as_str()[at..].starts_with("```") => "remove the Markdown fences around the JSON".into(),
        Some('"') if cause.starts_with("expected `,`") => "add the comma that is missing before this".into(),
        Some(other) if other.is_ascii_alphabetic() && at == 0 => {
            "write the file like {\"registered\": true, \"tags\": [\"Effects.Buff\"]}".into()
        }
        Some(other) if other.is_ascii_alphabetic() => {
            "put names in double quotes, and write true and false in lower case".into()
        }
        Some(other) if other.is_ascii_graphic() || other.is_ascii_whitespace() => {
            "check the quotes, commas and brackets here".into()
        }
        Some(other) => format!("remove the character U+{:04X}", u32::from(other)),
    };
    let span = at..at + found.map_or(0, char::len_utf8);
    text.place(span).fault(Kind::Syntax, format!("broken JSON: {cause}"), help)
}
