//! Checks rules as the macros and the loader do, and tells a rule in a data file from other text.

use crate::candidates::Hint;
use crate::literal::Literal;
use crate::names::{LookUp, Names};
use crate::syntax::is_extension;
use crate::{Doubt, Findings, Form, Use};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::rule::{self, Function, KEYWORDS, Mention, Node, Read, STATEMENT_WORDS, Spelling};
use gptags_format::text::span_in;
use gptags_format::{name, suggest};
use std::collections::HashSet;

/// The words that start a statement.
fn statements() -> [&'static str; 8] {
    STATEMENT_WORDS.map(|(_, word)| word)
}

fn parse(text: &Literal, form: rule::Form) -> Result<Vec<Node<Mention<'_>>>, Diagnostic> {
    rule::parse_next(&text.text, form, &mut text.locals.clone())
}

/// Adds the uses in a text that must be a rule, and its first error. An unknown tag is no error here, since `check` reports
/// those for every use.
pub(crate) fn check(
    text: &Literal,
    form: rule::Form,
    written: Form,
    look_up: &mut LookUp<'_>,
    findings: &mut Findings,
) {
    let checked = parse(text, form).and_then(|nodes| {
        findings.uses.extend(uses(text, &nodes, written));
        rule::resolve(&nodes, look_up)
    });
    if let Err(error) = checked {
        // A scope that a mod declares can be allowed like a tag.
        let is_scope = error.kind == Kind::UnknownTag && written != Form::Macro;
        let tag = is_scope.then(|| text.text[error.span.clone()].to_owned());
        findings.errors.push(text.error_in_file(Diagnostic { tag, ..error }));
    }
}

