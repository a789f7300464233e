//! TOML, YAML and XML, each read by a parser of its own.

use super::{Scalar, Tree, syntax_error};
use crate::literal::Quoting;
use gptags_format::diagnostic::Diagnostic;
use gptags_format::text::span_in;
use saphyr_parser::{Event, ScalarStyle};
use std::ops::Range;
use toml_edit::{Item, TableLike, Value};
use xmlparser::{ElementEnd, Token};

pub(super) fn toml(text: &str, tree: &mut Tree<'_>) -> Result<(), Diagnostic> {
    let document = toml_edit::Document::parse(text)
        .map_err(|error| syntax_error(text, "TOML", error.message(), error.span().unwrap_or_default().start))?;
    toml_table(text, document.as_table(), tree);
    Ok(())
}

fn toml_table(text: &str, table: &dyn TableLike, tree: &mut Tree<'_>) {
    tree.open();
    for (key, item) in table.iter().filter_map(|(name, _)| table.get_key_value(name)) {
        tree.key(toml_scalar(text, key.span()));
        match item {
            Item::Value(value) => toml_value(text, value, tree),
            Item::Table(inner) => toml_table(text, inner, tree),
            Item::ArrayOfTables(tables) => {
                tree.open();
                tables.iter().for_each(|inner| toml_table(text, inner, tree));
                tree.close();
            }
            Item::None => {}
        }
    }
    tree.close();
}

fn toml_value(text: &str, value: &Value, tree: &mut Tree<'_>) {
    match value {
        Value::InlineTable(table) => toml_table(text, table, tree),
        Value::Array(items) => {
            tree.open();
            items.iter().for_each(|item| toml_value(text, item, tree));
            tree.close();
        }
        _ => tree.value(toml_scalar(text, value.span())),
    }
}

/// A key without quotes counts as a field's name, since a dot in it would start another table.
fn toml_scalar(text: &str, span: Option<Range<usize>>) -> Scalar {
    let span = span.unwrap_or_default();
    let (quotes, quoting) = match text[span.clone()].as_bytes() {
        [b'"', b'"', b'"', ..] => (3, Quoting::Backslash),
        [b'\'', b'\'', b'\'', ..] => (3, Quoting::Verbatim),
        [b'"', ..] => (1, Quoting::Backslash),
        [b'\'', ..] => (1, Quoting::Verbatim),
        _ => return Scalar::code(span),
    };
    Scalar::text(span.start + quotes..span.end - quotes, quoting)
}

/// What comes next in a YAML group.
#[derive(Clone, Copy, PartialEq)]
enum Next {
    Item,
    Key,
    Value,
}

pub(super) fn yaml(text: &str, tree: &mut Tree<'_>) -> Result<(), Diagnostic> {
    let mut offsets = ByteOffsets { text, character: 0, byte: 0 };
    let (mut next, mut outer) = (Next::Item, Vec::new());
    for event in saphyr_parser::Parser::new_from_str(text) {
        let (event, span) =
            event.map_err(|error| syntax_error(text, "YAML", error.info(), offsets.of(error.marker().index())))?;
        let scalar = match event {
            Event::Scalar(value, style, ..) => {
                Some(yaml_scalar(text, offsets.of(span.start.index())..offsets.of(span.end.index()), &value, style))
            }
            Event::Alias(_) => Some(Scalar::code(0..0)),
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                let first = if matches!(event, Event::MappingStart(..)) { Next::Key } else { Next::Item };
                outer.push(std::mem::replace(&mut next, first));
                tree.open();
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => {
                next = outer.pop().unwrap_or(Next::Item);
                tree.close();
                None
            }
            _ => continue,
        };
        match scalar {
            Some(key) if next == Next::Key => tree.key(key),
            Some(value) => tree.value(value),
            None => {}
        }
        next = match next {
            Next::Item => Next::Item,
            Next::Key => Next::Value,
            Next::Value => Next::Key,
        };
    }
    Ok(())
}

/// The parser's span also has what stands before the value, such as a block's header, and the comment after a quote.
fn yaml_scalar(text: &str, span: Range<usize>, value: &str, style: ScalarStyle) -> Scalar {
    let written = without_properties(&text[span]);
    let (inner, quoting) = match style {
        // A missing value has the span of a neighbour.
        ScalarStyle::Plain => (Some(written).filter(|_| written.chars().next() == value.chars().next()), Quoting::Bare),
        ScalarStyle::Literal | ScalarStyle::Folded => {
            (written.find(['\r', '\n']).map(|end_of_header| &written[end_of_header..]), Quoting::Verbatim)
        }
        ScalarStyle::SingleQuoted => (inside_quotes(written, b'\'', b'\''), Quoting::Verbatim),
        ScalarStyle::DoubleQuoted => (inside_quotes(written, b'"', b'\\'), Quoting::Backslash),
    };
    inner.map_or(Scalar::code(0..0), |inner| Scalar::text(span_in(text, inner), quoting))
}

/// A YAML value without the `!Type`, the `&anchor` and the comments before it.
fn without_properties(mut written: &str) -> &str {
    loop {
        let end = match written.as_bytes() {
            [b'!' | b'&', ..] => written.find(char::is_whitespace),
            [b'#', ..] => written.find(['\r', '\n']),
            _ => return written,
        };
        written = written[end.unwrap_or(written.len())..].trim_start();
    }
}

/// What stands between the quote that starts a text and the one that closes it.
fn inside_quotes(written: &str, quote: u8, escape: u8) -> Option<&str> {
    let (rest, mut end) = (written.strip_prefix(char::from(quote))?, 0);
    loop {
        match rest.as_bytes()[end..] {
            [first, second, ..] if first == escape && [quote, escape].contains(&second) => end += 2,
            [first, ..] if first == quote => return Some(&rest[..end]),
            [_, ..] => end += 1,
            [] => return None,
        }
    }
}

/// Turns the YAML parser's count of characters into bytes. It is quick for counts that are near each other.
struct ByteOffsets<'a> {
    text: &'a str,
    character: usize,
    byte: usize,
}

impl ByteOffsets<'_> {
    fn of(&mut self, character: usize) -> usize {
        let (before, after) = self.text.split_at(self.byte);
        self.byte = match character.checked_sub(self.character) {
            Some(ahead) => self.byte + after.chars().take(ahead).map(char::len_utf8).sum::<usize>(),
            None => {
                self.byte - before.chars().rev().take(self.character - character).map(char::len_utf8).sum::<usize>()
            }
        };
        self.character = character;
        self.byte
    }
}

pub(super) fn xml(text: &str, tree: &mut Tree<'_>) -> Result<(), Diagnostic> {
    let mut end_of_last = 0;
    for token in xmlparser::Tokenizer::from(text) {
        let token = token.map_err(|error| syntax_error(text, "XML", error, end_of_last))?;
        end_of_last = token.span().end();
        match token {
            Token::ElementStart { local, .. } => {
                tree.label(Scalar::code(local.range()));
                tree.open();
            }
            Token::Attribute { local, value, .. } => {
                tree.label(Scalar::code(local.range()));
                tree.value(Scalar::text(value.range(), Quoting::Entities));
            }
            Token::ElementEnd { end: ElementEnd::Close(..) | ElementEnd::Empty, .. } => tree.close(),
            Token::Text { text } => tree.value(Scalar::text(text.range(), Quoting::Entities)),
            Token::Cdata { text, .. } => tree.value(Scalar::text(text.range(), Quoting::Verbatim)),
            _ => {}
        }
    }
    Ok(())
}
