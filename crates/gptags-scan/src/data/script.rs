//! Finds the strings and tables in Lua, and the double-quoted strings in a file of unknown format. It accepts any text.

use super::brackets::Brackets;
use super::{Scalar, Tree};
use crate::literal::Quoting;
use crate::{Doubt, Syntax};
use std::ops::Range;

/// What stands before a string that names a module or a file.
const LOADERS: [&str; 4] = ["require", "dofile", "loadfile", "package.loaded"];

pub(super) fn read(text: &str, syntax: Syntax, tree: &mut Tree<'_>) {
    let (mut brackets, is_lua, mut at) = (Brackets::new(tree), syntax == Syntax::Lua, 0);
    let assignment = if is_lua { b'=' } else { b':' };
    while let rest @ [first, ..] = &text.as_bytes()[at..] {
        if let Some((span, quoting, end)) = string(text, at, is_lua) {
            brackets.scalar(Scalar { doubt: doubt(&text[..at], &text[end..]), ..Scalar::text(span, quoting) });
            at = end;
            continue;
        }
        let mut length = 1;
        match rest {
            [b'-', b'-', ..] if is_lua => {
                length = long_string(text, at + 2).map_or_else(|| line_length(rest), |(_, end)| end - at);
            }
            [b'/', b'/', ..] if !is_lua => length = line_length(rest),
            // Lua's `["key"] = 1` is then like `key = 1`.
            [b'[' | b']', ..] if is_lua => {}
            [b'(' | b'[' | b'{', ..] => brackets.open(),
            [b')' | b']' | b'}', ..] => brackets.close(),
            [b',' | b';', ..] => brackets.separate(),
            [b'=' | b'~' | b'<' | b'>', b'=', ..] => length = 2,
            _ if *first == assignment => brackets.assign(),
            _ if first.is_ascii_whitespace() => {}
            _ => {
                length = text[at..].chars().next().map_or(1, char::len_utf8);
                brackets.scalar(Scalar::code(at..at + length));
            }
        }
        at += length;
    }
    brackets.separate();
}

/// Why the code before and after a string shows that it may be no tag.
fn doubt(before: &str, after: &str) -> Option<Doubt> {
    let call = before.trim_end_matches([' ', '(', '[', ',']);
    if LOADERS.iter().any(|loader| call.ends_with(loader)) {
        return Some(Doubt::Module);
    }
    (before.trim_end().ends_with("..") || after.trim_start().starts_with("..")).then_some(Doubt::Fragment)
}

fn line_length(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|byte| !matches!(byte, b'\r' | b'\n')).count()
}

/// The contents, the quoting and the end of the string that starts at an offset, if one does.
fn string(text: &str, at: usize, is_lua: bool) -> Option<(Range<usize>, Quoting, usize)> {
    let bytes = text.as_bytes();
    match (bytes[at], is_lua) {
        (b'[', true) => long_string(text, at).map(|(span, end)| (span, Quoting::Verbatim, end)),
        (quote @ b'"', _) | (quote @ (b'\'' | b'`'), true) => {
            let mut end = at + 1;
            while *bytes.get(end).filter(|byte| !matches!(byte, b'\r' | b'\n'))? != quote {
                end += match bytes[end..] {
                    [b'\\', b'\r', b'\n', ..] => 3,
                    [b'\\', ..] => 2,
                    _ => 1,
                };
            }
            Some((at + 1..end, Quoting::Backslash, end + 1))
        }
        _ => None,
    }
}

/// The contents and the end of Lua's `[[..]]` or `[==[..]==]`.
fn long_string(text: &str, at: usize) -> Option<(Range<usize>, usize)> {
    let after_bracket = text[at..].strip_prefix('[')?;
    let inner = after_bracket.trim_start_matches('=').strip_prefix('[')?;
    let close = format!("]{}]", "=".repeat(after_bracket.len() - inner.len() - 1));
    let start = text.len() - inner.len();
    let end = inner.find(&close).map_or(text.len(), |length| start + length);
    Some((start..end, text.len().min(end + close.len())))
}
