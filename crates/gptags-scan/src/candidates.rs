//! Finds what could be tags in one value: a name, `tag:Name`, a query, an operation, a list, or a nested document.

use crate::literal::{Literal, Quoting};
use crate::names::Names;
use crate::{Form, Syntax, Use, data};
use gptags_format::name;
use gptags_format::rule::{self, Mention, Spelling};
use gptags_format::text::span_in;
use std::ops::Range;

/// What the text around a value says about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Context {
    Plain,
    /// Its key asks for a tag.
    TagKey,
    /// Rust code turns it into a tag, so even a single word is certainly one.
    TagCall,
}

/// Text that is a use if the project's names bear that out.
#[derive(Debug)]
pub(crate) enum Candidate {
    /// A whole value, or an item of a list.
    Name(Use, Context),
    /// The name in `tag:Name`.
    Prefixed(Use),
    /// The names in a text that parses as a query or an operation. There is at least one.
    Rule(Vec<Use>),
}

impl Candidate {
    /// Where its first name stands.
    pub fn span(&self) -> &Range<usize> {
        match self {
            Self::Name(found, _) | Self::Prefixed(found) => &found.span,
            Self::Rule(all) => &all[0].span,
        }
    }

    pub fn add_uses(&self, names: &Names<'_>, uses: &mut Vec<Use>) {
        let is_meant = |name: &str, expected| names.is_known(name) || names.is_misspelt_tag(name, expected);
        match self {
            Self::Name(found, context) if is_meant(&found.name, *context != Context::Plain) => {
                let certain = *context == Context::TagCall || names.is_unambiguous(&found.name);
                uses.push(Use { certain, ..found.clone() });
            }
            Self::Prefixed(found) if is_meant(&found.name, true) => uses.push(found.clone()),
            // "Fire and Ice" parses too, so a text counts as a rule only if one of its names can be nothing but a tag.
            Self::Rule(all) => {
                let has_tag = all.iter().any(|found| names.is_known(&found.name) && names.is_unambiguous(&found.name));
                let is_misspelt =
                    |found: &Use| !names.is_known(&found.name) && names.is_misspelt_tag(&found.name, false);
                let certain = has_tag || all.iter().any(is_misspelt);
                let meant = all.iter().filter(|found| is_meant(&found.name, has_tag));
                uses.extend(meant.map(|found| Use { certain, ..found.clone() }));
            }
            _ => {}
        }
    }
}

impl Literal {
    /// A use of the name at `span` of the unescaped text.
    pub(crate) fn use_at(&self, span: Range<usize>, form: Form) -> Use {
        Use { quoting: self.quoting, ..Use::new(self.in_file(span.clone()), &self.text[span], form, true) }
    }

    /// A use for each name in the query or operation that was parsed from this text.
    pub(crate) fn uses_in_rule<'a>(&self, mentions: impl Iterator<Item = &'a Mention<'a>>, form: Form) -> Vec<Use> {
        let to_use = |Mention { tag: mention, .. }: &Mention<'_>| {
            let Spelling::Name(name) = mention.spelling else { return None };
            let quote = usize::from(mention.span.len() > name.len());
            Some(Use {
                in_query: quote == 0,
                ..self.use_at(mention.span.start + quote..mention.span.end - quote, form)
            })
        };
        mentions.filter_map(to_use).collect()
    }
}

/// The context of the Rust string at `span`.
pub(crate) fn rust_context(text: &str, span: &Range<usize>) -> Context {
    if text[..span.start].ends_with("Tag::from_name(\"") || text[span.end..].starts_with("\".parse::<Tag") {
        Context::TagCall
    } else {
        Context::Plain
    }
}

/// The context of a value in a data file. A key asks for a tag if it is `tag` or `tags`, or ends in that word.
pub(crate) fn data_context(before: &str) -> Context {
    let near = &before.as_bytes()[before.len().saturating_sub(400)..];
    let Some(sign) = near.iter().rposition(|byte| b":={}]()".contains(byte)).filter(|&at| b":=".contains(&near[at]))
    else {
        return Context::Plain;
    };
    let key = String::from_utf8_lossy(&near[..sign]);
    let key =
        key.trim_end_matches(['"', '\'', ' ']).rsplit(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
    let key = key.trim_end_matches('s');
    if key.eq_ignore_ascii_case("tag") || key.ends_with("Tag") { Context::TagKey } else { Context::Plain }
}

/// Adds the candidates in one value.
pub(crate) fn in_value(literal: &Literal, context: Context, found: &mut Vec<Candidate>) {
    let (whole, text) = (literal.text.as_str(), literal.text.trim());
    let is_name = |text: &str| name::validate(text).is_ok();
    let use_of = |name: &str| literal.use_at(span_in(whole, name), Form::Text);
    if let Some(name) = text.strip_prefix("tag:").filter(|name| is_name(name)) {
        return found.push(Candidate::Prefixed(use_of(name)));
    }
    if is_name(text) {
        return found.push(Candidate::Name(use_of(text), context));
    }
    if let Ok(nodes) = rule::parse(whole, rule::Form::Query).or_else(|_| rule::parse(whole, rule::Form::Action)) {
        let names = literal.uses_in_rule(rule::tags(&nodes), Form::Query);
        return found.extend((!names.is_empty()).then_some(Candidate::Rule(names)));
    }
    let items = text.split([',', ';', '|', '\n', '\r']).map(str::trim).filter(|item| !item.is_empty());
    if items.clone().all(is_name) {
        return found.extend(items.map(|item| Candidate::Name(use_of(item), context)));
    }
    // JSON or RON inside a string, or a container as Unreal writes it in a cell.
    if text.starts_with(['{', '[', '(']) && text.ends_with(['}', ']', ')']) {
        let first = found.len();
        for (span, quoting) in data::values(whole, Syntax::Unknown) {
            in_value(&Literal::new(whole, span, quoting), Context::Plain, found);
        }
        let nested = found[first..].iter_mut().flat_map(|candidate| match candidate {
            Candidate::Name(one, _) | Candidate::Prefixed(one) => std::slice::from_mut(one),
            Candidate::Rule(all) => all,
        });
        for inner in nested {
            inner.span = literal.in_file(inner.span.clone());
            inner.quoting = Quoting::NoQuotesInside;
        }
    }
}

/// The span of each word with a dot inside it: in a comment, in a sentence, in code.
pub(crate) fn dotted_words(text: &str) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let (mut words, mut end) = (Vec::new(), 0);
    while let Some(dot) = text[end..].find('.').map(|dot| end + dot) {
        let start = dot - bytes[end..dot].iter().rev().take_while(|&&byte| name::is_name_byte(byte)).count();
        end = dot + bytes[dot..].iter().take_while(|&&byte| name::is_name_byte(byte)).count();
        // The `n` of a `\n` is not part of what follows it.
        let escaped = start > 0 && bytes[start - 1] == b'\\' && b"nrt".contains(&bytes[start]);
        let word = text[start + usize::from(escaped)..end].trim_matches('.');
        if word.contains('.') && !word.starts_with(|first: char| first.is_ascii_digit()) {
            words.push(span_in(text, word));
        }
    }
    words
}