fn uses(text: &Literal, nodes: &[Node<Mention<'_>>], written: Form) -> impl Iterator<Item = Use> {
    nodes.iter().filter_map(move |node| {
        let Node::Tag(read, Mention { tag, .. }) = node else { return None };
        let Spelling::Name(name) = tag.spelling else { return None };
        let quote = usize::from(tag.span.len() > name.len());
        let is_effect = matches!(read, Read::Effect | Read::Stacks);
        Some(Use {
            in_query: quote == 0,
            in_rule: true,
            is_effect,
            ..text.use_at(tag.span.start + quote..tag.span.end - quote, written)
        })
    })
}

/// The comparisons that a word processor or a spreadsheet makes of `>=`, `<=` and `!=`.
const TYPESET_COMPARISONS: [char; 3] = ['≥', '≤', '≠'];
/// What those make of other signs, and the invisible characters that come with pasted text.
const TYPESET_SIGNS: [char; 8] = ['×', '÷', '−', '–', '“', '”', '\u{200b}', '\u{feff}'];

/// Whether a text has only what a rule or a list of names may have, counting other languages' `&&` and the like.
pub(crate) fn has_only_rule_signs(text: &str) -> bool {
    text.chars().all(|next| match u8::try_from(next) {
        _ if next.is_whitespace() => true,
        Ok(byte) if byte.is_ascii() => name::is_name_byte(byte) || b"()<>=!&|~^+-*/%,;:\"".contains(&byte),
        _ => TYPESET_COMPARISONS.contains(&next) || TYPESET_SIGNS.contains(&next),
    })
}

/// Adds the uses and the error of a text that may be a rule. Returns false if it neither parses nor was meant to.
///
/// A loader knows which strings are rules, but the tools do not: "Stat.Health is low" parses, and "Hex.Sleep && Boss" does
/// not. So a text counts as a rule if it has a word that can only be a tag, and no word that is foreign to rules.
pub(crate) fn find(literal: &Literal, hint: Hint, names: &Names<'_>, findings: &mut Findings) -> bool {
    let text = literal.text.as_str();
    if !has_only_rule_signs(text) || !words(text).any(|word| word.contains('.') || names.has_root_of(word)) {
        return false;
    }
    let mut forms = [rule::Form::Query, rule::Form::Action, rule::Form::Formula].into_iter();
    let parsed = forms.find_map(|form| Some((form, parse(literal, form).ok()?)));
    // Whatever else the parser has taken for no tag is a word of the language, or a name that `let` has given.
    let tags =
        parsed.as_ref().map(|(_, nodes)| HashSet::<_>::from_iter(uses(literal, nodes, Form::Query).map(|it| it.name)));
    let mut own_words = HashSet::<&str>::from_iter(literal.locals.iter().map(rule::Local::name));
    own_words.extend(words(text).zip(words(text).skip(1)).filter_map(|(first, next)| match first {
        "apply" => Some("with"),
        "extend" => Some("by"),
        _ => (first == "let").then_some(next),
    }));
    let is_fitting = |word: &str| {
        let is_local = text.contains("let") || !literal.locals.is_empty() || ["with", "by"].contains(&word);
        match &tags {
            Some(tags) => is_local && !tags.contains(word) && !text.contains(&format!("{word}:")),
            None => hint == Hint::RuleKey && own_words.contains(word),
        }
    };
    let kinds = words(text).map(|word| if is_fitting(word) { Word::Fitting } else { classify(text, word, names) });
    let kinds = Vec::from_iter(kinds);
    let has = |kind| kinds.contains(&kind);
    let names_a_tag = has(Word::Tag) || has(Word::Misspelt);
    let is_rule = match parsed {
        Some(_) if hint == Hint::RuleKey => names_a_tag || (has(Word::Ambiguous) && !has(Word::Foreign)),
        // A path or a file's name would pass for a division or a subtraction.
        Some(_) if text.bytes().all(|byte| name::is_name_byte(byte) || b"/-".contains(&byte)) => false,
        Some(_) => names_a_tag && !has(Word::Foreign) && (!has(Word::Unknown) || tests_or_assigns(text)),
        None => {
            let fits = !has(Word::Unknown) || text.contains("&&") || text.contains("||");
            names_a_tag && !has(Word::Foreign) && fits && is_broken_rule(text)
        }
    };
    match parsed {
        Some((form, _)) if is_rule => check(literal, form, Form::Query, &mut names.look_up(), findings),
        Some((_, nodes)) => {
            let doubt = if names_a_tag { Doubt::NotARule } else { Doubt::OrdinaryWord };
            let known = uses(literal, &nodes, Form::Query).filter(|found| names.is_known(&found.name));
            findings.uses.extend(known.map(|found| found.with_doubt(Some(doubt))));
        }
        None if is_rule => {
            check(literal, meant_form(text), Form::Query, &mut names.look_up(), findings);
            let known = words(text).filter(|word| names.is_known(word));
            let uses = known.map(|word| literal.use_at(span_in(text, word), Form::Query));
            findings.uses.extend(uses.map(|found| found.with_doubt(Some(Doubt::NotARule))));
        }
        None => return false,
    }
    true
}

/// What a word says about whether its text is a rule.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Word {
    /// A tag, and nothing else.
    Tag,
    /// A dotted name that is nearly a tag.
    Misspelt,
    /// A tag that could be an ordinary word.
    Ambiguous,
    /// A number, a scope or a word of the language; or a word that is nearly one of those, or nearly a tag.
    Fitting,
    /// It is spelt as tags and scopes are, but is near none.
    Unknown,
    /// A word of some other language.
    Foreign,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|next: char| !next.is_ascii() || !name::is_name_byte(next as u8)).filter(|word| !word.is_empty())
}

fn is_near<'a>(word: &str, others: impl IntoIterator<Item = &'a str>) -> bool {
    // Most short words are one letter from another.
    word.len() > 3 && !suggest::nearest(word, others).is_empty()
}

/// Whether a word is a keyword in lower or in upper case. "Is" and "And" are more likely parts of a title.
fn is_keyword(word: &str) -> bool {
    KEYWORDS.iter().any(|keyword| word == *keyword || word == keyword.to_ascii_uppercase())
}

