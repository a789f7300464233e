//! Finds the string that is being typed, and what its place asks for.

use crate::candidates::{Candidate, Hint};
use crate::collect::collect;
use crate::literal::{Literal, Quoting};
use crate::rust::program::Program;
use crate::rust::resolve::Macro;
use crate::rust::{lex, strings};
use crate::{Doubt, FileKind, Syntax};

/// Put at the cursor in a data file, this makes an empty or unfinished value one that the readers take for a name.
const FILLER: &str = "x.x";

/// A place inside a string where a tag could stand.
#[derive(Debug)]
pub struct Cursor {
    /// The string up to that place, with its escapes resolved.
    pub before: String,
    /// What its place says about the string.
    pub expected: Hint,
    /// The name that the string is the value of, as `Player.Class` in `"Player.Class": ".."`.
    pub key: Option<String>,
    /// How the string is quoted.
    pub quoting: Quoting,
    /// It is in a macro that a library's `vocabulary!` may have defined.
    pub in_library_macro: bool,
}

impl Cursor {
    /// The cursor at a byte offset of a Rust file, whose present `text` the program must have been made from.
    pub fn in_rust(program: &Program, path: &str, text: &str, offset: usize) -> Option<Self> {
        let in_macro = program.macro_calls(program.find(path)?).into_iter().find_map(|(kind, is_imported, call)| {
            let expected = match kind {
                Macro::Vocabulary => return None,
                Macro::Tag | Macro::Collection | Macro::Enum => Hint::Tag,
                Macro::Scope => Hint::Scope,
                Macro::Rule(form) => Hint::Rule(form),
            };
            let cursor = call.iter().find_map(|argument| {
                let in_value = || Self::new(text, argument.name.as_ref()?, offset, expected);
                let with_key = |cursor| Self { key: Some(argument.text.text.clone()), ..cursor };
                Self::new(text, &argument.text, offset, expected).or_else(|| in_value().map(with_key))
            });
            cursor.map(|cursor| Self { in_library_macro: !is_imported, ..cursor })
        });
        let in_call = |text: &str| {
            let tokens = Vec::from_iter(lex::stream(text).filter(|token| token.kind != lex::Kind::Comment));
            let at = tokens.iter().position(|token| token.quoting().is_some() && token.span.end >= offset)?;
            Self::new(text, &tokens[at].literal(text)?, offset, strings::hint(text, &tokens, at)?)
        };
        in_macro.or_else(|| in_call(text)).or_else(|| in_call(&[&text[..offset], "\")"].concat()))
    }

    /// The cursor at a byte offset of a data file.
    ///
    /// The format's own reader decides what is a string. If it finds none, the string may not be closed yet, so the text
    /// up to the cursor is tried with each of the format's `endings`.
    pub fn in_data(kind: FileKind, text: &str, offset: usize) -> Option<Self> {
        let (before, after) = text.split_at_checked(offset)?;
        let read = |ending: &str| Self::read(kind, &[before, FILLER, ending].concat(), offset);
        match read(after) {
            Ok(found) => found,
            Err(Unfinished) => endings(kind.syntax).iter().find_map(|ending| read(ending).ok()?),
        }
    }

    fn read(kind: FileKind, text: &str, offset: usize) -> Result<Option<Self>, Unfinished> {
        let (mut found, mut key) = (None, None);
        let read = collect(text, kind, &mut |candidate| match candidate {
            Candidate::Value(value) if found.is_none() && value.doubt != Some(Doubt::Module) => {
                found = Self::new(text, &value.literal, offset, value.hint);
            }
            Candidate::Holds(holds) if holds.value.span().contains(&offset) => key = Some(holds.subject),
            _ => {}
        });
        // These readers accept any text, so they cannot tell that a string is still open.
        let is_whole = read.is_ok() && !matches!(kind.syntax, Syntax::Lua | Syntax::Unknown);
        if found.is_some() || is_whole { Ok(found.map(|found| Self { key, ..found })) } else { Err(Unfinished) }
    }

    /// `None` if the offset is not in the string.
    fn new(text: &str, string: &Literal, offset: usize, expected: Hint) -> Option<Self> {
        let (span, quoting) = (string.written_span(), string.quoting);
        let before =
            (span.start..=span.end).contains(&offset).then(|| Literal::new(text, span.start..offset, quoting))?;
        Some(Self { before: before.text, expected, key: None, quoting, in_library_macro: false })
    }
}

/// No string was found, in a text that may lack its end.
struct Unfinished;

/// What may close a string, and as much around it as the reader needs to hand it on.
fn endings(syntax: Syntax) -> &'static [&'static str] {
    match syntax {
        Syntax::Toml => &["\"", "'", "\"]", "']", "\"}", "'}", "\"}]", "'}]", "\"]}", "']}", "\"\"\"", "'''", "\"=0"],
        Syntax::Yaml => &["", "\"", "'", "]", "\"]", "']", "}", "\"}", "'}"],
        Syntax::Lua => &["\"", "'", "`"],
        _ => &["\"", "'"],
    }
}
