//! The formats that nest with brackets: JSON, RON, and the tables of scripts.

use super::{Scalar, Tree, syntax_error};
use crate::Syntax;
use crate::literal::Quoting;
use crate::rust::lex::{self, Kind};
use gptags_format::diagnostic::Diagnostic;
use gptags_format::text::span_in;
use jsonc_parser::tokens::Token;
use jsonc_parser::{ParseOptions, Scanner, ScannerOptions};
use serde::de::IgnoredAny;
use std::borrow::Cow;

/// Turns tokens into a tree. Only the token after a scalar shows whether that is a key or a value.
pub(super) struct Brackets<'t, 'v> {
    tree: &'t mut Tree<'v>,
    last: Option<Scalar>,
    /// How many scalars and groups the current item has so far.
    parts: usize,
}

impl<'t, 'v> Brackets<'t, 'v> {
    pub fn new(tree: &'t mut Tree<'v>) -> Self {
        Self { tree, last: None, parts: 0 }
    }

    pub fn scalar(&mut self, scalar: Scalar) {
        // Code that touches is one word, such as `-1.5`.
        if let Some(last) = self.last.as_mut().filter(|last| last.span.end == scalar.span.start)
            && last.quoting.is_none()
            && scalar.quoting.is_none()
        {
            last.span.end = scalar.span.end;
            return;
        }
        self.end_value();
        self.last = Some(scalar);
        self.parts += 1;
    }

    fn end_value(&mut self) {
        if let Some(value) = self.last.take() {
            self.tree.value(value);
        }
    }

    /// Takes `:` or `=`.
    pub fn assign(&mut self) {
        match self.last.take() {
            Some(key) if self.parts == 1 => self.tree.key(key),
            // A statement such as `stats["Stat.Health"] = 1` may repeat.
            Some(key) => self.tree.label(key),
            None => {}
        }
    }

    /// Ends an item, as a comma does.
    pub fn separate(&mut self) {
        self.end_value();
        self.parts = 0;
    }

    pub fn open(&mut self) {
        self.separate();
        self.tree.open();
    }

    pub fn close(&mut self) {
        self.end_value();
        self.tree.close();
        self.parts = 1;
    }
}

/// Games read JSON with many libraries, so comments, trailing commas and the rest of JSON5 are accepted.
pub(super) fn json(text: &str, syntax: Syntax, tree: &mut Tree<'_>) -> Result<(), Diagnostic> {
    let (mut brackets, mut scanner) = (Brackets::new(tree), Scanner::new(text, &ScannerOptions::default()));
    // The check below goes through serde, which has no `NaN` or `Infinity`. So it sees zeros in their place.
    let mut finite = Cow::Borrowed(text);
    while let Ok(Some(token)) = scanner.scan() {
        let (start, end) = (scanner.token_start(), scanner.token_end());
        if matches!(token, Token::Number(number) if number.ends_with(['N', 'y'])) {
            finite.to_mut().replace_range(start..end, &format!("{:<1$}", 0, end - start));
        }
        match token {
            Token::OpenBrace | Token::OpenBracket => brackets.open(),
            Token::CloseBrace | Token::CloseBracket => brackets.close(),
            Token::Comma => brackets.separate(),
            Token::Colon => brackets.assign(),
            Token::String(_) => brackets.scalar(Scalar::text(start + 1..end - 1, Quoting::Backslash)),
            Token::CommentLine(_) | Token::CommentBlock(_) => {}
            _ => brackets.scalar(Scalar::code(start..end)),
        }
    }
    brackets.separate();
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    finite.split(|next| next == '\n' && syntax == Syntax::JsonLines).try_for_each(|document| {
        jsonc_parser::parse_to_serde_value::<IgnoredAny>(document, &options).map(drop).map_err(|error| {
            syntax_error(text, "JSON", error.kind(), span_in(&finite, document).start + error.range().start)
        })
    })
}

/// RON's own parser gives no positions, but its tokens are Rust's.
pub(super) fn ron(text: &str, tree: &mut Tree<'_>) -> Result<(), Diagnostic> {
    let mut brackets = Brackets::new(tree);
    // The offset of each open bracket, and whether it started a group. `Some(..)` does not.
    let mut open = Vec::new();
    for token in lex::stream(text) {
        match (token.kind, token.quoting()) {
            (_, Some(quoting)) => brackets.scalar(Scalar::text(token.span, quoting)),
            (Kind::Punct(b'(' | b'[' | b'{'), _) => {
                let type_name = brackets.last.take_if(|last| last.quoting.is_none());
                let is_group = type_name.is_none_or(|name| name.written(text) != "Some");
                open.push((token.span.start, is_group));
                if is_group {
                    brackets.open();
                }
            }
            (Kind::Punct(b')' | b']' | b'}'), _) => match open.pop() {
                Some((_, true)) => brackets.close(),
                Some((_, false)) => {}
                None => return Err(syntax_error(text, "RON", "this bracket closes nothing", token.span.start)),
            },
            (Kind::Punct(b','), _) => brackets.separate(),
            (Kind::Punct(b':'), _) => brackets.assign(),
            (Kind::Comment, _) => {}
            _ => brackets.scalar(Scalar::code(token.span)),
        }
    }
    brackets.separate();
    open.pop().map_or(Ok(()), |(at, _)| Err(syntax_error(text, "RON", "this bracket is never closed", at)))
}
