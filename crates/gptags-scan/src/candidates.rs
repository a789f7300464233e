//! The parts of a file that could be about tags, and what they turn out to be once the project's names are known.

use crate::collect::collect;
use crate::effects::Unloaded;
use crate::literal::{Literal, Quoting};
use crate::names::Names;
use crate::{Doubt, FileKind, Findings, Form, Use, rules};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::text::span_in;
use gptags_format::value::ValueType;
use gptags_format::{name, rule};
use std::ops::Range;

/// A text without a dotted name is kept only up to this length. It could be a rule about tags of one segment.
const LONGEST_UNDOTTED: usize = 200;

/// What the place of a value says about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    /// It may have nothing to do with tags.
    None,
    /// Its key suggests a tag.
    TagKey,
    /// Its key suggests a rule.
    RuleKey,
    /// Rust code turns it into a tag, so even a single word is one. It may be one that is made at run time.
    TagCall,
    /// It must be a tag.
    Tag,
    /// It must be a scope.
    Scope,
    /// It must be a rule of this form.
    Rule(rule::Form),
}

/// A string, a cell or a key.
#[derive(Debug)]
pub(crate) struct Value {
    pub literal: Literal,
    pub hint: Hint,
    pub doubt: Option<Doubt>,
}

#[derive(Debug)]
pub(crate) enum Candidate {
    Value(Value),
    /// A name, and another that is given as its value.
    Holds(Box<Holds>),
    /// It is loaded if nothing else is wrong in it.
    Effect(Box<Unloaded>),
    /// An error that counts only if the name that it is about is a tag.
    Error(Box<Diagnostic>),
    /// A sign that a game saved the file. With a name, it is one only if that name has a history.
    Saved(Option<String>),
}

#[derive(Debug)]
pub(crate) struct Holds {
    pub subject: String,
    pub value: Literal,
    pub relation: Relation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    /// They are a key and its value. The map may be a collection, or one of the game's own.
    MapEntry,
    /// They are the `tag` and the `value` of a condition or an operation.
    Operand,
    /// The same with `Is` or `IsNot`, so the value may be an ancestor of the subject's family.
    Test,
}

impl Candidate {
    /// A candidate for a value, unless that is plainly about no tag.
    pub fn value(literal: Literal, hint: Hint, doubt: Option<Doubt>) -> Option<Self> {
        let text = literal.text.trim();
        let has_dotted_word = || dotted_words(text).next().is_some();
        let is_kept = match hint {
            Hint::Tag | Hint::Rule(_) => true,
            _ if !rules::has_only_rule_signs(text) => is_nested(text) && has_dotted_word(),
            _ => !text.is_empty() && (text.len() <= LONGEST_UNDOTTED || has_dotted_word()),
        };
        is_kept.then_some(Self::Value(Value { literal, hint, doubt }))
    }

    pub fn shows_a_save(&self, names: &Names<'_>) -> bool {
        matches!(self, Self::Saved(name) if name.as_ref().is_none_or(|name| names.built.history.contains_key(name)))
    }

    /// Adds its uses and errors. What is in doubt has no errors.
    pub fn judge(&self, names: &Names<'_>, doubt: Option<Doubt>, findings: &mut Findings) {
        let doubt = if let Self::Value(value) = self { doubt.or(value.doubt) } else { doubt };
        let mut found = Findings::default();
        match self {
            Self::Value(value) => value.judge(names, &mut found),
            Self::Holds(holds) => holds.judge(names, &mut found),
            Self::Error(error) if error.tag.as_ref().is_some_and(|tag| names.is_known(tag)) => {
                found.errors.push(Diagnostic { tag: None, ..Diagnostic::clone(error) });
            }
            Self::Effect(_) | Self::Error(_) | Self::Saved(_) => {}
        }
        findings.uses.extend(found.uses.into_iter().map(|found| found.with_doubt(doubt)));
        findings.errors.extend(found.errors.into_iter().filter(|_| doubt.is_none()));
    }
}

impl Value {
    fn judge(&self, names: &Names<'_>, findings: &mut Findings) {
        let (literal, text) = (&self.literal, self.literal.text.trim());
        let is_name = |text: &str| name::validate(text).is_ok();
        let items = text.split([',', ';', '|', '\n', '\r']).map(str::trim).filter(|item| !item.is_empty());
        match (self.hint, text.strip_prefix("tag:")) {
            (Hint::Rule(form), _) => rules::check(literal, form, Form::Query, &mut names.look_up(), findings),
            // Digits are an id, unless a tag has that name.
            (Hint::Tag, _) if text.parse::<u64>().is_ok() && !names.is_known(text) => {}
            (Hint::Tag, _) => literal.check_name(Form::Text, findings),
            (_, Some(name)) if is_name(name) => findings.uses.extend(self.name(name, Hint::TagCall, names)),
            _ if is_name(text) => findings.uses.extend(self.name(text, self.hint, names)),
            _ if !text.contains("||") && items.clone().all(is_name) => {
                findings.uses.extend(items.filter_map(|item| self.name(item, self.hint, names)));
            }
            _ if rules::find(literal, self.hint, names, findings) => {}
            _ if is_nested(text) => self.nested(names, findings),
            _ => {}
        }
    }