/// `word` is a slice of `text`.
fn classify(text: &str, word: &str, names: &Names<'_>) -> Word {
    let (span, is_capital) = (span_in(text, word), word.starts_with(|first: char| first.is_ascii_uppercase()));
    let (before, after) = (text[..span.start].trim_end(), &text[span.end..]);
    let starts_statement = before.is_empty() || before.ends_with(';');
    if names.is_known(word) {
        if names.is_unambiguous(word) { Word::Tag } else { Word::Ambiguous }
    } else if is_keyword(word) || word.starts_with(|first: char| first.is_ascii_digit()) {
        Word::Fitting
    } else if names.is_misspelt_tag(word, false) {
        Word::Misspelt
    } else if word.contains('.') {
        if names.is_misspelt_tag(word, true) && !is_extension(name::leaf(word)) { Word::Unknown } else { Word::Foreign }
    } else if after.starts_with(':') {
        let is_scope = names.look_up().scopes().any(|scope| scope == word) || is_near(word, names.look_up().scopes());
        // "Needs: Stat.Level >= 3" is a label.
        match (is_scope, after.starts_with(": ")) {
            (true, _) => Word::Fitting,
            (false, true) => Word::Foreign,
            (false, false) => Word::Unknown,
        }
    } else if Function::names().chain(statements()).chain(["id"]).any(|known| known == word)
        || (after.starts_with('(') && is_near(word, Function::names()))
        || (starts_statement && !is_capital && is_near(word, statements()))
        || is_near(word, names.roots())
    {
        Word::Fitting
    } else if is_capital || after.starts_with('(') {
        Word::Unknown
    } else {
        Word::Foreign
    }
}

/// Whether a text has an operator of queries or statements, in this language or in C's.
fn tests_or_assigns(text: &str) -> bool {
    // A `!` right after a word calls a Rust macro.
    let negates = text.match_indices('!').any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric)
            && text[at + 1..].starts_with(|next: char| next.is_alphabetic() || next == '(')
    });
    let compares = text.contains(['<', '>', '=']) || text.contains(TYPESET_COMPARISONS);
    negates || compares || text.contains(['&', '^']) || text.contains("||") || words(text).any(is_keyword)
}

/// Whether a text that does not parse has the operators of a rule, and is not markup, a list of pairs or a message's start.
fn is_broken_rule(text: &str) -> bool {
    let calls = |function: &str| text.split('(').rev().skip(1).any(|before| before.ends_with(function));
    let has_operator = tests_or_assigns(text) || text.contains(['*', '+']) && !text.starts_with('+');
    let is_list = !text.contains('(') && text.split(',').skip(1).any(|rest| !rest.starts_with(char::is_numeric));
    let is_other = text.starts_with(['<', '>', '=']) || text.contains("->") || text.ends_with(' ') || is_list;
    (has_operator || Function::names().any(calls) || meant_form(text) == rule::Form::Action && text.contains(';'))
        && !is_other
        && (words(text).nth(1).is_some() || !text.contains(['*', '+']))
}

/// The form of rule that a text which does not parse is nearest to.
fn meant_form(text: &str) -> rule::Form {
    let first = words(text).next().unwrap_or_default();
    let after_first_tag = text.trim_start_matches(|next: char| next.is_alphanumeric() || "._:\"".contains(next)).trim();
    let sign = ["min", "max", "+", "-", "*", "/", ""].iter().find_map(|sign| after_first_tag.strip_prefix(sign));
    let assigns = sign.is_some_and(|rest| rest.starts_with('=') && !rest.starts_with("=="));
    if assigns || text.contains(';') || statements().contains(&first) || is_near(first, statements()) {
        rule::Form::Action
    } else if tests_or_assigns(text) {
        rule::Form::Query
    } else {
        rule::Form::Formula
    }
}
