//! Finds the names in one value: a name, `tag:Name`, a query, an operation, a list, or a document of its own.

use super::literal::{Literal, Quoting};
use super::names::Names;
use super::source::Syntax;
use super::{Form, Hit, data};
use gptags_format::name;
use gptags_format::query::{self, Mention, Spelling};
use gptags_format::text::span_in;
use std::ops::Range;

/// The names in a query or an operation, each with its span inside any quotes, and whether it has none.
pub(crate) fn mentioned<'a>(mentions: impl Iterator<Item = &'a Mention<'a>>) -> Vec<(Range<usize>, bool)> {
    let span = |mention: &Mention<'_>| {
        let Spelling::Name(name) = mention.spelling else { return None };
        let quote = usize::from(mention.span.len() > name.len());
        Some((mention.span.start + quote..mention.span.end - quote, quote == 0))
    };
    mentions.filter_map(span).collect()
}

impl Literal<'_> {
    pub(crate) fn hit(&self, span: Range<usize>, form: Form, certain: bool) -> Hit {
        let name = self.text[span.clone()].to_owned();
        Hit { span: self.in_file(span), name, form, certain, quoting: self.quoting, in_query: false, local: false }
    }
}

/// Whether the key before a value, or before the list that it is in, is `tag` or `tags` or ends in that word.
pub(crate) fn follows_tag_key(before: &str) -> bool {
    let near = &before.as_bytes()[before.len().saturating_sub(400)..];
    let Some(sign) = near.iter().rposition(|byte| b":={}]()".contains(byte)).filter(|&at| b":=".contains(&near[at]))
    else {
        return false;
    };
    let key = String::from_utf8_lossy(&near[..sign]);
    let key =
        key.trim_end_matches(['"', '\'', ' ']).rsplit(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
    let key = key.trim_end_matches('s');
    key.eq_ignore_ascii_case("tag") || key.ends_with("Tag")
}

impl Names<'_> {
    /// Adds what a value holds. `expected` says whether its key asks for a tag.
    pub fn in_value(&self, literal: &Literal<'_>, expected: &dyn Fn() -> bool, hits: &mut Vec<Hit>) {
        let (whole, text) = (literal.text.as_ref(), literal.text.trim());
        if let Some(held) = text.strip_prefix("tag:").filter(|held| name::validate(held).is_ok()) {
            let meant = self.is_known(held) || self.is_slip(held, true);
            return hits.extend(meant.then(|| literal.hit(span_in(whole, held), Form::Text, true)));
        }
        if name::validate(text).is_ok() {
            return hits.extend(self.name(literal, text, expected));
        }
        if !whole.split(|c: char| !c.is_ascii() || !name::is_name_byte(c as u8)).any(|word| self.may_matter(word)) {
            return;
        }
        if let Ok(names) = (query::parse(whole).map(|nodes| mentioned(query::tags(&nodes))))
            .or_else(|_| query::parse_operation(whole).map(|operation| mentioned(operation.tags())))
        {
            return self.in_query(literal, names, hits);
        }
        let items: Vec<&str> =
            text.split([',', ';', '|', '\n', '\r']).map(str::trim).filter(|item| !item.is_empty()).collect();
        if items.iter().all(|item| name::validate(item).is_ok()) {
            return hits.extend(items.into_iter().filter_map(|item| self.name(literal, item, expected)));
        }
        // JSON or RON inside a string, or a container as Unreal writes it in a cell.
        if text.starts_with(['{', '[', '(']) && text.ends_with(['}', ']', ')']) {
            for (span, quoting) in data::values(whole, Syntax::Unknown) {
                let (inner, first) = (Literal::new(whole, span, quoting), hits.len());
                self.in_value(&inner, &|| false, hits);
                for hit in &mut hits[first..] {
                    (hit.span, hit.quoting) = (literal.in_file(hit.span.clone()), Quoting::Tight);
                }
            }
        }
    }

    fn may_matter(&self, word: &str) -> bool {
        word.contains('.') || self.is_known(word)
    }

    fn name(&self, literal: &Literal<'_>, text: &str, expected: &dyn Fn() -> bool) -> Option<Hit> {
        let known = self.is_known(text);
        (known || (text.contains('.') && self.is_slip(text, expected())))
            .then(|| literal.hit(span_in(&literal.text, text), Form::Text, self.is_telling(text)))
    }

    /// "Fire and Ice" parses too, so a text counts as a query only if it has a name that can be nothing but a tag.
    fn in_query(&self, literal: &Literal<'_>, names: Vec<(Range<usize>, bool)>, hits: &mut Vec<Hit>) {
        let name = |span: &Range<usize>| &literal.text[span.clone()];
        let sure = names.iter().any(|(span, _)| self.is_known(name(span)) && self.is_telling(name(span)));
        let likely =
            sure || names.iter().any(|(span, _)| !self.is_known(name(span)) && self.is_slip(name(span), false));
        for (span, in_query) in names {
            if self.is_known(name(&span)) || (likely && self.is_slip(name(&span), sure)) {
                hits.push(Hit { in_query, ..literal.hit(span, Form::Query, likely) });
            }
        }
    }

    /// Adds each whole dotted name that no hit covers: in a comment, in a sentence, in code. `hits` is in order.
    pub fn elsewhere(&self, text: &str, hits: &mut Vec<Hit>) {
        let (bytes, found) = (text.as_bytes(), hits.len());
        let mut end = 0;
        while let Some(dot) = text[end..].find('.').map(|dot| end + dot) {
            let start = dot - bytes[end..dot].iter().rev().take_while(|&&byte| name::is_name_byte(byte)).count();
            end = dot + bytes[dot..].iter().take_while(|&&byte| name::is_name_byte(byte)).count();
            // The `n` of a `\n` is not part of what follows it.
            let escaped = start > 0 && bytes[start - 1] == b'\\' && b"nrt".contains(&bytes[start]);
            let word = text[start + usize::from(escaped)..end].trim_matches('.');
            if !self.is_known(word) || !self.is_telling(word) {
                continue;
            }
            let span = span_in(text, word);
            let next = hits[..found].partition_point(|hit| hit.span.end <= span.start);
            if hits[..found].get(next).is_none_or(|hit| hit.span.start >= span.end) {
                // A macro in a comment is an example, which is compiled too.
                let example = ["tag!(\"", "key!(\""].iter().any(|call| text[..span.start].ends_with(call))
                    && text[span.end..].starts_with("\")");
                hits.push(Literal::new(text, span.clone(), Quoting::Tight).hit(0..span.len(), Form::Mention, example));
            }
        }
    }
}