    /// The use for a name, which is a slice of this value, if it is meant as a tag.
    fn name(&self, name: &str, hint: Hint, names: &Names<'_>) -> Option<Use> {
        let is_expected = matches!(hint, Hint::TagKey | Hint::TagCall);
        (names.is_known(name) || names.is_misspelt_tag(name, is_expected)).then(|| {
            let is_certain = hint == Hint::TagCall || names.is_unambiguous(name);
            let found = self.literal.use_at(span_in(&self.literal.text, name), Form::Text);
            found.with_doubt((!is_certain).then_some(Doubt::OrdinaryWord))
        })
    }

    /// Reads JSON or RON inside a string, or a container as Unreal writes it in a cell.
    fn nested(&self, names: &Names<'_>, findings: &mut Findings) {
        let (literal, mut inner) = (&self.literal, Findings::default());
        let _ = collect(&literal.text, FileKind::NESTED, &mut |it| it.judge(names, None, &mut inner));
        findings.errors.extend(inner.errors.into_iter().map(|error| literal.error_in_file(error)));
        let in_file = |found: Use| Use { span: literal.in_file(found.span), quoting: Quoting::NoQuotesInside, ..found };
        findings.uses.extend(inner.uses.into_iter().map(in_file));
    }
}

fn is_nested(text: &str) -> bool {
    text.starts_with(['{', '[', '(']) && text.ends_with(['}', ']', ')'])
}

impl Holds {
    fn judge(&self, names: &Names<'_>, findings: &mut Findings) {
        let (look_up, value) = (names.look_up(), self.value.text.as_str());
        let subject = look_up.known(&self.subject);
        match subject.value_type {
            Some(ValueType::Tag) if names.is_unambiguous(value) => {}
            // A tag without a type may hold an id.
            None | Some(ValueType::Tag | ValueType::U64) => return,
            Some(_) if self.relation == Relation::MapEntry || !names.is_known(value) => return,
            Some(other) => {
                let message = format!("`{}` has the type {other}, but the `value` is a tag", self.subject);
                let help = format!(r#"for that tag's value, write {{"value_of": "{value}"}}"#);
                return findings
                    .errors
                    .push(Diagnostic::error(Kind::Type, message).help(help).at_span(self.value.span()));
            }
        }
        // Any other unknown name is found by the value's own candidate.
        if !names.is_known(value) && names.is_misspelt_tag(value, true) && !names.is_misspelt_tag(value, false) {
            findings.uses.push(self.value.use_at(0..value.len(), Form::Text));
        }
        let held = look_up.known(value);
        let is_ancestor = subject.family.zip(held.name).is_some_and(|(family, held)| name::is_under(family, held));
        if !(self.relation == Relation::Test && is_ancestor) {
            findings.errors.extend(self.value.check_held(subject, held).err());
        }
    }
}

impl Literal {
    /// A use of the name at `span` of the unescaped text.
    pub(crate) fn use_at(&self, span: Range<usize>, form: Form) -> Use {
        Use { quoting: self.quoting, ..Use::new(self.in_file(span.clone()), &self.text[span], form) }
    }

    /// Moves an error's span from the unescaped text to the file.
    pub(crate) fn error_in_file(&self, error: Diagnostic) -> Diagnostic {
        Diagnostic { span: self.in_file(error.span.clone()), ..error }
    }

    /// Adds the use of a text that must be a name, or the reason why it is none.
    pub(crate) fn check_name(&self, form: Form, findings: &mut Findings) {
        match name::check(&self.text) {
            Ok(()) => findings.uses.push(self.use_at(0..self.text.len(), form)),
            Err(error) => findings.errors.push(error.at_span(self.span())),
        }
    }

    /// Checks that a tag-valued tag can hold the tag that this text names.
    pub(crate) fn check_held(&self, subject: rule::Known<'_>, held: rule::Known<'_>) -> Result<(), Diagnostic> {
        rule::check_value(subject, held).map_err(|message| Diagnostic::error(Kind::Type, message).at_span(self.span()))
    }
}

/// Each word with a dot inside it: in a comment, in a sentence, in code.
pub(crate) fn dotted_words(text: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    let words = std::iter::from_fn(move || {
        let dot = end + text[end..].find('.')?;
        let start = dot - bytes[end..dot].iter().rev().take_while(|&&byte| name::is_name_byte(byte)).count();
        end = dot + bytes[dot..].iter().take_while(|&&byte| name::is_name_byte(byte)).count();
        // The `n` of a `\n` is not part of what follows it.
        let escaped = start > 0 && bytes[start - 1] == b'\\' && b"nrt".contains(&bytes[start]);
        Some(text[start + usize::from(escaped)..end].trim_matches('.'))
    });
    words.filter(|word| !word.starts_with(|first: char| first.is_ascii_digit()) && word.contains('.'))
}
