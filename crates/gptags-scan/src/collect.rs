//! Gathers the candidates of a data file.

use crate::Syntax;
use crate::candidates::{Candidate, Hint, Holds, Relation};
use crate::data::{self, Entry, Node, Scalar, Visitor, keys};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::name;

/// The last words of keys that suggest a rule.
const RULE_KEYS: [&str; 9] = ["if", "when", "query", "condition", "guard", "require", "formula", "action", "rule"];

/// Gives each candidate in a file to `found`. `has_effects` says that the project depends on `gptags-effects`.
pub(crate) fn collect(
    text: &str,
    syntax: Syntax,
    has_effects: bool,
    found: &mut dyn FnMut(Candidate),
) -> Result<(), Diagnostic> {
    // Records are what serde or Lua reads.
    let has_records = !matches!(syntax, Syntax::Xml | Syntax::Ini | Syntax::Unknown);
    data::read(text, syntax, &mut Collector { text, has_records, has_effects, found })
}

pub(crate) struct Collector<'a> {
    pub text: &'a str,
    has_records: bool,
    pub has_effects: bool,
    pub found: &'a mut dyn FnMut(Candidate),
}

impl Collector<'_> {
    pub fn node(&mut self, node: &Node, hint: Hint) {
        match node {
            Node::Scalar(scalar) => self.scalar(scalar, hint),
            Node::Group(entries) if self.has_records && self.record(entries) => {}
            Node::Group(entries) => entries.iter().for_each(|entry| self.entry(entry, hint)),
        }
    }

    fn scalar(&mut self, scalar: &Scalar, hint: Hint) {
        if let Some(value) = scalar.literal(self.text).and_then(|text| Candidate::value(text, hint, scalar.doubt)) {
            (self.found)(value);
        }
    }

    /// An entry without a key has the hint of its group.
    fn entry(&mut self, Entry { key, value }: &Entry, hint: Hint) {
        let Some(key) = key else { return self.node(value, hint) };
        self.scalar(key, Hint::None);
        let hint = key_hint(key.written(self.text));
        if key.quoting.is_some() && hint == Hint::None {
            self.holds(key, value, Relation::MapEntry);
        }
        self.node(value, hint);
    }

    /// Notes that a name is given another as its value, if they are names.
    pub fn holds(&mut self, subject: &Scalar, value: &Node, relation: Relation) {
        let subject = subject.written(self.text);
        if let Node::Scalar(value @ Scalar { doubt: None, .. }) = value
            // A single word may be a label, as in a table of translations.
            && value.written(self.text).contains('.')
            && name::validate(subject).is_ok()
            && let Some(value) = value.literal(self.text).filter(|value| name::validate(&value.text).is_ok())
        {
            (self.found)(Candidate::Holds(Box::new(Holds { subject: subject.to_owned(), value, relation })));
        }
    }
}

impl Visitor for Collector<'_> {
    fn entries(&mut self, entries: &[Entry], key: Option<&Scalar>) {
        let hint = key.map_or(Hint::None, |key| key_hint(key.written(self.text)));
        entries.iter().for_each(|entry| self.entry(entry, hint));
    }

    fn keys(&mut self, all: &[Scalar]) {
        for [_, again] in keys::repeats(all, |key| key.written(self.text).to_owned()) {
            let name = again.written(self.text);
            if name.contains('.') {
                let error = Diagnostic::error(Kind::Duplicate, format!("`{name}` is written twice in one map"));
                (self.found)(Candidate::Error(Box::new(
                    error.help("keep one").about(name).at_span(again.span.clone()),
                )));
            }
        }
    }
}

/// What a key suggests by its last word, as in `tags`, `required_tag`, `blockedTags` or `show_if`.
fn key_hint(key: &str) -> Hint {
    let word = key.rsplit(['_', '-', ' ']).next().unwrap_or_default().trim_end_matches('s');
    let is = |wanted: &str| {
        let Some((before, end)) = word.len().checked_sub(wanted.len()).and_then(|at| word.split_at_checked(at)) else {
            return false;
        };
        end.eq_ignore_ascii_case(wanted) && (before.is_empty() || end.starts_with(char::is_uppercase))
    };
    match () {
        () if is("tag") => Hint::TagKey,
        () if RULE_KEYS.into_iter().any(is) => Hint::RuleKey,
        () => Hint::None,
    }
}
